"""Every baseline on every task, against the score that it must not pass, or for the oracle must reach."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from deskbench.cases import draw_cases
from deskbench.desk import Desk, Task
from deskbench.rollout import play


class Finding(NamedTuple):
    task: str
    agent: str
    cases: int
    mean: float
    floor: float
    ceiling: float | None

    @property
    def ok(self) -> bool:
        return self.floor - 1e-9 <= self.mean <= (1 if self.ceiling is None else self.ceiling) + 1e-9


def audit_task(desk: Desk[Any], task: Task, size: int, seed: int = 0) -> Iterator[Finding]:
    """Every baseline plays the same cases, which keep the task's mix."""
    totals = dict.fromkeys(desk.baselines, 0.0)
    for number, (_, case) in enumerate(draw_cases(desk, task.id, size, f"audit/{seed}")):
        for name, baseline in desk.baselines.items():
            totals[name] += desk.grade(play(desk, case, baseline.make(number)).state).score
    for name, baseline in desk.baselines.items():
        yield Finding(task.id, name, size, totals[name] / size, baseline.floor, baseline.ceilings.get(task.id))
