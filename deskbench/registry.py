"""The installed desks, found by the `deskbench.desks` entry point: a function that returns a `Desk`."""

from functools import cache
from importlib.metadata import EntryPoint, entry_points
from typing import Any

from deskbench.desk import Desk, Task
from deskbench.errors import InvalidRequest, quoted

SUITES = ("hard", "classic")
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


@cache
def all_tasks() -> dict[str, tuple[Desk[Any], Task]]:
    tasks: dict[str, tuple[Desk[Any], Task]] = {}
    for desk in all_desks():
        for task in desk.tasks.values():
            if task.id in tasks:
                raise InvalidRequest(f"Both {tasks[task.id][0].name} and {desk.name} have a task {task.id!r}.")
            tasks[task.id] = desk, task
    return tasks


def find_task(task_id: str) -> tuple[Desk[Any], Task]:
    if task_id not in all_tasks():
        raise InvalidRequest(f"Unknown task {quoted(task_id)}. Valid: {', '.join(all_tasks())}.", "task_id")
    return all_tasks()[task_id]


def suite_tasks(suite: str) -> list[tuple[Desk[Any], Task]]:
    if suite not in SUITES:
        raise InvalidRequest(f"Unknown suite {quoted(suite)}. Valid: {', '.join(SUITES)}.", "suite")
    return [(desk, task) for desk, task in all_tasks().values() if task.suite == suite]
