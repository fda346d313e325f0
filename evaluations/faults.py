"""What the rules' grades of a run say besides the score: flags, missed criteria, tags and named figures."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from itertools import groupby
from math import fsum
from typing import NamedTuple
from uuid import UUID

from django.db.models import QuerySet

from deskbench.desk import Json
from deskbench.registry import all_tasks
from deskbench.statistics import Tally
from episodes.models import Grade
from evaluations.models import Attempt


class Fault(NamedTuple):
    type: str
    """`flag`, `criterion`, `record` or `outcome`."""
    name: str


def is_missed(criterion: Json) -> bool:
    """Whether it cost anything: marks that were not earned in full, or a penalty that applied."""
    weight, share = criterion["weight"], criterion["score"]
    return bool((weight > 0 and share < 1) or (weight < 0 and share > 0))


class Graded(NamedTuple):
    """A scored attempt with the rules' grade."""

    task_id: str
    case: int
    episode_id: UUID
    score: float
    outcome: str
    flags: list[str]
    missed: dict[str, float]
    """Each missed criterion with its weight."""
    details: Json

    @property
    def faults(self) -> list[Fault]:
        """Each thing that went wrong, once, under its most telling name."""
        found = [Fault("flag", flag) for flag in self.flags]
        statuses = [record["status"] for record in self.details.get("records", ())]
        found += [Fault("record", f"{status}_record") for status in statuses if status != "right"]
        unexplained_zero = self.score == 0 and not found
        installed = all_tasks().get(self.task_id)
        echoes = {*self.flags, *(installed[0].derived_criteria if installed else ())}
        for name, weight in self.missed.items():
            if name not in echoes:
                # A criterion that carries the whole score says only that the case went wrong. The outcome says how.
                found.append(Fault("outcome", self.outcome) if abs(weight) >= 1 else Fault("criterion", name))
        if unexplained_zero or (not found and self.score < 1):
            found.append(Fault("outcome", self.outcome))
        return list(dict.fromkeys(found))

    @property
    def fault_names(self) -> set[str]:
        """Every name that the tables count it under."""
        return {*self.missed, *(fault.name for fault in self.faults), *([self.outcome] if self.score < 1 else [])}


def graded_attempts(attempts: QuerySet[Attempt], *order: str) -> Iterator[Graded]:
    rows = attempts.filter(status=Attempt.Status.SCORED, episode__grades__source=Grade.Source.RULES)
    of_grade = (f"episode__grades__{name}" for name in ("flags", "criteria", "details"))
    fields = "task_id", "case", "episode_id", "score", "outcome", *of_grade
    for row in rows.order_by(*order).values_list(*fields).iterator(chunk_size=500):
        task_id, case, episode_id, score, outcome, flags, criteria, details = row
        missed = {name: criterion["weight"] for name, criterion in criteria.items() if is_missed(criterion)}
        yield Graded(task_id, case, episode_id, score, outcome, sorted(set(flags.split())), missed, details or {})


class GradeCounts:
    """One task's. A flag, a criterion or a fault counts once for each attempt that has it."""

    def __init__(self) -> None:
        self.flags: Counter[str] = Counter()
        self.missed: Counter[str] = Counter()
        self.faults: Counter[Fault] = Counter()
        self.tags: defaultdict[tuple[str, str], Tally] = defaultdict(Tally)
        self.figure_totals: defaultdict[str, float] = defaultdict(float)
        self.figure_attempts: Counter[str] = Counter()

    def add(self, repeats: list[Graded]) -> None:
        tagged = defaultdict(list)
        for attempt in repeats:
            self.flags.update(attempt.flags)
            self.missed.update(attempt.missed.keys())
            self.faults.update(attempt.faults)
            for name, values in attempt.details.get("tags", {}).items():
                for value in set(values):
                    tagged[name, str(value)].append(attempt.score)
            for name, amount in attempt.details.get("figures", {}).items():
                self.figure_totals[name] += amount
                self.figure_attempts[name] += 1
        for tag, scores in tagged.items():
            self.tags[tag].add(*scores)


def count_grades(attempts: QuerySet[Attempt]) -> defaultdict[str, GradeCounts]:
    """By task id."""
    tasks: defaultdict[str, GradeCounts] = defaultdict(GradeCounts)
    for (task_id, _), repeats in groupby(graded_attempts(attempts, "task_id", "case", "repeat"), lambda row: row[:2]):
        tasks[task_id].add(list(repeats))
    return tasks


def commonest_first(counters: Collection[Counter[str]]) -> dict[str, int]:
    return dict(sorted(sum(counters, Counter[str]()).items(), key=lambda item: (-item[1], item[0])))


def named_figures(tasks: Collection[GradeCounts]) -> Json:
    """Each figure's total, and its mean over the attempts that give it."""
    attempts = sum((task.figure_attempts for task in tasks), Counter[str]())
    totals = {name: fsum(task.figure_totals.get(name, 0) for task in tasks) for name in attempts}
    return {
        name: {"n": n, "total": round(totals[name], 6), "mean": round(totals[name] / n, 6)}
        for name, n in attempts.items()
    }


def listed_faults(tasks: dict[str, GradeCounts]) -> list[Json]:
    """The commonest first."""
    faults = [
        {"task_id": task_id, **fault._asdict(), "n": n}
        for task_id, task in tasks.items()
        for fault, n in task.faults.items()
    ]
    # On a tie a criterion comes last, since it is often lost because of another fault.
    return sorted(faults, key=lambda each: (-each["n"], each["type"] == "criterion", *map(str, each.values())))
