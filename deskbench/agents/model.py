"""A language model as an agent."""

import json
import math
import re
from dataclasses import asdict, dataclass, replace
from typing import Any

from deskbench.agents.answer import Answer, read_answer
from deskbench.agents.base import Agent, Move, Player, ProviderFailed, ReplyCutOff
from deskbench.agents.chat import Chat, Reply
from deskbench.agents.endpoint import Endpoint
from deskbench.agents.extraction import extract_action
from deskbench.agents.history import MAX_STORED_OUTPUT, History, shorten
from deskbench.agents.history import chat_messages as chat_messages  # The released name.
from deskbench.agents.setup import Setup
from deskbench.agents.thoughts import without_thoughts
from deskbench.agents.tokens import Tokens
from deskbench.desk import Desk, Json
from deskbench.errors import InvalidRequest

DEFAULT_TIMEOUT = 300.0


@dataclass(frozen=True)
class Sampling:
    """None leaves a setting to the provider."""

    temperature: float | None = None
    top_p: float | None = None
    max_tokens: int | None = 16_384
    reasoning_effort: str | None = None

    def __post_init__(self) -> None:
        if self.temperature is not None and not 0 <= self.temperature < math.inf:
            raise InvalidRequest("The temperature must be 0 or more.", "temperature")
        if self.top_p is not None and not 0 <= self.top_p <= 1:
            raise InvalidRequest("top_p must be from 0 to 1.", "top_p")
        if self.max_tokens is not None and self.max_tokens < 1:
            raise InvalidRequest("max_tokens must be 1 or more.", "max_tokens")
        # Providers differ in the levels that they have.
        if self.reasoning_effort is not None and not re.fullmatch("[a-z_]{1,20}", self.reasoning_effort):
            raise InvalidRequest("The reasoning effort is one small word, such as low or high.", "reasoning_effort")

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
        timeout: float = DEFAULT_TIMEOUT,
        retries: int = 4,
        backoff: float = 0.5,
        setup: Setup | None = None,
    ) -> None:
        if not 0 < timeout < math.inf:
            raise InvalidRequest("The timeout must be a number of seconds above 0.", "timeout")
        self.name = model
        self.setup = setup or Setup()
        self.endpoint = replace(endpoint or Endpoint.from_environment(), other_secrets=tuple(self.setup.secrets()))
        self.sampling = sampling or Sampling()
        settings = {"model": model, **self.sampling.as_json(), **self.setup.extra_body}
        self._chat = Chat(self.endpoint, settings, timeout, retries, backoff)

    def begin(self, desk: Desk[Any], seed: int = 0) -> Player:
        return _ModelPlayer(desk, self._chat, History(desk, self.setup))

    async def aclose(self) -> None:
        await self._chat.aclose()


class _ModelPlayer(Player):
    def __init__(self, desk: Desk[Any], chat: Chat, history: History) -> None:
        self._desk = desk
        self._chat = chat
        self._history = history

    async def act(self, observation: Json) -> Move:
        history = self._history
        history.observe(observation)
        if history.toolbox and (call := history.next_call()):
            move = Move(history.toolbox.action(call), {**Tokens().as_json(), "same_reply": True})
        else:
            tools = history.toolbox.definitions if history.toolbox else None
            move = self._move(await self._chat.ask(history.messages, tools))
        history.played(*move)
        return move

    def recall(self, observation: Json, action: Json, usage: Json | None = None) -> None:
        self._history.observe(observation)
        self._history.played(action, usage)

    def _move(self, reply: Reply) -> Move:
        answer = read_answer(self._desk, reply.completion)
        if answer is None:
            raise _no_answer(reply)
        usage = _usage(reply, answer)
        if self._history.toolbox and answer.calls:
            usage["message"] = message = self._history.message_for(answer, reply.completion)
            return Move(self._history.toolbox.action(message["tool_calls"][0]["function"]), usage)
        return Move(extract_action(self._desk, answer.text, answer.calls), usage)


def _usage(reply: Reply, answer: Answer) -> Json:
    completion = reply.completion
    calls = [json.dumps(call, ensure_ascii=False) for call in completion.tool_calls]
    text = completion.text or answer.text
    if len(text) > MAX_STORED_OUTPUT and without_thoughts(shorten(text, MAX_STORED_OUTPUT)) != answer.text:
        text = answer.text  # Cutting out its middle would move the line between thought and answer.
    optional = {
        "reasoning": shorten(completion.reasoning, MAX_STORED_OUTPUT),
        "finish_reason": shorten(completion.finish_reason, MAX_STORED_OUTPUT),
    }
    return {
        "output": shorten("\n".join(filter(None, [text, *calls])), MAX_STORED_OUTPUT),
        **reply.tokens.as_json(),
        "latency_ms": round(reply.seconds * 1000),
        **{name: value for name, value in optional.items() if value},
        **reply.changes,
    }


def _no_answer(reply: Reply) -> ProviderFailed:
    if not reply.completion.is_cut_off:
        message = "The reply holds only thoughts, and no answer. Check the server's reasoning parser, and --max-tokens."
        return ProviderFailed(message, tokens=reply.tokens)
    limit = f"{reply.limit:,} tokens" if reply.limit else "the provider's limit"
    advice = "Raise --max-tokens, or lower --reasoning-effort."
    if "max_tokens" in reply.changes:
        advice = "The endpoint has no room for --max-tokens: give it a larger context, or lower --reasoning-effort."
    elif reply.limit and reply.tokens.known and reply.completion.completion_tokens < 0.9 * reply.limit:
        limit = f"{reply.completion.completion_tokens:,} tokens"
        advice = "That is short of --max-tokens, so the server's own limit or context window is too small."
    return ReplyCutOff(f"The reply was cut off at {limit}, before any action. {advice}", tokens=reply.tokens)
