"""A stored episode, played again on its desk."""

from typing import Any

from deskbench.desk import Desk
from deskbench.errors import Conflict
from deskbench.registry import get_desk
from deskbench.rollout import Rollout, replay
from episodes.models import Episode


def desk_of(episode: Episode) -> Desk[Any]:
    """Refuses an episode of an earlier version of a ranked task: today's rules would give it other rewards."""
    desk = get_desk(episode.environment)
    task = desk.tasks.get(episode.task_id)
    if task is not None and task.suite is not None and task.version != episode.task_version:
        raise Conflict(
            f"This episode is of {task.id} version {episode.task_version}, and the task is now at version "
            f"{task.version}. It can be read, but not played or graded again."
        )
    return desk


def replay_episode(episode: Episode) -> tuple[Desk[Any], Rollout]:
    """For many episodes, use `select_related("persona").prefetch_related("steps")`."""
    desk = desk_of(episode)
    return desk, replay(desk, episode.persona.case, [step.action for step in episode.steps.all()])
