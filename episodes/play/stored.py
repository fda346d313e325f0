"""Episodes as the database has them. These functions block: from an event loop, call them through `query`."""

from typing import NamedTuple

from django.utils import timezone

from deskbench.cases import SPLIT_SIZES
from deskbench.desk import Json
from deskbench.errors import Conflict, InvalidRequest, NotFound, quoted
from deskbench.registry import find_task
from deskbench.rollout import Rollout, replay
from episodes.ids import parse_id
from episodes.models import Episode, Persona, Step
from episodes.persona_sets import imported_case_under
from episodes.play.calls import Caller
from episodes.play.plans import CaseSource, EpisodeInPlay, EpisodeSetup, reply_for
from episodes.replay import desk_of


class StoredEpisode(NamedTuple):
    episode: Episode
    steps: list[Step]
    rollout: Rollout
    live: EpisodeInPlay
    """Named as released. Read it as `in_play`."""

    @property
    def in_play(self) -> EpisodeInPlay:
        return self.live

    def reply(self, number: int) -> Json:
        """The reply to step `number`, by the rules. Number 0 is the opening."""
        reward = self.rollout.rewards[number - 1] if number else 0.0
        done = self.rollout.done and number == len(self.steps)
        return reply_for(self.in_play.setup.id, self.rollout.observations[number], reward, done)

    def refuse_unless_open(self) -> None:
        if self.episode.status != Episode.Status.OPEN:
            raise Conflict(f"This episode is {self.episode.status}. Reset to start another.")


def unknown_episode(episode_id: str) -> NotFound:
    return NotFound(f"Unknown episode {quoted(episode_id)}.")


def load(caller: Caller, episode_id: str) -> StoredEpisode:
    """Loading a reserved episode opens it."""
    id = parse_id(episode_id)
    episode = Episode.objects.select_related("persona").filter(id=id).first() if id else None
    if episode is None or not caller.may_play(episode.owner_id, episode.purpose):
        raise unknown_episode(episode_id)
    desk = desk_of(episode)
    if episode.status == Episode.Status.RESERVED:
        reserved = Episode.objects.filter(id=episode.id, status=Episode.Status.RESERVED)
        reserved.update(status=Episode.Status.OPEN, updated_at=timezone.now())
        return load(caller, episode_id)
    # A step committed since the first query is left out, so that the two agree.
    steps = list(Step.objects.filter(episode=episode, number__lte=episode.step_count)) if episode.step_count else []
    rollout = replay(desk, episode.case, [step.action for step in steps])
    if len(rollout.actions) != len(steps) or rollout.done != (episode.status == Episode.Status.FINISHED):
        raise Conflict("This episode was played under other rules. It can be read, but not played again.")
    setup = EpisodeSetup(
        str(id), desk, episode.task_id, episode.judge, episode.owner_id, episode.purpose, episode.label
    )
    return StoredEpisode(episode, steps, rollout, EpisodeInPlay(setup, rollout.state, len(steps)))


def latest_episode_id(caller: Caller) -> str:
    theirs = Episode.objects.filter(origin=caller.origin, origin__gt="")
    id = theirs.order_by("-created_at").values_list("id", flat=True).first()
    if id is None:
        raise NotFound("No `episode_id` was sent, and you have begun no episode with POST /reset.")
    return str(id)


def ranked_episode_id(caller: Caller, submission: str, index: int) -> str:
    group = parse_id(submission)
    if group is None or caller.user_id is None:
        raise NotFound(f"Unknown submission {quoted(submission)}. A submission is played with its owner's API key.")
    cases = Episode.objects.filter(group=group, purpose=Episode.Purpose.RANKED, owner_id=caller.user_id)
    if found := cases.filter(position=index).values_list("id", "published").first():
        if found[1]:
            raise Conflict("This submission is finished.")
        return str(found[0])
    if size := cases.count():
        raise InvalidRequest(f"This submission has indexes 0 to {size - 1}.", "index")
    raise NotFound(f"Unknown submission {quoted(submission)}.")


def imported_case(task_id: str, split: str, index: int | None, version: int | None = None) -> CaseSource:
    members = Persona.objects.filter(position__isnull=False, task_id=task_id)
    if index is not None and (persona := members.filter(collection=split, position=index).first()):
        return CaseSource(imported_case_under(persona, find_task(task_id, version)[1]), persona_id=persona.id)
    if size := members.filter(collection=split).count():
        raise InvalidRequest(f"The set {quoted(split)} needs an `index` from 0 to {size - 1}.", "index")
    valid = [*SPLIT_SIZES, *members.order_by("collection").values_list("collection", flat=True).distinct()]
    raise InvalidRequest(f"Unknown split {quoted(split)} of {task_id}. Valid: {', '.join(valid)}.", "split")


Stored = StoredEpisode  # The released name.
