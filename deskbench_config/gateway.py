"""The ASGI application. Sockets and the protocol's views run on the event loop; all else is Django's, in threads.

Django's own ASGI handler crosses to a thread several times a request, which costs more than a whole step.
"""

import asyncio
import logging
from collections.abc import Mapping
from io import BytesIO
from typing import Any

from a2wsgi import WSGIMiddleware
from django.conf import settings
from django.core.handlers.asgi import ASGIRequest
from django.core.handlers.wsgi import WSGIHandler
from django.http import HttpResponse
from django.urls import get_resolver

from deskbench.errors import DeskbenchError, Overloaded, TooLarge
from deskbench.wire import MAX_BATCH_BYTES, MAX_BODY_BYTES
from deskbench_config.lifespan import serve_lifespan
from episodes.api.errors import plain_error_response
from episodes.protocol.bases import all_bases
from episodes.protocol.urls import VIEWS
from episodes.protocol.websocket import Receive, Send, Socket

Scope = Mapping[str, Any]
logger = logging.getLogger(__name__)

_PAGE_THREADS = 8
# A client that is still sending when the connection closes never sees its 413.
_MOST_DISCARDED_BYTES = 4 * MAX_BATCH_BYTES


class TooSlow(DeskbenchError):
    status = 408


class Gateway:
    def __init__(self) -> None:
        bases = all_bases().items()
        self._views = {f"{path}/{route}": (view, base) for path, base in bases for route, view in VIEWS.items()}
        self._sockets = {f"{path}/ws": base for path, base in bases}
        self._django: Any = WSGIMiddleware(WSGIHandler(), workers=_PAGE_THREADS)  # type: ignore[arg-type]
        self._requests = 0
        get_resolver().check()  # Imports every view now, and not during a request.

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http":
            await self._http(scope, receive, send)
        elif scope["type"] == "websocket":
            if base := self._sockets.get(scope["path"]):
                await Socket(scope, base).serve(receive, send)
            else:
                await send({"type": "websocket.close"})
        elif scope["type"] == "lifespan":
            await serve_lifespan(receive, send)

    async def _http(self, scope: Scope, receive: Receive, send: Send) -> None:
        self._requests += 1
        try:
            if self._requests > settings.DESKBENCH_MAX_REQUESTS:
                raise Overloaded("Too many requests are in progress. Try again shortly.")
            body = await _read_body(receive, MAX_BATCH_BYTES if scope["path"].endswith("/batch") else MAX_BODY_BYTES)
            if body is None:
                return
            if scope["path"] in self._views:
                await _send(await self._call_view(scope, body), send)
            else:
                await self._call_django(scope, body, send)
        except DeskbenchError as error:
            await _send(plain_error_response(error), send)
        finally:
            self._requests -= 1

    async def _call_view(self, scope: Scope, body: bytes) -> HttpResponse:
        view, base = self._views[scope["path"]]
        request = ASGIRequest(scope, BytesIO())
        request._body = body
        try:
            response = await view(request, base=base)
        except Exception:
            logger.exception("A request failed", extra={"path": scope["path"]})
            raise DeskbenchError("The server failed on this request.") from None
        return response.render()

    async def _call_django(self, scope: Scope, body: bytes, send: Send) -> None:
        async def receive() -> Mapping[str, Any]:
            return {"type": "http.request", "body": body, "more_body": False}

        # WSGI has no chunked bodies.
        headers = [pair for pair in scope["headers"] if pair[0] not in (b"content-length", b"transfer-encoding")]
        await self._django({**scope, "headers": [*headers, (b"content-length", b"%d" % len(body))]}, receive, send)


async def _read_body(receive: Receive, limit: int) -> bytes | None:
    """None if the client has gone. One that stalls loses its place among the requests in progress."""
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
            size += len(event.get("body", b""))
            if size <= limit:
                chunks.append(event.get("body", b""))
            more = event.get("more_body", False)
    except asyncio.CancelledError:
        if loop.time() < deadline - 0.01:
            raise
        raise TooSlow(f"A request's body must arrive within {settings.DESKBENCH_BODY_SECONDS} s.") from None
    finally:
        timer.cancel()
    if size > limit:
        raise TooLarge(f"A body is at most {limit // MAX_BODY_BYTES} MB here.")
    return b"".join(chunks)


async def _send(response: HttpResponse, send: Send) -> None:
    content = response.content
    headers = [(name.encode(), value.encode("latin-1")) for name, value in response.items()]
    headers += [(b"content-length", b"%d" % len(content)), (b"x-content-type-options", b"nosniff")]
    await send({"type": "http.response.start", "status": response.status_code, "headers": headers})
    await send({"type": "http.response.body", "body": content})
