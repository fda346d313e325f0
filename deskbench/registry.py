"""The installed desks, found by the `deskbench.desks` entry point: a function that returns a `Desk`."""

import re
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from typing import Any

from deskbench.desk import Desk, Task
from deskbench.errors import Conflict, InvalidRequest, quoted

# Declared here, so that no other installed desk and no new task changes what is ranked or which task a seed picks.
SUITE_TASKS = {
    "expert": ("casework", "household"),
    "hard": ("walk_in", "live_call"),
    "classic": (
        "scheme_discovery",
        "missing_data",
        "boundary_fraud",
        "escalation_dilemma",
        "transaction_dispute",
        "card_block",
        "loan_enquiry",
    ),
}
SUITES = tuple(SUITE_TASKS)
DEFAULT_SUITE = "hard"
"""For commands, the API and downloads, where programs rely on it. The site opens on the first of `SUITES`."""
_LISTED_FIRST = "schemeenv"


@cache
def _entry_points() -> dict[str, EntryPoint]:
    found = entry_points(group="deskbench.desks")
    return {point.name: point for point in sorted(found, key=lambda point: (point.name != _LISTED_FIRST, point.name))}


@cache
def get_desk(name: str) -> Desk[Any]:
    if name not in _entry_points():
        raise InvalidRequest(f"Unknown desk {quoted(name)}. Valid: {', '.join(_entry_points())}.")
    desk: Desk[Any] = _entry_points()[name].load()()
    return desk


def all_desks() -> list[Desk[Any]]:
    return [get_desk(name) for name in _entry_points()]


def baseline_names() -> list[str]:
    return list(dict.fromkeys(name for desk, _ in all_tasks().values() for name in desk.baselines))


@cache
def all_tasks() -> dict[str, tuple[Desk[Any], Task]]:
    """The newest version of each, with the desk or the part of one that plays it."""
    tasks: dict[str, tuple[Desk[Any], Task]] = {}
    for desk in all_desks():
        for task in desk.offered_tasks.values():
            if task.id in tasks:
                raise InvalidRequest(f"Both {tasks[task.id][0].name} and {desk.name} have a task {task.id!r}.")
            tasks[task.id] = desk.part_for(task.id), task
    return tasks


def split_version(name: str, version: int | None = None) -> tuple[str, int | None]:
    """`live_call@1` as its id and version. A plain id keeps the `version` that came with it."""
    task_id, at, digits = name.partition("@")
    if not at:
        return name, version
    if not re.fullmatch("[0-9]{1,10}", digits):
        raise InvalidRequest(f"In {quoted(name)}, a version's number must follow the @, as in live_call@1.", "task_id")
    if version not in (None, int(digits)):
        raise InvalidRequest(f"{quoted(name)} cannot be used with version {quoted(version)}.", "version")
    return task_id, int(digits)


def find_task(task_id: str, version: int | None = None) -> tuple[Desk[Any], Task]:
    """The task and the desk that plays it: the newest version, unless `version` or `live_call@1` names one."""
    if task_id not in all_tasks():  # Another desk's own id may hold an @.
        task_id, version = split_version(task_id, version)
    if task_id not in all_tasks():
        raise InvalidRequest(f"Unknown task {quoted(task_id)}. Valid: {', '.join(all_tasks())}.", "task_id")
    desk = all_tasks()[task_id][0].at_version(task_id, version)
    return desk, desk.tasks[task_id]


def installed_task(task_id: str, version: int, needed_by: str) -> tuple[Desk[Any], Task]:
    """`find_task` for what was begun elsewhere or earlier, whose task may not be installed here."""
    if task_id not in all_tasks() or version not in task_versions(task_id):
        raise Conflict(
            f"{needed_by} is of {quoted(task_id)[1:-1]} version {quoted(version)}, which is not installed here. "
            "It needs the release of Deskbench, and the desks and rulebooks, that it began with."
        )
    return find_task(task_id, version)


def task_versions(task_id: str) -> list[int]:
    """The installed versions of a task, the oldest first."""
    return list(find_task(task_id)[0].versions(task_id))


def every_version() -> list[tuple[Desk[Any], Task]]:
    """Each installed version of each task."""
    return [find_task(task_id, version) for task_id in all_tasks() for version in task_versions(task_id)]


def task_name(task: Task) -> str:
    """What a person would type for it: the id, with the version unless that is the newest."""
    return task.id if task.version == find_task(task.id)[1].version else f"{task.id}@{task.version}"


def suite_of_task(task_id: str) -> str | None:
    return next((suite for suite, task_ids in SUITE_TASKS.items() if task_id in task_ids), None)


def suite_tasks(suite: str) -> list[tuple[Desk[Any], Task]]:
    """The newest version of each of a suite's tasks."""
    if suite not in SUITES:
        raise InvalidRequest(f"Unknown suite {quoted(suite)}. Valid: {', '.join(SUITES)}.", "suite")
    return [find_task(task_id) for task_id in SUITE_TASKS[suite]]
