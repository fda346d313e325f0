"""One request and its answer.

The remote protocol is written once, as generators that yield a `Request` or a pause in seconds and do no I/O. A link,
sync or async, runs them.
"""

from collections.abc import Generator, Iterator
from typing import Any, Generic, NamedTuple, TypeVar

import orjson

from deskbench.desk import Json

T = TypeVar("T")


class Request(NamedTuple):
    route: str
    """`reset`, `step`, `batch` or `state`."""
    data: Json


class ServerReply(NamedTuple):
    status: int | None
    """None when nothing came back; `body` then says why."""
    body: Any
    retry_after: float | None = None


Answer = ServerReply  # The released name.

Flow = Generator[Request | float, Any, T]


class RunningFlow(Generic[T]):
    """Iterates over what a flow needs. Set `reply` after each request; `result` is set when the flow ends."""

    result: T

    def __init__(self, flow: Flow[T]) -> None:
        self._flow = flow
        self.reply: ServerReply | None = None

    def __iter__(self) -> Iterator[Request | float]:
        try:
            while True:
                yield self._flow.send(self.reply)
        except StopIteration as end:
            self.result = end.value


def read_body(content: bytes | str) -> Any:
    try:
        return orjson.loads(content)
    except orjson.JSONDecodeError:
        return None


def read_frame(frame: bytes | str) -> ServerReply:
    """A WebSocket reply as its HTTP twin."""
    reply = read_body(frame)
    data = reply.get("data") if isinstance(reply, dict) else None
    if isinstance(data, dict) and reply.get("type") == "error":
        return ServerReply(data.get("status", 500), {"detail": data.get("message")})
    return ServerReply(200, data)


def no_answer(error: Exception) -> ServerReply:
    return ServerReply(None, str(error) or type(error).__name__)
