"""The tasks and cases of a run. They depend on the seed and never on the agent."""

from typing import Any, NamedTuple
from uuid import UUID

from deskbench.cases import SPLIT_SIZES, draw_cases
from deskbench.desk import Desk, Task
from deskbench.dice import Dice
from deskbench.errors import InvalidRequest, quoted
from deskbench.registry import find_task, suite_tasks, task_name
from episodes.models import Persona
from episodes.persona_sets import check_set_fits, names_a_set
from evaluations.spec import DEFAULT_CASES, DEFAULT_SUITE, MAX_ATTEMPTS, RunSpec


class Drawn(NamedTuple):
    kind: str
    seed: int | None = None
    persona_id: UUID | None = None


def suite_of(spec: RunSpec) -> str:
    return spec.suite or ("" if spec.tasks or _is_imported(spec) else DEFAULT_SUITE)


def tasks_of(spec: RunSpec) -> list[str]:
    """Their ids, with the version where it is not the newest, as in `live_call@1`."""
    held = _tasks_in_set(spec.split) if _is_imported(spec) else None
    suite = suite_of(spec)
    versions: dict[str, int] = {}
    for _, task in suite_tasks(suite) if suite else map(find_task, spec.tasks or held or []):
        if held is not None and task.id not in held:
            raise InvalidRequest(f"The set {quoted(spec.split)} has cases of {', '.join(held)} only.", "split")
        if versions.setdefault(task.id, task.version) != task.version:
            raise InvalidRequest(f"A run plays one version of {task.id}. Start a run for each.", "tasks")
    return [task_name(find_task(task_id, version)[1]) for task_id, version in versions.items()]


def draw(spec: RunSpec, tasks: list[str]) -> dict[str, list[Drawn]]:
    """By task id. Shuffled, so that a run that is cut short still holds a fair sample."""
    found = [find_task(name) for name in tasks]
    if _is_imported(spec):
        cases = {task.id: _imported(spec, task) for _, task in found}
        _check_size(sum(map(len, cases.values())) * spec.repeats)
        return cases
    _check_size((spec.cases or DEFAULT_CASES) * len(tasks) * spec.repeats)
    return {task.id: _generated(spec, desk, task.id) for desk, task in found}


def _check_size(attempts: int) -> None:
    if attempts > MAX_ATTEMPTS:
        raise InvalidRequest(f"A run holds up to {MAX_ATTEMPTS:,} attempts; this would have {attempts:,}.", "cases")


def _is_imported(spec: RunSpec) -> bool:
    named = [task for _, task in (suite_tasks(spec.suite) if spec.suite else map(find_task, spec.tasks))]
    return bool(spec.split) and names_a_set(spec.split, [task.id for task in named])


def _tasks_in_set(name: str) -> list[str]:
    members = Persona.objects.filter(position__isnull=False)
    if tasks := list(members.filter(collection=name).order_by("task_id").values_list("task_id", flat=True).distinct()):
        return tasks
    valid = [*SPLIT_SIZES, *members.order_by("collection").values_list("collection", flat=True).distinct()]
    raise InvalidRequest(f"Unknown split {quoted(name)}. Valid: {', '.join(valid)}.", "split")


def _generated(spec: RunSpec, desk: Desk[Any], task_id: str) -> list[Drawn]:
    cases = draw_cases(desk, task_id, spec.cases or DEFAULT_CASES, str(spec.seed), spec.split or None)
    return Dice("order", task_id, spec.seed).shuffled(Drawn(case.kind, seed) for seed, case in cases)


def _imported(spec: RunSpec, task: Task) -> list[Drawn]:
    members = Persona.objects.filter(position__isnull=False, collection=spec.split, task_id=task.id)
    for version in members.values_list("task_version", flat=True).distinct():
        check_set_fits(spec.split, version, task)
    rows = members.order_by("position").values_list("kind", "id")
    return Dice("order", task.id, spec.seed).shuffled(Drawn(kind, None, id) for kind, id in rows)[: spec.cases]
