"""Calls to one model, with retries."""

import asyncio
import math
import time
from itertools import count
from typing import TYPE_CHECKING, NamedTuple

from deskbench.agents.base import ContentFiltered, FatalAgentError, ProviderFailed, ProviderTimedOut
from deskbench.agents.completion import Completion, read_completion
from deskbench.agents.dialect import Dialect, Request
from deskbench.agents.endpoint import Endpoint, Failure
from deskbench.agents.tokens import Tokens
from deskbench.client.backoff import pause_after
from deskbench.desk import Json

if TYPE_CHECKING:
    from openai import AsyncOpenAI

_LONGEST_PAUSE = 8.0
_RATE_WINDOW = 65.0  # Most providers count requests by the minute.
_LONGEST_THROTTLE = 900.0


class Reply(NamedTuple):
    completion: Completion
    seconds: float
    """What the successful call took."""
    tokens: Tokens
    """Those of filtered replies before it included."""
    limit: int | None
    changes: Json
    """See `Request.changes`."""


class Chat:
    def __init__(self, endpoint: Endpoint, settings: Json, timeout: float, retries: int, backoff: float) -> None:
        self._endpoint = endpoint
        self._dialect = Dialect(settings)
        self._timeout = timeout
        self._retries = retries
        self._backoff = backoff
        self._client: AsyncOpenAI | None = None
        self._loop: asyncio.AbstractEventLoop | None = None
        self._answered_at = -math.inf

    async def complete(self, messages: list[Json]) -> tuple[Completion, float]:
        """The completion, and the seconds that the successful call took."""
        return (await self.ask(messages))[:2]

    async def ask(self, messages: list[Json], tools: list[Json] | None = None) -> Reply:
        client, request = self._connect(), Request(self._dialect, messages, tools or [])
        began, failures, paid = time.monotonic(), 0, Tokens()
        for tries in count(1):
            sent = time.monotonic()
            outcome = await self._call(client, request.body())
            if isinstance(outcome, Completion):
                self._answered_at, paid = time.monotonic(), paid.plus(outcome.tokens)
                request.accepted()
                if not outcome.is_filtered:
                    return Reply(outcome, self._answered_at - sent, paid, request.limit, request.changes())
                outcome = Failure("The provider's content filter stopped the reply.", retryable=True, filtered=True)
            self._stop_if_hopeless(outcome, bool(tools))
            if request.adapt(outcome):
                continue
            failures += not self._is_throttled(outcome, began)
            if not outcome.retryable or failures > self._retries:
                break
            await asyncio.sleep(pause_after(tries, self._backoff, _LONGEST_PAUSE, outcome.retry_after))
        assert isinstance(outcome, Failure)
        error = ProviderTimedOut if outcome.timed_out else ContentFiltered if outcome.filtered else ProviderFailed
        raise error(f"{outcome.message} ({tries} {'try' if tries == 1 else 'tries'})", tokens=paid)

    def _stop_if_hopeless(self, failure: Failure, with_tools: bool) -> None:
        model = self._dialect.settings["model"]
        if with_tools and "tools" in failure.named_fields:
            raise FatalAgentError(f"{model}: The endpoint has no native tools: use --tools text. {failure.message}")
        if failure.fatal:
            raise FatalAgentError(f"{model}: {failure.message}")

    def _is_throttled(self, failure: Failure, began: float) -> bool:
        """While other calls get through, a 429 only means that this one must wait its turn."""
        now = time.monotonic()
        serving = now - self._answered_at < _RATE_WINDOW
        return failure.status == 429 and serving and not failure.out_of_credit and now - began < _LONGEST_THROTTLE

    async def _call(self, client: "AsyncOpenAI", body: Json) -> Completion | Failure:
        from openai import OpenAIError

        try:
            # `chat.completions.create` would spend more CPU on walking every message than on the call itself.
            raw = await asyncio.wait_for(client.post("/chat/completions", body=body, cast_to=bytes), self._timeout)
        except (OpenAIError, asyncio.TimeoutError, OSError) as error:
            failure = self._endpoint.classify(error)
            written = failure.complaint and failure.complaint.failed_generation
            return Completion(self._endpoint.redact_reply(written), [], 0, 0, "tool_use_failed") if written else failure
        text = self._endpoint.redact_reply(raw.decode(errors="replace"))
        if completion := read_completion(text.encode()):
            return completion
        excerpt = self._endpoint.excerpt(text)
        return Failure(f"{self._endpoint.public_url} answered with no chat completion: {excerpt}", retryable=True)

    def _connect(self) -> "AsyncOpenAI":
        loop = asyncio.get_running_loop()
        if self._client is None or self._loop is not loop:  # Connections belong to the loop that opened them.
            self._client, self._loop = self._endpoint.async_client(self._timeout), loop
        return self._client

    async def aclose(self) -> None:
        client, self._client = self._client, None
        if client is not None and self._loop is asyncio.get_running_loop():
            await client.close()
