"""Episodes as a stream of JSON records, in constant memory."""

from collections.abc import Iterator

from django.db.models import QuerySet

from deskbench.adapters.trl_chat import OPENING_MESSAGES, tool_chat, tool_schemas
from deskbench.agents.history import chat_messages
from deskbench.desk import Json
from episodes.models import Episode
from episodes.replay import replay_episode
from episodes.selectors import with_transcripts
from episodes.snapshot import snapshot

PAGE = 200


def each_episode(episodes: QuerySet[Episode]) -> Iterator[Episode]:
    """Oldest first, each one whole. Each page is its own snapshot, so none stays open behind a slow reader."""
    ordered = episodes.order_by("id")
    page = first_page(ordered)
    while page:
        yield from page
        page = first_page(ordered.filter(id__gt=page[-1].id))


def first_page(episodes: QuerySet[Episode]) -> list[Episode]:
    with snapshot():
        return list(with_transcripts(episodes)[:PAGE])


def as_chat(episode: Episode, agent: str | None = None, tools: bool = False) -> Json:
    """The chat that the model agent would have had, or with `tools` the one that TRL's trainer would have had."""
    desk, rollout = replay_episode(episode)
    steps = list(episode.steps.all())
    usages = [step.usage for step in steps]
    if tools:
        messages = tool_chat(desk, episode.task_id, rollout, usages)
    else:
        messages = chat_messages(desk, zip(rollout.observations, rollout.actions, usages, strict=False))
    metadata = rollout.observations[0]["metadata"]
    return {
        "id": str(episode.id),
        "task_id": episode.task_id,
        "task_version": episode.task_version,
        "seed": episode.persona.seed if episode.revealed else None,
        "kind": episode.persona.kind if episode.revealed else None,
        "level": metadata.get("level"),
        "language": metadata.get("language"),
        "agent": agent,
        "messages": messages,
        **({"tools": tool_schemas(desk, episode.task_id)} if tools else {}),
        "rewards": [step.reward for step in steps],
        "score": episode.score,
    }


def as_preference(chosen: Json, rejected: Json) -> Json | None:
    """From two chats of one case. None if they are the same chat, which the judge may have scored differently."""
    # With tools a chat goes on to the desk's verdict, from which DPO would learn to tell the plays apart.
    plays = [chat["messages"][OPENING_MESSAGES:][: 2 * len(chat["rewards"]) - 1] for chat in (chosen, rejected)]
    if plays[0] == plays[1]:
        return None
    return {
        **{name: value for name, value in chosen.items() if name not in ("messages", "rewards")},
        **{f"rejected_{name}": rejected[name] for name in ("id", "agent", "score")},
        "prompt": chosen["messages"][:OPENING_MESSAGES],
        "chosen": plays[0],
        "rejected": plays[1],
    }
