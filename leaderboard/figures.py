"""A submission's figures, worked out from its episodes. An unplayed or unfinished case counts 0."""

from collections import Counter, defaultdict
from statistics import fmean
from typing import Any, NamedTuple
from uuid import UUID

from deskbench.desk import Json
from deskbench.statistics import PERFECT, Tally, suite_estimate
from episodes.models import Episode, Grade
from episodes.selectors import judged
from leaderboard.tags import tags_and_figures

UNFINISHED = "unfinished"
"""Stands in for the outcome of a case that was not played to its end."""


class _Result(NamedTuple):
    task_id: str
    kind: str
    score: float | None
    steps: int
    outcome: str


def work_out(group: UUID) -> dict[str, Any]:
    """The values of `Submission`'s fields."""
    columns = ("task_id", "persona__kind", "rules_score", "step_count", "outcome")
    rows = Episode.objects.filter(group=group).order_by("position").values_list(*columns)
    results = [_Result(*row) for row in rows]
    by_task, by_kind = defaultdict(list), defaultdict(list)
    for result in results:
        by_task[result.task_id].append(result)
        by_kind[result.task_id, result.kind].append(result)
    score, low, high = suite_estimate(map(_tally, by_task.values())) or (0.0, 0.0, 1.0)
    kinds = [{"task": task, "kind": kind, **_summary(some)} for (task, kind), some in sorted(by_kind.items())]
    return {
        "score": score,
        "low": low,
        "high": high,
        "played": sum(result.score is not None for result in results),
        "perfect": sum((result.score or 0.0) >= PERFECT for result in results) / len(results),
        "steps": _mean_steps(results),
        "tasks": {task_id: _summary(some) for task_id, some in by_task.items()},
        "breakdown": {"kinds": kinds, "faults": _faults(group, results), **tags_and_figures(group)},
    }


def _tally(results: list[_Result]) -> Tally:
    return Tally(result.score or 0.0 for result in results)


def _mean_steps(results: list[_Result]) -> float | None:
    steps = [result.steps for result in results if result.score is not None]
    return fmean(steps) if steps else None


def _summary(results: list[_Result]) -> Json:
    mean, low, high = _tally(results).estimate() or (0.0, 0.0, 1.0)
    return {"n": len(results), "mean": mean, "ci95": [low, high], "steps": _mean_steps(results)}


def _faults(group: UUID, results: list[_Result]) -> list[Json]:
    """The outcomes of the cases that lost marks, and every flag; the commonest first.

    An outcome whose cases all lost marks to flags alone is a right decision, and is left out.
    """
    counts = Counter(
        (result.task_id, "outcome", result.outcome or UNFINISHED) for result in results if (result.score or 0.0) < 1
    )
    excused: Counter[tuple[str, str, str]] = Counter()
    flagged = Grade.objects.filter(episode__group=group, source=Grade.Source.RULES).exclude(flags="")
    columns = ("episode__task_id", "outcome", "score", "flags", "criteria")
    for task_id, outcome, score, flags, criteria in flagged.values_list(*columns):
        counts.update((task_id, "flag", flag) for flag in set(flags.split()))
        excused[task_id, "outcome", outcome] += score < 1 and _lost_to_flags_alone(criteria, flags.split())
    counts = Counter({fault: cases for fault, cases in counts.items() if cases > excused[fault]})
    ordered = sorted(counts.items(), key=lambda item: (-item[1], item[0]))
    return [{"task": task, "type": type, "name": name, "cases": cases} for (task, type, name), cases in ordered]


def _lost_to_flags_alone(criteria: Json, flags: list[str]) -> bool:
    lost = {name for name, item in criteria.items() if (item["score"] < 1 if item["weight"] > 0 else item["score"])}
    return bool(lost) and lost <= set(flags)


class Judgement(NamedTuple):
    score: float | None = None
    model: str = ""
    pending: bool = False


def judgement(group: UUID) -> Judgement:
    """The suite's mean with the judge's grades, if one judge graded every finished episode of the judged tasks."""
    grades = Grade.objects.filter(episode__group=group, source=Grade.Source.JUDGE).order_by("id")
    columns = ("episode_id", "status", "model", "rubric_version", "score")
    by_judge: dict[tuple[str, int | None], dict[UUID, float]] = {}
    pending = False
    for episode_id, status, model, rubric, score in grades.values_list(*columns):
        pending |= status == Grade.Status.PENDING
        if score is not None:
            # Put back at the end, so that the judge who graded last comes last.
            by_judge[model, rubric] = marks = by_judge.pop((model, rubric), {})
            marks[episode_id] = score
    if not by_judge:
        return Judgement(pending=pending)
    episodes = list(Episode.objects.filter(group=group).values_list("id", "task_id", "rules_score"))
    needed = set(judged(Episode.objects.filter(group=group, rules_score__isnull=False)).values_list("id", flat=True))
    for (model, _), marks in reversed(by_judge.items()):
        if needed <= marks.keys():
            tallies: dict[str, Tally] = defaultdict(Tally)
            for id, task_id, score in episodes:
                tallies[task_id].add(marks.get(id, score or 0.0))
            estimate = suite_estimate(tallies.values())
            return Judgement(estimate.mean if estimate else None, model, pending)
    return Judgement(pending=pending)
