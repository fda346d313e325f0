"""Play it yourself: plain forms in front of the play service."""

from itertools import islice
from uuid import UUID

from asgiref.sync import async_to_sync
from django.conf import settings
from django.contrib.auth.views import redirect_to_login
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from deskbench.errors import Conflict, InvalidRequest, Overloaded
from deskbench.options import Base, read_options
from deskbench.registry import all_tasks, find_task
from episodes.models import Episode
from episodes.play.calls import Caller, StepCall
from episodes.play.service import play
from episodes.play.stored import StoredEpisode
from episodes.selectors import with_transcripts
from episodes.transcript import transcript_context
from leaderboard.pages import controls
from leaderboard.pages.common import explains_refusals
from leaderboard.pages.tool_forms import ToolForm

_REFUSED = "refused_move"
_NOT_TYPED = ("csrfmiddlewaretoken", "step_number")
_MOST_FIELDS, _LONGEST_NAME, _LONGEST_DRAFT = 20, 200, 10_000


def _caller(request: HttpRequest) -> Caller | None:
    if request.user.is_anonymous and settings.DESKBENCH_ACCESS == "keys":
        return None
    return Caller(request.user.pk, request.user.is_staff)


@require_http_methods(["GET", "POST"])
@explains_refusals
def start_play(request: HttpRequest, task_id: str) -> HttpResponse:
    if task_id not in all_tasks():
        raise Http404
    if request.method == "GET":
        return redirect("task", task_id)
    if (caller := _caller(request)) is None:
        return redirect_to_login(reverse("task", args=[task_id]))
    desk, task = find_task(task_id)
    chosen = {
        name: {str(value): value for value in values}.get(text, text)
        for name, values in task.options.items()
        if (text := request.POST.get(name))
    }
    reply = async_to_sync(play.reset)(caller, Base(desk, task_id), read_options(chosen))
    return redirect("play", reply["episode_id"])


@never_cache
@require_http_methods(["GET", "POST"])
@explains_refusals
def play_page(request: HttpRequest, id: UUID) -> HttpResponse:
    if (caller := _caller(request)) is None:
        return redirect_to_login(request.path)
    practice = Episode.objects.filter(id=id, purpose=Episode.Purpose.PRACTICE)
    if not practice.exists():
        raise Http404
    stored = async_to_sync(play.load)(caller, str(id))
    if request.method == "POST":
        return _step(request, caller, stored)
    desk, observation = stored.in_play.setup.desk, stored.rollout.observations[-1]
    task, played = desk.tasks.get(stored.episode.task_id), stored.in_play.step_count
    refused = request.session.pop(_REFUSED) if request.session.get(_REFUSED, {}).get("episode") == str(id) else {}
    draft, last = refused.get("form", {}), stored.rollout.actions[-1] if played else {}
    context = {
        **transcript_context(with_transcripts(practice).get()),
        "task": task,
        "step_number": played + 1,
        "most_steps": played + observation["steps_left"] if "steps_left" in observation else task and task.max_steps,
        "instructions": observation["instructions"],
        "screen": controls.screen(observation),
        "buttons": controls.buttons(desk, observation),
        "fields": [(field, draft.get(field.name, "")) for field in controls.fields(desk)],
        "tool_forms": [ToolForm(tool, draft=draft) for tool in (task.tools if task else ())],
        "open_tool": (draft or last).get("tool"),
        "refusal": refused.get("reason"),
        "draft": draft,
    }
    return render(request, "leaderboard/play.html", context)


def _step(request: HttpRequest, caller: Caller, stored: StoredEpisode) -> HttpResponse:
    """The form carries its step's number, so a double click plays once and a stale tab plays nothing."""
    setup, number = stored.in_play.setup, request.POST.get("step_number", "")
    try:
        if not (number.isdecimal() and len(number) < 10 and int(number)):
            raise InvalidRequest("The form had no step number. Try again.")
        action = controls.read_move(setup.desk, setup.desk.tasks.get(setup.task_id), request.POST)
        is_over = async_to_sync(play.step)(caller, StepCall(setup.id, action, int(number)))["done"]
    except (Conflict, InvalidRequest, Overloaded) as error:
        is_over = stored.episode.status != Episode.Status.OPEN
        is_stale = isinstance(error, Conflict) and not is_over
        reason = (
            "That step was already played, perhaps in another tab. Read on, and then send again." if is_stale else error
        )
        _keep_refused_move(request, setup.id, "This case was already over." if is_over else str(reason))
    return redirect(reverse("play", args=[setup.id]) + ("" if is_over else "#move"))


def _keep_refused_move(request: HttpRequest, episode_id: str, reason: str) -> None:
    """For the page that follows, which puts what was typed back in its boxes."""
    typed = ((name, text) for name, text in request.POST.dict().items() if text and name not in _NOT_TYPED)
    form = {name[:_LONGEST_NAME]: text[:_LONGEST_DRAFT] for name, text in islice(typed, _MOST_FIELDS)}
    request.session[_REFUSED] = {"episode": episode_id, "reason": reason, "form": form}
