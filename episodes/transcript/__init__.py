"""What `episodes/transcript.html` shows.

The talk and the grades are as they were stored, so an episode of any age opens. The instructions and the screen were
not stored, and come from playing the episode again.
"""

import logging
from collections.abc import Sequence
from typing import Any, NamedTuple

from deskbench.desk import Desk, Json
from deskbench.errors import DeskbenchError
from deskbench.registry import all_desks
from episodes.models import Episode, Step
from episodes.play.plans import as_text
from episodes.replay import replay_episode
from episodes.transcript.facts import lay_out, screen_changes, screen_of
from episodes.transcript.grades import describe_grades
from episodes.transcript.results import blocks_of

logger = logging.getLogger(__name__)


class _Replayed(NamedTuple):
    desk: Desk[Any]
    observations: list[Json]


def transcript_context(episode: Episode) -> Json:
    """Take the episode from `selectors.with_transcripts`."""
    steps = list(episode.steps.all())
    replayed = _replay(episode, steps)
    desk = replayed.desk if replayed else _newest_desk(episode)
    task = desk.tasks.get(episode.task_id) if desk else None
    has_tools = bool(task.tools) if task else any(step.action.keys() == {"tool", "arguments"} for step in steps)
    seen = replayed.observations if replayed else []
    return {
        "episode": episode,
        "instructions": seen[0]["instructions"] if seen else None,
        "opening_screen": lay_out(screen_of(seen[0])) if seen else None,
        "opening_blocks": blocks_of(episode.opening) if has_tools else None,
        "turns": [_turn(step, desk, has_tools, seen[place : place + 2]) for place, step in enumerate(steps)],
        "total_reward": sum(step.reward + (step.judge_adjustment or 0) for step in steps),
        "grades": describe_grades(list(episode.grades.all()), desk),
        "persona": _persona(episode, replayed) if episode.revealed else None,
    }


def _newest_desk(episode: Episode) -> Desk[Any] | None:
    return next((desk.part_for(episode.task_id) for desk in all_desks() if desk.name == episode.environment), None)


def _replay(episode: Episode, steps: Sequence[Step]) -> _Replayed | None:
    """None unless an installed desk plays it as it was stored: what another would show is not what the agent saw."""
    try:
        desk, rollout = replay_episode(episode)
        opening = desk.remark(desk.start(episode.case)[0]).reply
    except DeskbenchError:
        return None
    except Exception:
        # Another package's desk may no longer read its old cases, and the stored talk must open all the same.
        logger.warning("Episode %s cannot be played again.", episode.id, exc_info=True)
        return None
    is_same = opening == episode.opening and rollout.rewards == [step.reward for step in steps]
    return _Replayed(desk, rollout.observations) if is_same else None


def _turn(step: Step, desk: Desk[Any] | None, has_tools: bool, before_and_after: Sequence[Json]) -> Json:
    notes = step.notes or {}
    turn = {
        "step": step,
        "action": desk.describe_action(step.action) if desk else as_text(step.action),
        "acts": notes.get("acts", []),
        "flags": notes.get("flags", []),
        "quotes": [(flag, quote) for flag, quote in notes.get("quotes", {}).items() if quote],
        "changes": screen_changes(before_and_after[0], before_and_after[1], step.reply) if before_and_after else [],
    }
    if has_tools:
        turn |= {"call": _call(step.action), "blocks": blocks_of(step.reply)}
    return turn


def _call(action: Json) -> Json:
    given = action["arguments"]
    arguments = given if isinstance(given, dict) else {"arguments": given}
    shown = [(name, value if isinstance(value, str) else as_text(value)) for name, value in arguments.items()]
    return {"tool": action["tool"], "arguments": shown}


def _persona(episode: Episode, replayed: _Replayed | None) -> Json:
    persona = episode.persona
    facts = replayed.desk.describe_case(episode.case) if replayed else persona.facts
    return {"kind": persona.kind, "seed": persona.seed, "facts": lay_out(facts)}
