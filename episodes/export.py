"""Episodes as a stream of JSON records, in constant memory."""

from collections.abc import Iterator

from django.db.models import QuerySet

from deskbench.agents.history import chat_messages
from deskbench.desk import Json
from episodes.models import Episode
from episodes.replay import replay_episode
from episodes.selectors import with_transcripts

_PAGE = 200


def each_episode(episodes: QuerySet[Episode]) -> Iterator[Episode]:
    """Oldest first, with transcripts. Each page is its own query, so no transaction stays open behind a slow reader."""
    ordered = with_transcripts(episodes).order_by("id")
    page = list(ordered[:_PAGE])
    while page:
        yield from page
        page = list(ordered.filter(id__gt=page[-1].id)[:_PAGE])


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
