"""Calls to one model, with retries."""

import asyncio
import math
import time
from itertools import count
from typing import TYPE_CHECKING

from deskbench.agents.base import FatalAgentError, ProviderFailed, ProviderTimedOut
from deskbench.agents.completion import Completion, read_completion
from deskbench.agents.endpoint import Endpoint, Failure
from deskbench.client.backoff import pause_after
from deskbench.desk import Json

if TYPE_CHECKING:
    from openai import AsyncOpenAI

_LONGEST_PAUSE = 8.0
_RATE_WINDOW = 65.0  # Most providers count requests by the minute.
_LONGEST_THROTTLE = 900.0


class Chat:
    def __init__(self, endpoint: Endpoint, settings: Json, timeout: float, retries: int, backoff: float) -> None:
        self._endpoint = endpoint
        self._settings = settings
        self._timeout = timeout
        self._retries = retries
        self._backoff = backoff
        self._client: AsyncOpenAI | None = None
        self._loop: asyncio.AbstractEventLoop | None = None
        self._answered_at = -math.inf

    async def complete(self, messages: list[Json]) -> tuple[Completion, float]:
        """The completion, and the seconds that the successful call took."""
        client, began, failures = self._connect(), time.monotonic(), 0
        for tries in count(1):
            sent, settings = time.monotonic(), self._settings
            outcome = await self._call(client, {**settings, "messages": messages})
            if isinstance(outcome, Completion):
                self._answered_at = time.monotonic()
                return outcome, self._answered_at - sent
            if outcome.status == 400 and "max_completion_tokens" in outcome.named_fields and "max_tokens" in settings:
                # OpenAI's reasoning models take the same limit under another name.
                self._settings = {**settings, "max_completion_tokens": settings["max_tokens"]}
                del self._settings["max_tokens"]
                continue
            if outcome.fatal:
                raise FatalAgentError(f"{settings['model']}: {outcome.message}")
            failures += not self._is_throttled(outcome, began)
            if not outcome.retryable or failures > self._retries:
                break
            await asyncio.sleep(pause_after(tries, self._backoff, _LONGEST_PAUSE, outcome.retry_after))
        assert isinstance(outcome, Failure)
        error = ProviderTimedOut if outcome.timed_out else ProviderFailed
        raise error(f"{outcome.message} ({tries} {'try' if tries == 1 else 'tries'})")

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
            return self._endpoint.classify(error)
        if completion := read_completion(raw):
            return completion
        excerpt = self._endpoint.excerpt(raw.decode(errors="replace"))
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
