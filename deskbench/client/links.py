"""The I/O of a remote client, sync and async: HTTP, and a WebSocket for batches when the address asks for one."""

import asyncio
import time
from contextlib import ExitStack
from functools import cache
from typing import Any

import httpx
import orjson
from websockets.asyncio.client import ClientConnection as AsyncSocket
from websockets.asyncio.client import connect as connect_async
from websockets.exceptions import InvalidStatus, WebSocketException
from websockets.sync.client import ClientConnection as Socket
from websockets.sync.client import connect

from deskbench.client.address import Address
from deskbench.client.backoff import read_retry_after
from deskbench.client.exchange import Flow, Request, RunningFlow, ServerReply, T, no_answer, read_body, read_frame

_CONNECT_TIMEOUT = 5.0
_NETWORK_ERRORS = (httpx.RequestError, WebSocketException, OSError, asyncio.TimeoutError)

_ssl_context = cache(httpx.create_ssl_context)  # Slow to build, and trainers make clients by the hundred.


class _Link:
    def __init__(self, address: Address, timeout: float) -> None:
        self._address = address
        self._timeout = timeout

    def _http_settings(self) -> dict[str, Any]:
        return {
            "headers": {**self._address.headers, "Content-Type": "application/json"},
            "timeout": httpx.Timeout(self._timeout, connect=min(_CONNECT_TIMEOUT, self._timeout)),
            "verify": _ssl_context(),
        }

    def _socket_settings(self) -> dict[str, Any]:
        return {
            "uri": self._address.socket_url,
            "additional_headers": self._address.headers,
            "open_timeout": _CONNECT_TIMEOUT,
            "close_timeout": 1,
            "ping_interval": None,  # A trainer may hold the event loop for minutes between steps.
            "compression": None,
            "max_size": None,
        }

    def _http_request(self, request: Request) -> dict[str, Any]:
        url = f"{self._address.url}/{request.route}"
        if request.route == "state":
            return {"method": "GET", "url": url, "params": request.data}
        return {"method": "POST", "url": url, "content": orjson.dumps(request.data)}

    def _frame(self, request: Request) -> bytes | None:
        if self._address.socket_url and request.route == "batch":
            return orjson.dumps({"type": "batch", "data": request.data})
        return None


def _read_response(response: httpx.Response) -> ServerReply:
    retry_after = read_retry_after(response.headers) if response.is_error else None
    return ServerReply(response.status_code, read_body(response.content), retry_after)


def _read_error(error: Exception) -> ServerReply:
    if isinstance(error, InvalidStatus):
        return ServerReply(error.response.status_code, None)
    return no_answer(error)


class Link(_Link):
    _http: httpx.Client | None = None
    _socket: Socket | None = None

    def __init__(self, address: Address, timeout: float) -> None:
        super().__init__(address, timeout)
        self._open_socket = ExitStack()

    def run(self, flow: Flow[T]) -> T:
        for need in (running := RunningFlow(flow)):
            if isinstance(need, Request):
                running.reply = self._send(need)
            else:
                time.sleep(need)
        return running.result

    def _send(self, request: Request) -> ServerReply:
        try:
            if frame := self._frame(request):
                return self._send_frame(frame)
            self._http = self._http or httpx.Client(**self._http_settings())
            return _read_response(self._http.request(**self._http_request(request)))
        except _NETWORK_ERRORS as error:
            return _read_error(error)

    def _send_frame(self, frame: bytes) -> ServerReply:
        socket = self._socket or self._open_socket.enter_context(connect(**self._socket_settings()))
        self._socket = None
        try:
            socket.send(frame, text=True)
            answer = read_frame(socket.recv(self._timeout))
            # Replies pair with requests by position, so a socket is used again only after a whole, good exchange.
            self._socket = socket if answer.status == 200 else None
            return answer
        finally:
            if self._socket is None:
                self._open_socket.close()

    def close(self) -> None:
        http, self._http, self._socket = self._http, None, None
        self._open_socket.close()
        if http:
            http.close()


class AsyncLink(_Link):
    _http: httpx.AsyncClient | None = None
    _socket: AsyncSocket | None = None

    async def run(self, flow: Flow[T]) -> T:
        for need in (running := RunningFlow(flow)):
            if isinstance(need, Request):
                running.reply = await self._send(need)
            else:
                await asyncio.sleep(need)
        return running.result

    async def _send(self, request: Request) -> ServerReply:
        try:
            if frame := self._frame(request):
                return await self._send_frame(frame)
            self._http = self._http or httpx.AsyncClient(**self._http_settings())
            return _read_response(await self._http.request(**self._http_request(request)))
        except _NETWORK_ERRORS as error:
            return _read_error(error)

    async def _send_frame(self, frame: bytes) -> ServerReply:
        socket, self._socket = self._socket or await connect_async(**self._socket_settings()), None
        try:
            await socket.send(frame, text=True)
            answer = read_frame(await asyncio.wait_for(socket.recv(), self._timeout))
            self._socket = socket if answer.status == 200 else None
            return answer
        finally:
            if self._socket is not socket:
                socket.transport.abort()

    async def close(self) -> None:
        http, socket, self._http, self._socket = self._http, self._socket, None, None
        if socket:
            await socket.close()
        if http:
            await http.aclose()
