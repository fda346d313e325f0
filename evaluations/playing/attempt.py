"""Playing one attempt, from wherever its episode stands."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

from deskbench.agents import (
    Agent,
    AgentCrashed,
    ContentFiltered,
    FatalAgentError,
    Move,
    Player,
    ProviderFailed,
    ProviderTimedOut,
    ReplyCutOff,
)
from deskbench.agents.tokens import Tokens, read_tokens
from deskbench.desk import Json
from deskbench.dice import Dice
from deskbench.errors import Conflict, DeskbenchError, Overloaded, Unavailable
from episodes.play.calls import WORKER, StepCall
from episodes.play.service import play
from evaluations.models import Attempt, Run
from evaluations.playing.gate import Gate
from evaluations.playing.opening import begin, take_up

T = TypeVar("T")
logger = logging.getLogger(__name__)

_NO_ANSWER = (Attempt.Cause.CUT_OFF, Attempt.Cause.FILTERED)
_CAUSES: dict[type, str] = {
    ProviderTimedOut: Attempt.Cause.TIMEOUT,
    ReplyCutOff: Attempt.Cause.CUT_OFF,
    ContentFiltered: Attempt.Cause.FILTERED,
}


@dataclass
class Result:
    """With no `cause` the episode is finished, and holds the score."""

    steps: int = 0
    prompt_tokens: int = 0
    completion_tokens: int = 0
    cause: str = ""
    error: str = ""
    cached_tokens: int = 0
    unplayed_prompt_tokens: int = 0
    unplayed_completion_tokens: int = 0
    tokens_unknown: bool = False

    @classmethod
    def so_far(cls, attempt: Attempt) -> "Result":
        """With what earlier tries paid for no step. The steps are counted again as they are recalled."""
        result = cls()
        known = not attempt.tokens_unknown
        result.count_unplayed(Tokens(attempt.unplayed_prompt_tokens, attempt.unplayed_completion_tokens, known=known))
        return result

    def count(self, usage: Json | None) -> None:
        self.steps += 1
        if usage:
            self._add(read_tokens(usage))

    def count_unplayed(self, tokens: Tokens) -> None:
        self._add(tokens)
        self.unplayed_prompt_tokens += tokens.prompt
        self.unplayed_completion_tokens += tokens.completion

    def _add(self, tokens: Tokens) -> None:
        self.prompt_tokens += tokens.prompt
        self.completion_tokens += tokens.completion
        self.cached_tokens += tokens.cached
        self.tokens_unknown |= not tokens.known


class AttemptRunner:
    """Plays the attempts of one run, with at most `moves.size` of them waiting for the agent."""

    def __init__(self, run: Run, agent: Agent) -> None:
        self.moves = Gate()
        self.failures_in_a_row = 0
        self.finished = self.unanswered = 0
        """Attempts that were played to the end, and those lost to a reply with no answer in it."""
        self._episodes = Gate()
        self._run = run
        self._agent = agent

    def resize(self, size: int) -> None:
        self.moves.resize(size)
        # Spare episodes use the turns that others spend on storing a step. A small run has none, because a local
        # model is faster when it sees the same conversation again.
        self._episodes.resize(size + 4 * (size // 16))

    async def play(self, attempt: Attempt, begun: bool) -> Result:
        """Raises `FatalAgentError` alone."""
        result = Result.so_far(attempt)
        try:
            while not await self._play_on(attempt, begun, result):
                result, begun = Result.so_far(attempt), True
            self.finished += 1
        except FatalAgentError:
            raise
        except ProviderFailed as error:
            self.failures_in_a_row += 1
            result.cause, result.error = _CAUSES.get(type(error), Attempt.Cause.PROVIDER), str(error)
            result.count_unplayed(error.tokens)
            self.unanswered += bool(result.cause in _NO_ANSWER or error.tokens.prompt)
        except DeskbenchError as error:
            result.cause = Attempt.Cause.AGENT if isinstance(error, AgentCrashed) else Attempt.Cause.EPISODE
            result.error = str(error)
        except Exception as error:
            logger.exception("An attempt raised an error", extra={"episode": attempt.episode_id})
            result.cause, result.error = Attempt.Cause.EPISODE, f"{type(error).__name__}; the worker's log has more."
        return result

    async def _play_on(self, attempt: Attempt, begun: bool, result: Result) -> bool:
        """False if someone else moved the episode on, as a worker that has lost its lease may."""
        opening = partial(take_up, attempt) if begun else partial(begin, self._run, attempt)
        desk, past, reply, case = await _patiently(opening)
        seed = Dice("agent", self._run.seed, attempt.task_id, attempt.case, attempt.repeat).between(0, 2**31)
        player = self._agent.begin(desk, seed)
        if case and self._agent.is_privileged(desk):
            player.follow(case)
        for observation, step in past:
            player.recall(observation, step.action, step.usage)
            result.count(step.usage)
        async with self._episodes:
            while not reply["done"]:
                async with self.moves:
                    move = await self._ask(player, reply["observation"])
                self.failures_in_a_row = 0
                call = StepCall(str(attempt.episode_id), move.action, result.steps + 1, move.usage)
                try:
                    reply = await _patiently(partial(play.step, WORKER, call))
                except Conflict:
                    return False
                result.count(move.usage)
        return True

    async def _ask(self, player: Player, observation: Json) -> Move:
        if self._run.kind != Run.Kind.CUSTOM:
            return await player.act(observation)
        try:
            return await asyncio.wait_for(player.act(observation), self._run.timeout)
        except asyncio.TimeoutError:
            raise AgentCrashed(f"{self._run.agent} gave no action within {self._run.timeout:g} seconds.") from None


async def _patiently(call: Callable[[], Awaitable[T]]) -> T:
    """A move that is paid for waits until the database takes it."""
    while True:
        with suppress(Unavailable, Overloaded):
            return await call()
        await asyncio.sleep(0.5)


Referee = AttemptRunner  # The released name.
