"""A language model as an agent."""

import json
import math
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from typing import Any

from deskbench.agents.base import Agent, Move, Player
from deskbench.agents.chat import Chat
from deskbench.agents.completion import Completion
from deskbench.agents.endpoint import Endpoint
from deskbench.agents.extraction import extract_action, without_thoughts
from deskbench.desk import Desk, Json
from deskbench.errors import InvalidRequest
from deskbench.wire import clean_text

MAX_STORED_OUTPUT = 16_000
_MAX_REMEMBERED_OUTPUT = 2_000
_CUT = "\n[cut]\n"


@dataclass(frozen=True)
class Sampling:
    """None leaves a setting to the provider."""

    temperature: float | None = None
    top_p: float | None = None
    max_tokens: int | None = 2048

    def __post_init__(self) -> None:
        if self.temperature is not None and not 0 <= self.temperature < math.inf:
            raise InvalidRequest("The temperature must be 0 or more.", "temperature")
        if self.top_p is not None and not 0 <= self.top_p <= 1:
            raise InvalidRequest("top_p must be from 0 to 1.", "top_p")
        if self.max_tokens is not None and self.max_tokens < 1:
            raise InvalidRequest("max_tokens must be 1 or more.", "max_tokens")

    def as_json(self) -> Json:
        return {name: value for name, value in asdict(self).items() if value is not None}


class ModelAgent(Agent):
    """`timeout` is the seconds allowed for one call, and `backoff` the pause before the first of `retries`."""

    def __init__(
        self,
        model: str,
        endpoint: Endpoint | None = None,
        sampling: Sampling | None = None,
        *,
        timeout: float = 120.0,
        retries: int = 4,
        backoff: float = 0.5,
    ) -> None:
        if not 0 < timeout < math.inf:
            raise InvalidRequest("The timeout must be a number of seconds above 0.", "timeout")
        self.name = model
        self.endpoint = endpoint or Endpoint.from_environment()
        self.sampling = sampling or Sampling()
        self._chat = Chat(self.endpoint, {"model": model, **self.sampling.as_json()}, timeout, retries, backoff)

    def begin(self, desk: Desk[Any], seed: int = 0) -> Player:
        return _ModelPlayer(desk, self._chat, self.endpoint)

    async def aclose(self) -> None:
        await self._chat.aclose()


class _ModelPlayer(Player):
    def __init__(self, desk: Desk[Any], chat: Chat, endpoint: Endpoint) -> None:
        self._desk = desk
        self._chat = chat
        self._endpoint = endpoint
        self._messages: list[Json] = []

    async def act(self, observation: Json) -> Move:
        messages = self._prompt(observation)
        completion, seconds = await self._chat.complete(messages)
        action = extract_action(self._desk, completion.text, completion.tool_calls)
        usage = {
            "output": _shorten(clean_text(self._endpoint.redact(_output(completion))), MAX_STORED_OUTPUT),
            "prompt_tokens": completion.prompt_tokens,
            "completion_tokens": completion.completion_tokens,
            "latency_ms": round(seconds * 1000),
        }
        self._messages = [*messages, _own_turn(action, usage)]
        return Move(action, usage)

    def recall(self, observation: Json, action: Json, usage: Json | None = None) -> None:
        self._messages = [*self._prompt(observation), _own_turn(action, usage)]

    def _prompt(self, observation: Json) -> list[Json]:
        return _prompt(self._desk, self._messages, observation)


def chat_messages(desk: Desk[Any], turns: Iterable[tuple[Json, Json, Json | None]]) -> list[Json]:
    """The chat of an episode's turns: each an observation, the action that answered it, and its usage or None."""
    messages: list[Json] = []
    for observation, action, usage in turns:
        messages = [*_prompt(desk, messages, observation), _own_turn(action, usage)]
    return messages


def _prompt(desk: Desk[Any], earlier: list[Json], observation: Json) -> list[Json]:
    earlier = earlier or [{"role": "system", "content": observation["instructions"]}]
    return [*earlier, {"role": "user", "content": desk.describe_observation(observation)}]


def _output(completion: Completion) -> str:
    calls = [json.dumps(call, ensure_ascii=False) for call in completion.tool_calls]
    return "\n".join(filter(None, [completion.text, *calls]))


def _own_turn(action: Json, usage: Json | None) -> Json:
    """Made only of what is stored, so that a resumed episode has the same prompt. Providers refuse an empty turn."""
    said = without_thoughts(usage.get("output", "")) if usage else json.dumps(action, ensure_ascii=False)
    return {"role": "assistant", "content": _shorten(said, _MAX_REMEMBERED_OUTPUT) or "(no reply)"}


def _shorten(text: str, limit: int) -> str:
    """Keeps both ends, since the answer may be at either."""
    half = (limit - len(_CUT)) // 2
    return text if len(text) <= limit else text[:half] + _CUT + text[-half:]
