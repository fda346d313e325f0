"""The tasks and cases of a run. They depend on the seed and never on the agent."""

from typing import NamedTuple
from uuid import UUID

from deskbench.cases import SPLIT_SIZES, draw_cases
from deskbench.dice import Dice
from deskbench.errors import InvalidRequest, quoted
from deskbench.registry import find_task, suite_tasks
from episodes.models import Persona
from evaluations.spec import DEFAULT_CASES, DEFAULT_SUITE, MAX_ATTEMPTS, RunSpec


class Drawn(NamedTuple):
    kind: str
    seed: int | None = None
    persona_id: UUID | None = None


def suite_of(spec: RunSpec) -> str:
    return spec.suite or ("" if spec.tasks or _is_imported(spec) else DEFAULT_SUITE)


def tasks_of(spec: RunSpec) -> list[str]:
    held = _tasks_in_set(spec.split) if _is_imported(spec) else None
    suite = suite_of(spec)
    named = [task.id for _, task in suite_tasks(suite)] if suite else list(dict.fromkeys(spec.tasks)) or held or []
    for task_id in named:
        find_task(task_id)
        if held is not None and task_id not in held:
            raise InvalidRequest(f"The set {quoted(spec.split)} has cases of {', '.join(held)} only.", "split")
    return named


def draw(spec: RunSpec, tasks: list[str]) -> dict[str, list[Drawn]]:
    """Shuffled, so that a run that is cut short still holds a fair sample."""
    if _is_imported(spec):
        cases = {task_id: _imported(spec, task_id) for task_id in tasks}
        _check_size(sum(map(len, cases.values())) * spec.repeats)
        return cases
    _check_size((spec.cases or DEFAULT_CASES) * len(tasks) * spec.repeats)
    return {task_id: _generated(spec, task_id) for task_id in tasks}


def _check_size(attempts: int) -> None:
    if attempts > MAX_ATTEMPTS:
        raise InvalidRequest(f"A run holds up to {MAX_ATTEMPTS:,} attempts; this would have {attempts:,}.", "cases")


def _is_imported(spec: RunSpec) -> bool:
    return bool(spec.split) and spec.split not in SPLIT_SIZES


def _tasks_in_set(name: str) -> list[str]:
    members = Persona.objects.filter(position__isnull=False)
    if tasks := list(members.filter(collection=name).order_by("task_id").values_list("task_id", flat=True).distinct()):
        return tasks
    valid = [*SPLIT_SIZES, *members.order_by("collection").values_list("collection", flat=True).distinct()]
    raise InvalidRequest(f"Unknown split {quoted(name)}. Valid: {', '.join(valid)}.", "split")


def _generated(spec: RunSpec, task_id: str) -> list[Drawn]:
    desk, _ = find_task(task_id)
    cases = draw_cases(desk, task_id, spec.cases or DEFAULT_CASES, str(spec.seed), spec.split or None)
    return Dice("order", task_id, spec.seed).shuffled(Drawn(case.kind, seed) for seed, case in cases)


def _imported(spec: RunSpec, task_id: str) -> list[Drawn]:
    members = Persona.objects.filter(position__isnull=False, collection=spec.split, task_id=task_id)
    if members.exclude(task_version=find_task(task_id)[1].version).exists():
        raise InvalidRequest(f"The set {quoted(spec.split)} is of an earlier version of {task_id}: import it again.")
    rows = members.order_by("position").values_list("kind", "id")
    return Dice("order", task_id, spec.seed).shuffled(Drawn(kind, None, id) for kind, id in rows)[: spec.cases]
