"""Django's WSGI handler in a few threads. Each makes a page or a piece of a download, and waits for no client."""

import asyncio
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from io import BytesIO
from typing import Any, NamedTuple, TypeVar

from a2wsgi.wsgi import build_environ
from django.conf import settings
from django.core.handlers.wsgi import WSGIHandler
from django.db import close_old_connections
from django.http import FileResponse

from deskbench.errors import Overloaded, Unavailable
from deskbench_config.bodies import PIECE_BYTES, ReplyAbandoned, Share, send_body, send_head
from episodes.play.database import PATIENCE_SECONDS, query, unavailable
from episodes.play.health import read_database
from episodes.protocol.websocket import Receive, Send
from workers.outages import DATABASE_AWAY

T = TypeVar("T")

_THREADS = 8
_SLOW_SECONDS = 5


class _Page(NamedTuple):
    status: int
    headers: list[tuple[str, str]]
    content: bytes
    stream: Any = None
    """A response whose content is still to be made. Whoever takes it must close it."""


class PageThreads:
    def __init__(self) -> None:
        self._handler = WSGIHandler()
        self._threads = ThreadPoolExecutor(_THREADS, thread_name_prefix="page")
        self._downloads = 0

    async def serve(self, scope: Mapping[str, Any], body: bytes, share: Share, receive: Receive, send: Send) -> None:
        environ: Any = build_environ(scope, BytesIO(body))  # type: ignore[arg-type]
        # WSGI has no chunked bodies.
        environ["CONTENT_LENGTH"] = str(len(body))
        environ.pop("HTTP_TRANSFER_ENCODING", None)
        page = await self._in_thread(self._make_page, environ)
        if page.stream is None:
            share.resize(len(page.content))
            await send_head(send, page.status, page.headers)
            await send_body(send, page.content)
            return
        is_download = not isinstance(page.stream, FileResponse)  # The pages need their static files.
        self._downloads += is_download
        try:
            if is_download and self._downloads > settings.DESKBENCH_MAX_DOWNLOADS:
                raise Overloaded("Too many downloads are in progress. Try again shortly.")
            await self._stream(page, receive, send)
        finally:
            self._downloads -= is_download
            self._threads.submit(page.stream.close)

    def _make_page(self, environ: Any) -> _Page:
        headers: list[tuple[str, str]] = []
        response: Any = self._handler(environ, lambda status, pairs: headers.extend(pairs))  # type: ignore[arg-type]
        if response.streaming:
            return _Page(response.status_code, headers, b"", response)
        response.close()
        return _Page(response.status_code, headers, response.content)

    async def _stream(self, page: _Page, receive: Receive, send: Send) -> None:
        chunks = iter(page.stream)
        piece = await self._in_thread(_next_piece, chunks)
        await send_head(send, page.status, page.headers)
        client_left = asyncio.ensure_future(receive())
        try:
            while piece and not client_left.done():
                await send_body(send, piece, more=True)
                piece = await self._in_thread(_next_piece, chunks)
            if not piece:
                await send_body(send, b"")
        except Unavailable:
            raise ReplyAbandoned from None
        finally:
            client_left.cancel()

    async def _in_thread(self, function: Callable[[Any], T], argument: Any) -> T:
        """A frozen database raises nothing. So work may take long, but only while the database still answers."""
        work = asyncio.get_running_loop().run_in_executor(self._threads, copy_context().run, function, argument)
        try:
            while not (await asyncio.wait([work], timeout=_SLOW_SECONDS))[0]:
                try:
                    await asyncio.wait_for(query(read_database), PATIENCE_SECONDS - _SLOW_SECONDS)
                except (asyncio.TimeoutError, Unavailable):
                    if not work.done():
                        raise unavailable() from None
            return work.result()
        finally:
            work.cancel()


def _next_piece(chunks: Iterator[bytes]) -> bytes:
    """Empty at the end."""
    close_old_connections()  # This may be another thread than the request began in.
    piece = bytearray()
    try:
        while len(piece) < PIECE_BYTES and (chunk := next(chunks, None)) is not None:
            piece += chunk
    except DATABASE_AWAY:
        raise unavailable() from None
    return bytes(piece)
