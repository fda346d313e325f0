"""Episodes as a stream of JSON records, in constant memory."""

from collections.abc import Iterator

from django.db.models import QuerySet

from deskbench.agents.history import chat_messages
from deskbench.desk import Json
from episodes.models import Episode
from episodes.replay import replay_episode
from episodes.selectors import with_transcripts
from episodes.snapshot import snapshot

_PAGE = 200


def each_episode(episodes: QuerySet[Episode]) -> Iterator[Episode]:
    """Oldest first, each one whole. Each page is its own snapshot, so none stays open behind a slow reader."""
    ordered = with_transcripts(episodes).order_by("id")
    page = _first_page(ordered)
    while page:
        yield from page
        page = _first_page(ordered.filter(id__gt=page[-1].id))


def _first_page(episodes: QuerySet[Episode]) -> list[Episode]:
    with snapshot():
        return list(episodes[:_PAGE])


def as_chat(episode: Episode) -> Json:
    """The chat that the model agent would have had, with one reward for each assistant message."""
    desk, rollout = replay_episode(episode)
    steps = list(episode.steps.all())
    turns = zip(rollout.observations, rollout.actions, (step.usage for step in steps), strict=False)
    return {
        "id": str(episode.id),
        "task_id": episode.task_id,
        "task_version": episode.task_version,
        "messages": chat_messages(desk, turns),
        "rewards": [step.reward for step in steps],
        "score": episode.score,
    }
