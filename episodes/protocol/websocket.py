"""OpenEnv's WebSocket, as a plain ASGI handler: one reply for each request, in order, and nothing unasked."""

import logging
from collections.abc import Awaitable, Callable, Mapping
from typing import Any

import orjson
from django.conf import settings

from deskbench import wire
from deskbench.desk import Json
from deskbench.errors import Conflict, DeskbenchError, InvalidRequest, Overloaded, TooLarge, quoted
from deskbench.options import Base, read_options
from episodes.keys import identify
from episodes.play.calls import Caller, StepCall, read_batch, read_step_number
from episodes.play.meters import meters
from episodes.play.service import play
from episodes.protocol.origin import is_foreign

Receive = Callable[[], Awaitable[Mapping[str, Any]]]
Send = Callable[[Mapping[str, Any]], Awaitable[None]]

logger = logging.getLogger(__name__)
_CLOSE_CODES = {"SESSION_ERROR": 1008, "CAPACITY_REACHED": 1013}


class UnknownType(InvalidRequest):
    code = "UNKNOWN_TYPE"


class Socket:
    open_count = 0

    def __init__(self, scope: Mapping[str, Any], base: Base) -> None:
        headers = {name: value.decode("latin-1") for name, value in scope["headers"]}
        self._base = base
        self._authorization = headers.get(b"authorization", "")
        self._address = (scope.get("client") or ("",))[0]
        self._from_another_site = is_foreign(headers.get(b"origin"), headers.get(b"host", ""))
        self._episode_id: str | None = None
        self._caller: Caller | None = None

    async def serve(self, receive: Receive, send: Send) -> None:
        await receive()
        if self._from_another_site:
            await send({"type": "websocket.close"})
            return
        await send({"type": "websocket.accept"})
        admitted = Socket.open_count < settings.DESKBENCH_MAX_SOCKETS
        Socket.open_count += admitted
        meters().sockets.set(Socket.open_count)
        try:
            await self._converse(receive, send, admitted)
        except OSError:
            pass  # The client left before its reply. The step is stored, and `resume` finds it.
        finally:
            Socket.open_count -= admitted
            meters().sockets.set(Socket.open_count)

    async def _converse(self, receive: Receive, send: Send, admitted: bool) -> None:
        while (event := await receive())["type"] == "websocket.receive":
            close_code = None
            try:
                if not admitted:
                    raise Overloaded(f"This server holds at most {settings.DESKBENCH_MAX_SOCKETS} sockets.")
                reply = await self._answer(event.get("text") or event.get("bytes") or "")
            except DeskbenchError as error:
                reply, close_code = {"type": "error", "data": error.as_json()}, _CLOSE_CODES.get(error.code)
            except Exception:
                logger.exception("A socket's request failed")
                reply = {"type": "error", "data": DeskbenchError("The server failed on this request.").as_json()}
            if reply is not None:
                await send({"type": "websocket.send", "text": orjson.dumps(reply).decode()})
            if reply is None or close_code:
                await send({"type": "websocket.close", "code": close_code or 1000})
                return
            del event, reply  # An idle socket keeps neither.

    async def _answer(self, frame: str | bytes) -> Json | None:
        if self._caller is None or self._authorization:  # A key may have been revoked since the last frame.
            self._caller = await identify(self._authorization, self._address)
        caller = self._caller
        kind, data = _read_frame(frame)
        if kind == "step":
            return _observation(await play.step(caller, self._step_call(data)))
        if kind == "reset":
            reply = await play.reset(caller, self._base, read_options({} if data is None else data))
            self._episode_id = reply["episode_id"]
            return _observation(reply)
        if kind == "batch":
            return {"type": "batch", "data": {"results": await play.batch(caller, self._base, read_batch(data))}}
        if kind == "state":
            return {"type": "state", "data": await play.state(caller, self._current_episode())}
        if kind == "close":
            return None
        raise UnknownType(f"Unknown type {quoted(kind)}. Valid: reset, step, state, batch, close.")

    def _step_call(self, data: Any) -> StepCall:
        if not isinstance(data, dict):
            raise InvalidRequest("A step's `data` must be a JSON object: the action's fields.")
        number, metadata = read_step_number(data), data.get("metadata")
        if number is None and isinstance(metadata, dict):
            number = read_step_number(metadata)
        return StepCall(self._current_episode(), data, number)

    def _current_episode(self) -> str:
        if self._episode_id is None:
            raise Conflict("This socket has no episode yet. Send a reset first.")
        return self._episode_id


def _read_frame(frame: str | bytes) -> tuple[Any, Any]:
    data = frame.encode() if isinstance(frame, str) else frame
    if len(data) > wire.MAX_BATCH_BYTES:
        raise TooLarge("A message is at most 1 MB, and a batch 8 MB.")
    message = wire.loads(data)
    if not isinstance(message, dict):
        raise InvalidRequest('A message is {"type": ..., "data": ...}.')
    if len(data) > wire.MAX_BODY_BYTES and message.get("type") != "batch":
        raise TooLarge("A message is at most 1 MB, and a batch 8 MB.")
    return message.get("type"), message.get("data")


def _observation(reply: Json) -> Json:
    observation = reply["observation"]
    data = {"observation": observation, "reward": reply["reward"], "done": reply["done"]}
    data["metadata"] = observation["metadata"]
    return {"type": "observation", "data": data}
