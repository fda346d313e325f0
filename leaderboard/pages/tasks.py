from dataclasses import replace
from functools import cache

from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from deskbench.desk import Json, Task
from deskbench.registry import SUITES, all_desks, all_tasks, find_task, suite_of_task, task_versions
from deskbench.rollout import play
from episodes.models import Episode, Grade, Persona, Step
from episodes.transcript import transcript_context
from leaderboard.pages.common import site_url
from leaderboard.suites import CASES_PER_TASK

_EXAMPLE_SEED = 1


def _as_ranked(task: Task) -> Task:
    """With the suite that ranks it, whatever its desk has labelled it."""
    return replace(task, suite=suite_of_task(task.id))


@require_safe
def tasks_page(request: HttpRequest) -> HttpResponse:
    desks = [
        (desk, sorted(map(_as_ranked, desk.offered_tasks.values()), key=lambda task: [*SUITES, None].index(task.suite)))
        for desk in all_desks()
    ]
    return render(request, "leaderboard/tasks.html", {"desks": desks})


@require_safe
def task_page(request: HttpRequest, task_id: str) -> HttpResponse:
    if task_id not in all_tasks():
        raise Http404
    desk, task = find_task(task_id)
    mix = sorted(task.mix.items(), key=lambda item: -item[1])
    context = {
        "desk": desk,
        "task": _as_ranked(task),
        "earlier": task_versions(task_id)[:-1],
        "mix": mix,
        "site": site_url(request),
        **_example(task_id),
    }
    return render(request, "leaderboard/task.html", context)


@cache
def _example(task_id: str) -> Json:
    """The oracle's play of one practice case, as an episode that is never stored."""
    desk, _ = find_task(task_id)
    case = desk.new_case(task_id, _EXAMPLE_SEED)
    rollout = play(desk, case, desk.baselines["oracle"].make(_EXAMPLE_SEED))
    state, _ = desk.start(case)
    names = {"environment": desk.name, "task_id": task_id, "task_version": case.task_version}
    persona = Persona(**names, kind=case.kind, seed=_EXAMPLE_SEED, facts=case.facts)
    opening = desk.remark(state).reply
    episode = Episode(**names, persona=persona, opening=opening, status=Episode.Status.FINISHED)
    steps = []
    for number, action in enumerate(rollout.actions, 1):
        state, _, reward, _ = desk.step(state, action)
        reply, notes = desk.remark(state)
        steps.append(Step(number=number, action=action, reply=reply, notes=notes, reward=reward))
    verdict = desk.grade(state)
    grade = Grade(source=Grade.Source.RULES, status=Grade.Status.DONE, criteria=verdict.criteria_json())
    grade.score, grade.outcome, grade.explanation = verdict.score, verdict.outcome, verdict.explanation
    grade.flags = " ".join(verdict.flags)
    grade.details = verdict.details_json()
    episode._prefetched_objects_cache = {"steps": steps, "grades": [grade]}  # type: ignore[attr-defined]
    return transcript_context(episode)


@require_safe
def submit_page(request: HttpRequest) -> HttpResponse:
    context = {"site": site_url(request), "cases": CASES_PER_TASK, "quota": settings.DESKBENCH_DAILY_SUBMISSIONS}
    return render(request, "leaderboard/submit.html", context)
