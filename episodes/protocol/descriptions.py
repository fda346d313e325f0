"""What a desk or a base says about itself."""

from dataclasses import asdict
from functools import cache
from typing import Any

from deskbench import __version__
from deskbench.desk import Desk, Json, Task
from deskbench.episode_state import COMMON_SCHEMA
from deskbench.options import Base, ResetOptions, choose_task
from deskbench.registry import all_desks, suite_of_task, task_versions


def tasks_of(base: Base) -> list[Task]:
    """Each at the version that a reset plays when it names none."""
    desks = all_desks() if base.any_desk else [base.desk]
    return [base.task(desk, id)[1] for desk in desks for id in desk.offered_tasks if base.task_id in (None, id)]


def describe_task(task: Task) -> Json:
    """The tools are only named here. The `/schema` of the task's own base describes them."""
    return vars(task) | {
        "mix": dict(task.mix),
        "suite": suite_of_task(task.id),
        "versions": task_versions(task.id),
        "tools": [tool.name for tool in task.tools],
        "options": {name: list(values) for name, values in task.options.items()},
    }


def describe_desk(desk: Desk[Any]) -> Json:
    return {
        "name": desk.name,
        "title": desk.title,
        "description": desk.description,
        "tasks": [describe_task(task) for task in desk.offered_tasks.values()],
        "agents": {name: each.summary for part in (*desk.parts, desk) for name, each in part.baselines.items()},
    }


def metadata(base: Base) -> Json:
    return {
        "name": base.desk.name,
        "description": base.desk.offered_tasks[base.task_id].summary if base.task_id else base.desk.description,
        "version": __version__,
        "tasks": [describe_task(task) for task in tasks_of(base)],
    }


@cache
def schemas(base: Base, version: int | None = None) -> Json:
    """For the base's task, or a desk's hard one, at `version` or else at the base's default."""
    desk, task = choose_task(base, ResetOptions(split="train", version=version))
    reset, state = ResetOptions.model_json_schema(), desk.state_model.model_json_schema()
    reset["properties"]["task_id"]["anyOf"][0]["enum"] = [task.id for task in tasks_of(base)]
    state["properties"] = COMMON_SCHEMA | state["properties"]
    return {
        "action": desk.action_model.model_json_schema(),
        "observation": desk.observation_model.model_json_schema(),
        "state": state,
        "reset": reset,
    } | ({"tools": [asdict(tool) for tool in task.tools]} if task.tools else {})
