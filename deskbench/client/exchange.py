"""One request and its answer.

The remote protocol is written once, as generators that yield a `Request` or a pause in seconds and do no I/O. A link,
sync or async, runs them.
"""

from collections.abc import Generator
from typing import Any, NamedTuple, TypeVar

import orjson

from deskbench.desk import Json

T = TypeVar("T")


class Request(NamedTuple):
    route: str
    """`reset`, `step`, `batch` or `state`."""
    data: Json


class Answer(NamedTuple):
    status: int | None
    """None when nothing came back; `body` then says why."""
    body: Any
    retry_after: float | None = None


Flow = Generator[Request | float, Any, T]


def read_body(content: bytes | str) -> Any:
    try:
        return orjson.loads(content)
    except orjson.JSONDecodeError:
        return None


def read_frame(frame: bytes | str) -> Answer:
    """A WebSocket reply as its HTTP twin."""
    reply = read_body(frame)
    data = reply.get("data") if isinstance(reply, dict) else None
    if isinstance(data, dict) and reply.get("type") == "error":
        return Answer(data.get("status", 500), {"detail": data.get("message")})
    return Answer(200, data)


def no_answer(error: Exception) -> Answer:
    return Answer(None, str(error) or type(error).__name__)
