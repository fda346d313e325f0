"""Playing one attempt, from wherever its episode stands."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import AbstractAsyncContextManager, suppress
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

from deskbench.agents import Agent, AgentCrashed, FatalAgentError, Player, ProviderFailed
from deskbench.desk import Json
from deskbench.dice import Dice
from deskbench.errors import Conflict, DeskbenchError, Overloaded, Unavailable
from deskbench.registry import find_task
from episodes.play.caller import WORKER
from episodes.play.calls import StepCall
from episodes.play.live import Place, Source
from episodes.play.service import play
from episodes.play.stored import Stored
from evaluations.models import Attempt, Run

T = TypeVar("T")
logger = logging.getLogger(__name__)


@dataclass
class Result:
    """With no `cause` the episode is finished, and holds the score."""

    steps: int = 0
    prompt_tokens: int = 0
    completion_tokens: int = 0
    cause: str = ""
    error: str = ""

    def count(self, usage: Json | None) -> None:
        self.steps += 1
        self.prompt_tokens += (usage or {}).get("prompt_tokens") or 0
        self.completion_tokens += (usage or {}).get("completion_tokens") or 0


class Referee:
    """Plays the attempts of one run. `gate` is held while the agent plays, and not while an episode is set up."""

    def __init__(self, run: Run, agent: Agent, gate: AbstractAsyncContextManager[None]) -> None:
        self.failures_in_a_row = 0
        self._run = run
        self._agent = agent
        self._gate = gate

    async def play(self, attempt: Attempt) -> Result:
        """Raises `FatalAgentError` alone."""
        result = Result()
        try:
            while not await self._play_on(attempt, result):
                result = Result()
        except FatalAgentError:
            raise
        except ProviderFailed as error:
            self.failures_in_a_row += 1
            result.cause = Attempt.Cause.TIMEOUT if "timed out" in str(error) else Attempt.Cause.PROVIDER
            result.error = str(error)
        except DeskbenchError as error:
            result.cause = Attempt.Cause.AGENT if isinstance(error, AgentCrashed) else Attempt.Cause.EPISODE
            result.error = str(error)
        except Exception as error:
            logger.exception("An attempt raised an error", extra={"episode": attempt.episode_id})
            result.cause, result.error = Attempt.Cause.EPISODE, f"{type(error).__name__}; the worker's log has more."
        return result

    async def _play_on(self, attempt: Attempt, result: Result) -> bool:
        """False if someone else moved the episode on, as a worker that has lost its lease may."""
        stored = await _patiently(lambda: self._open(attempt))
        for step in stored.steps:
            result.count(step.usage)
        if stored.rollout.done:
            return True
        stored.refuse_unless_open()
        async with self._gate:
            player, reply = self._player(attempt, stored), stored.reply(len(stored.steps))
            while not reply["done"]:
                move = await player.act(reply["observation"])
                self.failures_in_a_row = 0
                call = StepCall(str(attempt.episode_id), move.action, result.steps + 1, move.usage)
                try:
                    reply = await _patiently(partial(play.step, WORKER, call))
                except Conflict:
                    return False
                result.count(move.usage)
        return True

    async def _open(self, attempt: Attempt) -> Stored:
        if self._run.ranked:
            return await play.load(WORKER, str(attempt.episode_id))
        desk, _ = find_task(attempt.task_id)
        if attempt.persona is not None:
            source = Source(attempt.persona.case, persona_id=attempt.persona_id)
        else:
            assert attempt.seed is not None
            source = Source(desk.new_case(attempt.task_id, attempt.seed), attempt.seed)
        place, judge = Place(self._run.id, attempt.position), "background" if self._run.judge else "off"
        return await play.open_attempt(attempt.episode_id, desk, source, place, judge)

    def _player(self, attempt: Attempt, stored: Stored) -> Player:
        seed = Dice("agent", self._run.seed, attempt.task_id, attempt.case, attempt.repeat).between(0, 2**31)
        player = self._agent.begin(stored.live.head.desk, seed)
        for observation, step in zip(stored.rollout.observations, stored.steps, strict=False):
            player.recall(observation, step.action, step.usage)
        return player


async def _patiently(call: Callable[[], Awaitable[T]]) -> T:
    """A move that is paid for waits until the database takes it."""
    while True:
        with suppress(Unavailable, Overloaded):
            return await call()
        await asyncio.sleep(0.5)
