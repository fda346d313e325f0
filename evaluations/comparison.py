"""Two runs, paired on the cases that both scored."""

import heapq
from collections.abc import Iterator
from statistics import fmean
from typing import Any

from deskbench.desk import Json
from deskbench.errors import Conflict
from deskbench.statistics import Differences, Tally, suite_difference, suite_estimate
from evaluations.models import Attempt, Run
from evaluations.selectors import by_case, state_of
from evaluations.summary import interval


class _Pairs:
    def __init__(self) -> None:
        self.first, self.second, self.differences = Tally(), Tally(), Differences()


def compare(first: Run, second: Run, most: int = 10) -> Json:
    """Differences are `first` minus `second`. `most` is how many of the cases that differ most to list."""
    tasks = {task_id: _Pairs() for task_id in first.task_versions if task_id in second.task_versions}
    for task_id in tasks:
        ours, theirs = first.task_versions[task_id], second.task_versions[task_id]
        if ours != theirs:
            raise Conflict(f"These runs played versions {ours} and {theirs} of {task_id}, which cannot be compared.")
    levels = [run.case_options.get("level", "every") for run in (first, second)]
    if levels[0] != levels[1]:
        raise Conflict("These runs played different levels, where a seed gives different cases. Use the same --level.")
    cases = (case for task_id, pairs in tasks.items() for case in _pair(first, second, task_id, pairs))
    # One more than is shown, because asking for none would leave the cases unread.
    widest = heapq.nlargest(most + 1, cases, key=lambda case: abs(case["difference"]))[:most]
    tasks = {task_id: pairs for task_id, pairs in tasks.items() if pairs.differences.cases}
    if not tasks:
        raise Conflict("These runs have no scored case in common. Run both with the same tasks, --seed and --split.")
    return {
        "runs": [_side(first), _side(second)],
        **_figures(list(tasks.values())),
        "tasks": {task_id: _figures([pairs]) for task_id, pairs in tasks.items()},
        "largest": [case for case in widest if case["difference"]],
    }


def _side(run: Run) -> Json:
    """`cases` counts those that were not paired too."""
    head = {"id": str(run.id), "agent": run.agent, "status": state_of(run)[0]}
    return head | {"cases": run.size // run.repeats, "language": run.case_options.get("language")}


def _scored(run: Run, task_id: str) -> Iterator[tuple[Any, list[Any]]]:
    attempts = run.attempts.filter(task_id=task_id, status=Attempt.Status.SCORED)
    for repeats in by_case(attempts, "seed", "persona_id", "kind", "score", "episode_id"):
        yield (repeats[0].persona_id if repeats[0].seed is None else repeats[0].seed), repeats


def _pair(first: Run, second: Run, task_id: str, pairs: _Pairs) -> Iterator[Json]:
    others = dict(_scored(second, task_id))
    for key, ours in _scored(first, task_id):
        if theirs := others.get(key):
            scores = [attempt.score for attempt in ours], [attempt.score for attempt in theirs]
            pairs.first.add(*scores[0])
            pairs.second.add(*scores[1])
            yield {
                "task_id": task_id,
                "kind": ours[0].kind,
                "seed": ours[0].seed,
                "scores": [round(fmean(side), 6) for side in scores],
                "difference": round(pairs.differences.add(*scores), 6),
                "episodes": [str(side[0].episode_id) for side in (ours, theirs)],
            }


def _figures(tasks: list[_Pairs]) -> Json:
    sides = suite_estimate(task.first for task in tasks), suite_estimate(task.second for task in tasks)
    return {
        "cases": sum(task.differences.cases for task in tasks),
        "means": [interval(side)["mean"] for side in sides],
        **interval(suite_difference(task.differences for task in tasks), "difference"),
    }
