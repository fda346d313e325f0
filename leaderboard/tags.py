"""An entry's score by level, language and skill, and the amounts that its grades name."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from math import fsum
from typing import NamedTuple
from uuid import UUID

from deskbench.desk import Json
from deskbench.errors import DeskbenchError
from deskbench.expert.desk import ExpertDesk
from deskbench.statistics import Tally, suite_estimate
from episodes.models import Episode, Grade
from episodes.replay import desk_of


class _Case(NamedTuple):
    position: int
    task_id: str
    score: float
    details: Json


def tags_and_figures(group: UUID) -> Json:
    """For `Submission.breakdown`. As lists, because Postgres does not keep the order of an object's keys."""
    tagged: dict[str, dict[str, list[_Case]]] = defaultdict(lambda: defaultdict(list))
    amounts = defaultdict(list)
    for case in sorted([*_graded(group), *_unfinished(group)], key=lambda case: case.position):
        for name, values in case.details.get("tags", {}).items():
            for value in set(values):
                tagged[name][str(value)].append(case)
        for name, amount in case.details.get("figures", {}).items():
            amounts[name].append(amount)
    return {
        "tags": [
            {"name": name, "value": value, **_summary(cases)}
            for name, values in tagged.items()
            for value, cases in sorted(values.items())
        ],
        "figures": [
            {"name": name, "n": len(some), "total": fsum(some), "mean": fsum(some) / len(some)}
            for name, some in amounts.items()
        ],
    }


def _graded(group: UUID) -> Iterator[_Case]:
    grades = Grade.objects.filter(episode__group=group, source=Grade.Source.RULES)
    columns = ("episode__position", "episode__task_id", "score", "details")
    for index, task_id, score, details in grades.values_list(*columns):
        yield _Case(index, task_id, score, details or {})


def _unfinished(group: UUID) -> Iterator[_Case]:
    """Graded as if nothing had been done, so that dropping the hard cases raises no figure."""
    for episode in Episode.objects.filter(group=group, rules_score=None).select_related("persona"):
        # A submission must finish even if its task is no longer installed.
        with suppress(DeskbenchError):
            if isinstance(desk := desk_of(episode), ExpertDesk):
                untouched = desk.grade(desk.start(episode.case)[0])
                yield _Case(episode.position or 0, episode.task_id, 0.0, untouched.details_json() or {})


def _summary(cases: list[_Case]) -> Json:
    """The tasks weigh equally, as in an evaluation's tags."""
    tallies: dict[str, Tally] = defaultdict(Tally)
    for case in cases:
        tallies[case.task_id].add(case.score)
    mean, low, high = suite_estimate(tallies.values()) or (0.0, 0.0, 1.0)
    return {"n": len(cases), "mean": mean, "ci95": [low, high], "indexes": [case.position for case in cases]}
