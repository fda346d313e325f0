"""A WebSocket client that only sends ready frames and cuts out replies. A library's costs as much as the server."""

import asyncio
from collections.abc import Generator
from typing import Any

import orjson
from websockets.frames import Frame, Opcode

from deskbench.desk import Json

Conversation = Generator[bytes, bytes, None]
"""Yields a frame, and is sent the reply's text."""

_HANDSHAKE = (
    b"GET /ws HTTP/1.1\r\nHost: 127.0.0.1\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
    b"Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\nSec-WebSocket-Version: 13\r\n\r\n"
)
_WHOLE_TEXT, _PING = 0x81, 0x89


def frame(message: Json) -> bytes:
    return Frame(Opcode.TEXT, orjson.dumps(message)).serialize(mask=True)


class _RawSocket(asyncio.Protocol):
    def __init__(self, conversation: Conversation) -> None:
        self._conversation, self._unread, self._is_open = conversation, b"", False
        self.ended: asyncio.Future[None] = asyncio.get_running_loop().create_future()

    def connection_made(self, transport: Any) -> None:
        self._write = transport.write
        self._write(_HANDSHAKE)

    def connection_lost(self, exc: Exception | None) -> None:
        if not self.ended.done():
            self.ended.set_exception(exc or ConnectionError("The server closed the socket."))

    def data_received(self, data: bytes) -> None:
        try:
            self._unread = (self._read_frames if self._is_open else self._read_handshake)(self._unread + data)
        except StopIteration:
            self.ended.set_result(None)

    def _read_handshake(self, data: bytes) -> bytes:
        head, end, rest = data.partition(b"\r\n\r\n")
        if not end:
            return data
        if not head.startswith(b"HTTP/1.1 101"):
            raise ConnectionError(head)
        self._is_open = True
        self._write(next(self._conversation))
        return rest

    def _read_frames(self, data: bytes) -> bytes:
        while len(data) >= 2:
            start = 2 if data[1] < 126 else 4 if data[1] == 126 else 10
            end = start + (data[1] if start == 2 else int.from_bytes(data[2:start], "big"))
            if len(data) < end:
                break
            if data[0] == _WHOLE_TEXT:
                self._write(self._conversation.send(data[start:end]))
            elif data[0] == _PING:
                self._write(Frame(Opcode.PONG, data[start:end]).serialize(mask=True))
            else:
                raise ConnectionError(f"Unexpected frame: {data[:end]!r}")
            data = data[end:]
        return data


async def converse(port: int, conversation: Conversation) -> None:
    loop = asyncio.get_running_loop()
    transport, socket = await loop.create_connection(lambda: _RawSocket(conversation), "127.0.0.1", port)
    try:
        await socket.ended
    finally:
        transport.close()
