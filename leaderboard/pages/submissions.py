from urllib.parse import urlencode
from uuid import UUID

from django.core.paginator import Paginator
from django.db.models import QuerySet, Value
from django.db.models.functions import Concat
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_safe

from deskbench.desk import Json
from deskbench.errors import InvalidRequest, quoted
from deskbench.expert.skills import SKILLS
from episodes.models import Episode, Grade
from episodes.selectors import readable_episodes, with_transcripts
from episodes.transcript import transcript_context
from leaderboard import records, selectors
from leaderboard.figures import UNFINISHED
from leaderboard.models import Submission
from leaderboard.pages.common import explains_refusals, site_url
from leaderboard.ranking import standings

_EPISODES_PER_PAGE = 20
_FAULTS_SHOWN = 8
_FILTERS = ("task", "kind", "outcome", "flag", "marks")
_TAGS = ("level", "language", "skill")


@require_safe
@explains_refusals
def submission_page(request: HttpRequest, id: UUID) -> HttpResponse:
    submission = get_object_or_404(selectors.readable_submissions(request.user), id=id)
    context = {"submission": submission, "standing": standings([submission])[0], "site": site_url(request)}
    if not submission.finished:
        return render(request, "leaderboard/submission_open.html", context)
    filters = _filters(request)
    episodes = Paginator(_filtered(submission, filters), _EPISODES_PER_PAGE)
    faults = submission.breakdown["faults"][:_FAULTS_SHOWN]
    context |= {
        "tasks": [_task(submission, task_id) for task_id in submission.task_versions],
        "faults": [{**fault, "share": fault["cases"] / submission.tasks[fault["task"]]["n"]} for fault in faults],
        "tags": {name: rows for name in _TAGS if (rows := _tag_rows(submission, name))},
        "filters": filters,
        "query": _query(filters),
        "page": episodes.get_page(request.GET.get("page")),
    }
    return render(request, "leaderboard/submission.html", context)


def _filters(request: HttpRequest) -> dict[str, str]:
    filters = {name: request.GET[name] for name in (*_FILTERS, *_TAGS) if request.GET.get(name)}
    if filters.get("marks", "lost") != "lost":
        raise InvalidRequest(f"Unknown marks {quoted(filters['marks'])}. Valid: lost.", "marks")
    return filters


def _query(values: Json) -> str:
    return f"?{urlencode(values)}" if values else ""


def _task(submission: Submission, task_id: str) -> Json:
    kinds = sorted((kind for kind in submission.breakdown["kinds"] if kind["task"] == task_id), key=lambda k: k["mean"])
    return {"id": task_id, **submission.tasks[task_id], "kinds": kinds if len(kinds) > 1 else []}


def _tag_rows(submission: Submission, name: str) -> list[Json]:
    """Skills have no order of their own, so the weakest comes first."""
    rows = [tag for tag in submission.tags if tag["name"] == name]
    if name != "skill":
        return rows
    return [tag | {"about": SKILLS.get(tag["value"])} for tag in sorted(rows, key=lambda tag: tag["mean"])]


def _filtered(submission: Submission, filters: dict[str, str]) -> QuerySet[Episode]:
    episodes = selectors.worst_first(submission)
    for name in filters.keys() & set(_TAGS):
        indexes = {tag["value"]: tag["indexes"] for tag in _tag_rows(submission, name)}
        episodes = episodes.filter(position__in=indexes.get(filters[name], []))
    if "task" in filters:
        episodes = episodes.filter(task_id=filters["task"])
    if "kind" in filters:
        episodes = episodes.filter(persona__kind=filters["kind"])
    if "outcome" in filters:
        episodes = episodes.filter(outcome="" if filters["outcome"] == UNFINISHED else filters["outcome"])
    if "marks" in filters:
        episodes = episodes.exclude(rules_score=1)
    if "flag" in filters:
        grades = Grade.objects.filter(episode__in=episodes.values("id"), source=Grade.Source.RULES)
        padded = grades.annotate(padded=Concat(Value(" "), "flags", Value(" "), output_field=Grade.flags.field))
        episodes = episodes.filter(id__in=padded.filter(padded__contains=f" {filters['flag']} ").values("episode_id"))
    return episodes


@require_safe
def episodes_download(request: HttpRequest, id: UUID) -> StreamingHttpResponse:
    submission = get_object_or_404(selectors.public_submissions().select_related("owner"), id=id)
    response = StreamingHttpResponse(records.episode_lines(standings([submission])[0]), "application/x-ndjson")
    response["Content-Disposition"] = f'attachment; filename="deskbench-{id}.jsonl"'
    return response


@require_safe
@explains_refusals
def episode_page(request: HttpRequest, id: UUID) -> HttpResponse:
    episode = get_object_or_404(with_transcripts(readable_episodes(request.user)), id=id)
    context = transcript_context(episode)
    if episode.group and (submission := selectors.readable_submissions(request.user).filter(id=episode.group).first()):
        context["submission"] = submission
        if submission.finished:
            context |= _neighbours(submission, episode, _filters(request))
    return render(request, "leaderboard/episode.html", context)


def _neighbours(submission: Submission, episode: Episode, filters: dict[str, str]) -> Json:
    """Its place in the list that led to it, or in the whole list if it is not in that one."""
    order = list(_filtered(submission, filters).values_list("id", flat=True))
    if filters and episode.id not in order:
        return _neighbours(submission, episode, {})
    place = order.index(episode.id)
    page = place // _EPISODES_PER_PAGE + 1
    return {
        "place": place + 1,
        "among": len(order),
        "worse": order[:place][-1:],
        "better": order[place + 1 :][:1],
        "filters": filters,
        "query": _query(filters),
        "list_query": _query({**filters, "page": page} if page > 1 else filters),
    }
