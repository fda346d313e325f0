"""What a desk or a base says about itself."""

from dataclasses import asdict
from functools import cache
from typing import Any

from deskbench import __version__
from deskbench.desk import Desk, Json, Task
from deskbench.options import Base, ResetOptions
from deskbench.registry import all_tasks

_COMMON_STATE = {
    "episode_id": {"type": "string", "description": "The label given at reset, or else the episode's id."},
    "session_id": {"type": "string", "description": "The episode's id."},
    "step_count": {"type": "integer"},
    "task_id": {"type": "string"},
    "status": {"type": "string"},
    "done": {"type": "boolean"},
    "score": {"type": ["number", "null"]},
}


def tasks_of(base: Base) -> list[Task]:
    if base.any_desk:
        return [task for _, task in all_tasks().values()]
    return [task for task in base.desk.tasks.values() if base.task_id in (None, task.id)]


def describe_task(task: Task) -> Json:
    return asdict(task) | {"mix": dict(task.mix)}


def describe_desk(desk: Desk[Any]) -> Json:
    return {
        "name": desk.name,
        "title": desk.title,
        "description": desk.description,
        "tasks": [describe_task(task) for task in desk.tasks.values()],
        "agents": {name: baseline.summary for name, baseline in desk.baselines.items()},
    }


def metadata(base: Base) -> Json:
    return {
        "name": base.desk.name,
        "description": base.desk.tasks[base.task_id].summary if base.task_id else base.desk.description,
        "version": __version__,
        "tasks": [describe_task(task) for task in tasks_of(base)],
    }


@cache
def schemas(base: Base) -> Json:
    reset, state = ResetOptions.model_json_schema(), base.desk.state_model.model_json_schema()
    reset["properties"]["task_id"]["anyOf"][0]["enum"] = [task.id for task in tasks_of(base)]
    state["properties"] = _COMMON_STATE | state["properties"]
    return {
        "action": base.desk.action_model.model_json_schema(),
        "observation": base.desk.observation_model.model_json_schema(),
        "state": state,
        "reset": reset,
    }
