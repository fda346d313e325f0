"""The tasks and cases of a run. They depend on the seed and never on the agent."""

from typing import Any, NamedTuple
from uuid import UUID

from django.db.models import QuerySet

from deskbench.cases import SPLIT_SIZES, check_case_options, draw_seeds
from deskbench.desk import Desk, Json, Task
from deskbench.dice import Dice
from deskbench.errors import InvalidRequest, quoted
from deskbench.options import DECLARED_OPTIONS
from deskbench.registry import find_task, installed_task, suite_tasks, task_name
from episodes.models import Persona
from episodes.persona_sets import check_set_fits, names_a_set
from evaluations.models import Attempt, Run
from evaluations.selectors import find_run, is_interrupted
from evaluations.spec import DEFAULT_CASES, DEFAULT_SUITE, MAX_ATTEMPTS, RunSpec


class Drawn(NamedTuple):
    kind: str
    seed: int | None = None
    persona_id: UUID | None = None


def suite_of(spec: RunSpec) -> str:
    return spec.suite or ("" if spec.tasks or spec.failures_of or _is_imported(spec) else DEFAULT_SUITE)


def selection_of(spec: RunSpec) -> Json:
    """The fields of a `Run` that say how its cases were chosen."""
    kinds = sorted(set(spec.kinds))
    if not spec.failures_of:
        return {"split": spec.split, "case_options": _case_options(spec), "kinds": kinds}
    earlier = _earlier_run(spec)
    return {"split": earlier.split, "case_options": earlier.case_options, "kinds": kinds, "failures_of": earlier.id}


def tasks_of(spec: RunSpec) -> list[str]:
    """Their ids, with the version where it is not the newest, as in `live_call@1`."""
    if spec.failures_of:
        return _failed_tasks(spec)
    tasks = _of_kinds(spec, _named_tasks(spec))
    if options := _case_options(spec):
        if _is_imported(spec):
            raise InvalidRequest(f"An imported set's cases are fixed: leave out `{next(iter(options))}`.", "split")
        for name in tasks:
            check_case_options(find_task(name)[1], options)
    return tasks


def _case_options(spec: RunSpec) -> Json:
    return {name: value for name in DECLARED_OPTIONS if (value := getattr(spec, name)) is not None}


def _of_kinds(spec: RunSpec, tasks: list[str]) -> list[str]:
    if not spec.kinds:
        return tasks
    imported = _is_imported(spec)
    held = {
        name: _kinds_among(_members(spec, task)) if imported else [kind for kind, share in task.mix.items() if share]
        for name in tasks
        for task in [find_task(name)[1]]
    }
    return _narrowed(spec, held, "These tasks have")


def _narrowed(spec: RunSpec, held: dict[str, list[str]], subject: str) -> list[str]:
    """The tasks that hold a kind that was asked for. One that was named must hold one."""
    listing = "; ".join(f"{name}: {', '.join(kinds)}" for name, kinds in held.items())
    for kind in spec.kinds:
        if not any(kind in kinds for kinds in held.values()):
            raise InvalidRequest(f"{subject} no case of the kind {quoted(kind)}. Valid for {listing}.", "kinds")
    kept = [name for name, kinds in held.items() if not spec.kinds or set(kinds) & set(spec.kinds)]
    if spec.tasks and (left := [name for name in held if name not in kept]):
        raise InvalidRequest(f"{left[0]} has none of these kinds. Valid for {listing}.", "kinds")
    return kept


def _kinds_among(cases: QuerySet[Any]) -> list[str]:
    return list(cases.order_by("kind").values_list("kind", flat=True).distinct())


def _earlier_run(spec: RunSpec) -> Run:
    for name in ("suite", "split", *DECLARED_OPTIONS):
        if getattr(spec, name) not in ("", None):
            raise InvalidRequest(f"A run's failures are played as they were drawn: leave out `{name}`.", name)
    run = find_run(spec.failures_of)
    if not (run.is_over or is_interrupted(run)):
        raise InvalidRequest(f"{run} is still {run.status}, so its failures are not yet known.", "failures_of")
    return run


def _failures(run: Run, task_id: str) -> QuerySet[Attempt]:
    return run.attempts.filter(task_id=task_id, score__lt=1)


def _failed_tasks(spec: RunSpec) -> list[str]:
    """At the versions that the run played."""
    run = _earlier_run(spec)
    held = {task_id: kinds for task_id in run.task_versions if (kinds := _kinds_among(_failures(run, task_id)))}
    if not held:
        raise InvalidRequest(f"{run} has no case that scored below 1, so there is nothing to play.", "failures_of")
    played = {f"{task_id}{suffix}": task_id for task_id in held for suffix in ("", f"@{run.task_versions[task_id]}")}
    for name in spec.tasks:
        if name not in played:
            raise InvalidRequest(f"{run} failed no case of {quoted(name)}. It did of {', '.join(held)}.", "tasks")
    held = {played[name]: held[played[name]] for name in spec.tasks} or held
    kept = _narrowed(spec, held, f"{run} failed")
    return [task_name(installed_task(task_id, run.task_versions[task_id], "That run")[1]) for task_id in kept]


def _failed_cases(spec: RunSpec, task_id: str) -> list[Drawn]:
    failures = _failures(_earlier_run(spec), task_id)
    if spec.kinds:
        failures = failures.filter(kind__in=spec.kinds)
    rows = failures.order_by("case").values_list("kind", "seed", "persona_id")
    cases = dict.fromkeys(Drawn(kind, seed, persona if seed is None else None) for kind, seed, persona in rows)
    return list(cases)[: spec.cases]


def _named_tasks(spec: RunSpec) -> list[str]:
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
    if spec.failures_of or _is_imported(spec):
        cases = {
            task.id: _failed_cases(spec, task.id) if spec.failures_of else _imported(spec, task) for _, task in found
        }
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
    size = spec.cases or DEFAULT_CASES
    seeds = draw_seeds(desk, task_id, size, str(spec.seed), spec.split or None, _case_options(spec), spec.kinds)
    return Dice("order", task_id, spec.seed).shuffled(Drawn(kind, seed) for seed, kind in seeds)


def _members(spec: RunSpec, task: Task) -> QuerySet[Persona]:
    return Persona.objects.filter(position__isnull=False, collection=spec.split, task_id=task.id)


def _imported(spec: RunSpec, task: Task) -> list[Drawn]:
    members = _members(spec, task).filter(kind__in=spec.kinds) if spec.kinds else _members(spec, task)
    for version in members.values_list("task_version", flat=True).distinct():
        check_set_fits(spec.split, version, task)
    rows = members.order_by("position").values_list("kind", "id")
    return Dice("order", task.id, spec.seed).shuffled(Drawn(kind, None, id) for kind, id in rows)[: spec.cases]
