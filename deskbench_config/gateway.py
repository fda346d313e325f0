"""The ASGI application. Sockets and the protocol's views run on the event loop; all else is Django's, in threads.

Django's own ASGI handler crosses to a thread several times a request, which costs more than a whole step.
"""

import logging
from collections.abc import Mapping
from contextlib import suppress
from io import BytesIO
from typing import Any

from django.conf import settings
from django.core.handlers.asgi import ASGIRequest
from django.http import HttpResponse
from django.urls import get_resolver

from deskbench.errors import DeskbenchError, Overloaded
from deskbench.wire import MAX_BATCH_BYTES, MAX_BODY_BYTES
from deskbench_config import bodies
from deskbench_config.bodies import Budget, ReplyAbandoned, Share, read_body, send_body, send_head
from deskbench_config.lifespan import serve_lifespan
from deskbench_config.page_threads import PageThreads
from episodes.api.errors import plain_error_response
from episodes.keys import identify
from episodes.protocol.bases import all_bases
from episodes.protocol.urls import VIEWS
from episodes.protocol.websocket import Receive, Send, Socket

Scope = Mapping[str, Any]
logger = logging.getLogger(__name__)
TooSlow = bodies.TooSlow  # Its released place.


class Gateway:
    def __init__(self) -> None:
        bases = all_bases().items()
        self._views = {f"{path}/{route}": (view, base) for path, base in bases for route, view in VIEWS.items()}
        self._sockets = {f"{path}/ws": base for path, base in bases}
        self._batch_paths = {f"{path}/batch" for path, _ in bases}
        self._pages = PageThreads()
        self._requests = 0
        # Apart, so that where batches need a key, nobody without one can use up their memory.
        self._batch_budget, self._other_budget = Budget(), Budget()
        get_resolver().check()  # Imports every view now, and not during a request.

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http":
            with suppress(ReplyAbandoned):  # The server closes a connection whose reply is left unfinished.
                await self._http(scope, receive, send)
        elif scope["type"] == "websocket":
            if base := self._sockets.get(scope["path"]):
                await Socket(scope, base).serve(receive, send)
            else:
                await send({"type": "websocket.close"})
        elif scope["type"] == "lifespan":
            await serve_lifespan(receive, send)

    async def _http(self, scope: Scope, receive: Receive, send: Send) -> None:
        is_batch = scope["path"] in self._batch_paths
        share = Share(self._batch_budget if is_batch else self._other_budget)
        self._requests += 1
        try:
            if self._requests > settings.DESKBENCH_MAX_REQUESTS:
                raise Overloaded("Too many requests are in progress. Try again shortly.")
            if is_batch:
                body = await read_body(receive, MAX_BATCH_BYTES, share, await self._refusal_of_batch(scope))
            else:
                body = await read_body(receive, MAX_BODY_BYTES, share)
            if body is None:
                return
            if scope["path"] not in self._views:
                await self._pages.serve(scope, body, share, receive, send)
                return
            status, headers, content = _parts(await self._call_view(scope, body))
            del body
            share.resize(len(content))
            await send_head(send, status, headers)
            await send_body(send, content)
        except DeskbenchError as error:
            status, headers, content = _parts(plain_error_response(error))
            await send_head(send, status, headers)
            await send_body(send, content)
        finally:
            self._requests -= 1
            share.resize(0)

    async def _refusal_of_batch(self, scope: Scope) -> DeskbenchError | None:
        """Known before the body is read. Even a small batch needs room, since its reply may be large."""
        if scope["method"] != "POST":
            return None
        try:
            await identify(dict(scope["headers"]).get(b"authorization", b"").decode("latin-1"), "")
        except DeskbenchError as error:
            return error
        return self._batch_budget.refusal()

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


def _parts(response: HttpResponse) -> tuple[int, list[tuple[str, str]], bytes]:
    content = response.content
    headers = [*response.items(), ("content-length", str(len(content))), ("x-content-type-options", "nosniff")]
    return response.status_code, headers, content
