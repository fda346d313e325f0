"""The user's own callable as an agent."""

import asyncio
import inspect
import time
import traceback
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from deskbench.agents.base import Agent, AgentCrashed, Move, Player
from deskbench.agents.extraction import extract_action
from deskbench.agents.tokens import read_tokens
from deskbench.client.record import as_record
from deskbench.desk import Desk, Json
from deskbench.errors import InvalidRequest, quoted
from deskbench.wire import clean, clean_text

# Started only as needed. asyncio's own pool has a handful, which would cap a callable that waits on a network.
_MOST_THREADS = 512


class CustomAgent(Agent):
    """`target` is a function, sync or async, or a class: each episode then calls an instance of its own."""

    def __init__(self, name: str, target: Callable[..., Any]) -> None:
        self.name = name
        self.target = target
        self._threads: ThreadPoolExecutor | None = None

    def begin(self, desk: Desk[Any], seed: int = 0) -> Player:
        return _CustomPlayer(self, desk)

    async def call(self, function: Callable[..., Any], *arguments: Any) -> Any:
        self._threads = self._threads or ThreadPoolExecutor(_MOST_THREADS, "agent")
        result = await asyncio.get_running_loop().run_in_executor(self._threads, self._guarded, function, *arguments)
        try:
            return await result if inspect.isawaitable(result) else result
        except (Exception, SystemExit) as error:
            raise AgentCrashed(f"{self.name} raised {describe_exception(error)}") from error

    def _guarded(self, function: Callable[..., Any], *arguments: Any) -> Any:
        # Caught within the thread, because an asyncio future cannot carry StopIteration.
        try:
            return function(*arguments)
        except (Exception, SystemExit) as error:
            raise AgentCrashed(f"{self.name} raised {describe_exception(error)}") from error

    async def aclose(self) -> None:
        threads, self._threads = self._threads, None
        if threads:
            threads.shutdown(wait=False, cancel_futures=True)


class _CustomPlayer(Player):
    def __init__(self, agent: CustomAgent, desk: Desk[Any]) -> None:
        self._agent = agent
        self._desk = desk
        self._policy = None if inspect.isclass(agent.target) else agent.target
        self._recalled: list[tuple[Json, Json]] = []

    async def act(self, observation: Json) -> Move:
        if self._policy is None:
            self._policy = await self._agent.call(self._agent.target)
        recalled, self._recalled = self._recalled, []
        if recall := getattr(self._policy, "recall", None):
            for seen, action in recalled:
                await self._agent.call(recall, as_record(seen), as_record(action))
        began = time.monotonic()
        answer = await self._agent.call(self._policy, as_record(observation))
        return read_move(self._desk, self._agent.name, answer, time.monotonic() - began)

    def recall(self, observation: Json, action: Json, usage: Json | None = None) -> None:
        self._recalled.append((observation, action))


def read_move(desk: Desk[Any], name: str, answer: Any, seconds: float) -> Move:
    """What the user's agent gave: an action, or a pair of an action and its token usage."""
    answer, usage = answer if isinstance(answer, tuple) and len(answer) == 2 else (answer, None)
    action = _read_action(desk, name, answer)
    if usage is None:
        return Move(action)
    tokens = read_tokens(usage.model_dump() if isinstance(usage, BaseModel) else usage)
    if not tokens.known:
        raise AgentCrashed(f"{name} gave the usage {quoted(usage)}. It needs prompt_tokens and completion_tokens.")
    return Move(action, {**tokens.as_json(), "latency_ms": round(seconds * 1000)})


def _read_action(desk: Desk[Any], name: str, answer: Any) -> Json:
    if isinstance(answer, str):
        return extract_action(desk, answer)
    if isinstance(answer, BaseModel):
        answer = answer.model_dump(mode="json")
    problem = "Return a dict, an action model or a string."
    if isinstance(answer, dict):
        try:
            return desk.read_action(clean(answer))
        except InvalidRequest as error:
            problem = str(error)
    raise AgentCrashed(f"{name} returned {quoted(answer)}, no action of {desk.name}. {problem}")


def describe_exception(error: BaseException) -> str:
    """Type, message and the line that raised, in place of a traceback."""
    frames = [frame for frame in traceback.extract_tb(error.__traceback__)[1:] if not frame.filename.startswith("<")]
    own = [frame for frame in frames if Path(frame.filename).parent.parent != Path(__file__).parent.parent]
    place = f" ({Path(own[-1].filename).name}, line {own[-1].lineno})" if own else ""
    return f"{type(error).__name__}: {clean_text(' '.join(str(error)[:500].split()))}{place}"
