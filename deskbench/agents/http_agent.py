"""The user's own agent, behind an HTTP endpoint."""

import asyncio
import time
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any
from uuid import uuid4

from deskbench.agents.base import Agent, AgentCrashed, FatalAgentError, Move, Player, ProviderFailed
from deskbench.agents.custom import read_move
from deskbench.agents.endpoint import Endpoint
from deskbench.agents.history import History
from deskbench.agents.model import DEFAULT_TIMEOUT
from deskbench.agents.setup import Setup
from deskbench.client.backoff import pause_after, read_retry_after
from deskbench.client.urls import is_http_url
from deskbench.desk import Desk, Json
from deskbench.errors import InvalidRequest
from deskbench.wire import MAX_BODY_BYTES, loads

if TYPE_CHECKING:
    import httpx

_TRIES = 5
_BUSY = (408, 429, 502, 503, 504)
_WRONG_ADDRESS = (401, 403, 404, 405)


class HttpAgent(Agent):
    """Posts each turn to `url`. Every request holds the whole episode, so the server need remember nothing."""

    def __init__(
        self, url: str, headers: Mapping[str, str] | None = None, timeout: float = DEFAULT_TIMEOUT, backoff: float = 0.5
    ) -> None:
        if not is_http_url(url):
            raise InvalidRequest("An HTTP agent is a URL such as http://localhost:9000/act.", "agent")
        if not timeout > 0:
            raise InvalidRequest("The timeout must be a number of seconds above 0.", "timeout")
        self._endpoint = Endpoint(url, headers=headers or {})
        self.name = self._endpoint.public_url
        self._timeout, self._backoff = timeout, backoff
        self._client: httpx.AsyncClient | None = None

    def begin(self, desk: Desk[Any], seed: int = 0) -> Player:
        return _HttpPlayer(self, desk)

    async def post(self, request: Json) -> Any:
        """The answer's JSON, or its text if it is not sent as JSON."""
        import httpx

        for tries in range(1, _TRIES + 1):
            retry_after = None
            try:
                response, text = await asyncio.wait_for(self._send(request), self._timeout)
            except asyncio.TimeoutError:
                raise AgentCrashed(f"{self.name} gave no action within {self._timeout:g} seconds.") from None
            except httpx.HTTPError as error:
                problem = f"The connection to {self.name} failed: {self._endpoint.excerpt(str(error) or repr(error))}"
            else:
                if response.is_success:
                    return self._parse(text) if "json" in response.headers.get("content-type", "") else text
                problem = f"{self.name} answered HTTP {response.status_code}: {self._endpoint.excerpt(text)}"
                if response.status_code in _WRONG_ADDRESS or 300 <= response.status_code < 400:
                    raise FatalAgentError(f"The agent's URL or --header is wrong. {problem}")
                if response.status_code not in _BUSY:
                    raise AgentCrashed(problem)
                retry_after = read_retry_after(response.headers)
            if tries < _TRIES:
                await asyncio.sleep(pause_after(tries, self._backoff, 8.0, retry_after))
        raise ProviderFailed(f"{problem} ({_TRIES} tries)")

    async def _send(self, request: Json) -> tuple["httpx.Response", str]:
        import httpx

        if self._client is None:
            limits = httpx.Limits(max_connections=None)
            self._client = httpx.AsyncClient(headers=dict(self._endpoint.headers), timeout=None, limits=limits)
        body = bytearray()
        async with self._client.stream("POST", self._endpoint.base_url, json=request) as response:
            async for chunk in response.aiter_bytes():
                body += chunk
                if len(body) > MAX_BODY_BYTES:
                    raise AgentCrashed(f"{self.name} answered with more than {MAX_BODY_BYTES:,} bytes.")
        return response, self._endpoint.redact_reply(body.decode(errors="replace"))

    def _parse(self, text: str) -> Any:
        try:
            return loads(text)
        except InvalidRequest as error:
            raise AgentCrashed(f"{self.name} answered {self._endpoint.excerpt(text)}. {error}") from None

    def redact(self, text: str) -> str:
        return self._endpoint.redact(text)

    async def aclose(self) -> None:
        client, self._client = self._client, None
        if client is not None:
            await client.aclose()


class _HttpPlayer(Player):
    def __init__(self, agent: HttpAgent, desk: Desk[Any]) -> None:
        self._agent, self._desk = agent, desk
        self._id = uuid4().hex
        self._history = History(desk, Setup(tools="text"))
        self._actions: list[Json] = []

    async def act(self, observation: Json) -> Move:
        self._history.observe(observation)
        turn = {"conversation": self._id, "step": len(self._actions) + 1, "observation": observation}
        began = time.monotonic()
        answer = await self._agent.post(turn | {"actions": self._actions, "messages": self._history.messages})
        if isinstance(answer, dict) and "action" in answer and "action" not in self._desk.action_model.model_fields:
            answer = answer["action"], answer.get("usage")
        try:
            move = read_move(self._desk, self._agent.name, answer, time.monotonic() - began)
        except AgentCrashed as error:
            raise AgentCrashed(self._agent.redact(str(error))) from None
        self.recall(observation, move.action)
        return move

    def recall(self, observation: Json, action: Json, usage: Json | None = None) -> None:
        self._history.observe(observation)
        self._history.played(action, None)
        self._actions.append(action)
