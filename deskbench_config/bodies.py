"""Receiving requests and sending replies, within limits of size, time and total memory."""

import asyncio
from collections.abc import Iterable

from django.conf import settings

from deskbench.errors import DeskbenchError, Overloaded, TooLarge
from deskbench.wire import MAX_BATCH_BYTES, MAX_BODY_BYTES
from episodes.protocol.websocket import Receive, Send

SMALL_BYTES = 64 * 1024
"""A body up to this size is never refused for want of memory, so large ones cannot shut out ordinary play."""
PIECE_BYTES = 256 * 1024
# A client that is still sending when the connection closes never sees its refusal.
_MOST_DISCARDED_BYTES = 4 * MAX_BATCH_BYTES


class TooSlow(DeskbenchError):
    status = 408


class ReplyAbandoned(Exception):
    """A reply that has begun cannot be finished. The connection is cut, so the client knows that it is not whole."""


class Budget:
    """The memory that one kind of request may hold in this process. Used on the event loop alone."""

    def __init__(self) -> None:
        self.used = 0

    def refusal(self) -> Overloaded | None:
        if self.used <= settings.DESKBENCH_MAX_BUFFERED_MB * MAX_BODY_BYTES:
            return None
        return Overloaded("Too many large requests are in progress. Try again shortly.")


class Share:
    """What one request holds of a budget."""

    __slots__ = ("budget", "size")

    def __init__(self, budget: Budget) -> None:
        self.budget, self.size = budget, 0

    def resize(self, size: int) -> None:
        self.budget.used += _counted(size) - _counted(self.size)
        self.size = size

    def refusal(self) -> Overloaded | None:
        return self.budget.refusal() if _counted(self.size) else None


def _counted(size: int) -> int:
    return size if size > SMALL_BYTES else 0


async def read_body(receive: Receive, limit: int, share: Share, refusal: DeskbenchError | None = None) -> bytes | None:
    """None if the client has gone. Once there is a `refusal`, the rest is read and dropped, and then it is raised."""
    chunks, size, more = [], 0, True
    task, loop = asyncio.current_task(), asyncio.get_running_loop()
    assert task is not None
    # `wait_for` would cost a second task for every request.
    deadline = loop.time() + settings.DESKBENCH_BODY_SECONDS
    timer = loop.call_at(deadline, task.cancel)
    try:
        while more and size <= _MOST_DISCARDED_BYTES:
            event = await receive()
            if event["type"] != "http.request":
                return None
            chunks.append(event.get("body", b""))
            size, more = size + len(chunks[-1]), event.get("more_body", False)
            if refusal is None and size > SMALL_BYTES:
                share.resize(size)
                refusal = share.refusal()
            if size > limit and (refusal is None or isinstance(refusal, Overloaded)):  # A retry would not help.
                refusal = TooLarge(f"A body is at most {limit // MAX_BODY_BYTES} MB here.")
            if refusal:
                chunks.clear()
                share.resize(0)
    except asyncio.CancelledError:
        if loop.time() < deadline - 0.01:
            raise
        raise TooSlow(f"A request's body must arrive within {settings.DESKBENCH_BODY_SECONDS} s.") from None
    finally:
        timer.cancel()
    if refusal:
        raise refusal
    return b"".join(chunks)


async def send_head(send: Send, status: int, headers: Iterable[tuple[str, str]]) -> None:
    encoded = [(name.lower().encode(), value.strip().encode("latin-1")) for name, value in headers]
    await send({"type": "http.response.start", "status": status, "headers": encoded})


async def send_body(send: Send, content: bytes, more: bool = False) -> None:
    """In pieces, because the server would buffer any amount for a client that reads nothing, and for ever."""
    if len(content) <= PIECE_BYTES and not more:
        await send({"type": "http.response.body", "body": content})
        return
    for start in range(0, len(content), PIECE_BYTES):
        piece = content[start : start + PIECE_BYTES]
        event = {"type": "http.response.body", "body": piece, "more_body": more or start + len(piece) < len(content)}
        try:
            await asyncio.wait_for(send(event), settings.DESKBENCH_BODY_SECONDS)
        except asyncio.TimeoutError:
            raise ReplyAbandoned from None
