"""A stored episode, played again on its desk."""

from typing import Any

from deskbench.desk import Desk
from deskbench.registry import get_desk
from deskbench.rollout import Rollout, replay
from episodes.models import Episode


def desk_of(episode: Episode) -> Desk[Any]:
    """The desk that plays the episode's own version. Another version would give it other rewards."""
    return get_desk(episode.environment).for_case(episode.case)


def replay_episode(episode: Episode) -> tuple[Desk[Any], Rollout]:
    """For many episodes, use `select_related("persona").prefetch_related("steps")`."""
    desk = desk_of(episode)
    return desk, replay(desk, episode.case, [step.action for step in episode.steps.all()])
