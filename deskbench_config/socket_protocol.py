"""Uvicorn's WebSocket, with a limit on the memory that all sockets together hold in messages and unread replies.

The app sees a message only once it is whole, which is too late to refuse it.
"""

from time import monotonic
from typing import Any

from django.conf import settings
from uvicorn.protocols.utils import ClientDisconnected
from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol

from deskbench_config.bodies import SMALL_BYTES, Budget, Share

_TRY_AGAIN_LATER = 1013
_budget = Budget()
_holding_since: dict["BudgetedSocket", float] = {}


class BudgetedSocket(WebSocketsSansIOProtocol):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._share, self._is_cut = Share(_budget), False

    def data_received(self, data: bytes) -> None:
        self._hold(self._share.size + len(data))
        if self._share.refusal():
            self._cut()
        else:
            super().data_received(data)

    async def send(self, message: Any) -> None:
        if self._is_cut:
            raise ClientDisconnected
        await super().send(message)
        self._hold(0)
        if not self.transport.is_closing():
            self._hold(self.transport.get_write_buffer_size())

    def resume_writing(self) -> None:
        self._hold(0)
        super().resume_writing()

    def connection_lost(self, exc: Exception | None) -> None:
        self._hold(0)
        super().connection_lost(exc)

    def _hold(self, size: int) -> None:
        """A socket may stall for as long as it likes, until its memory is needed."""
        if size <= SMALL_BYTES and self._share.size <= SMALL_BYTES:  # Ordinary play, which the budget does not count.
            self._share.size = size
            return
        self._share.resize(size)
        if size <= SMALL_BYTES:
            _holding_since.pop(self, None)
            return
        _holding_since.setdefault(self, monotonic())
        if _budget.refusal():
            long_ago = monotonic() - settings.DESKBENCH_BODY_SECONDS
            for socket in [socket for socket, since in _holding_since.items() if since < long_ago]:
                if socket is not self:
                    socket._cut()

    def _cut(self) -> None:
        self._hold(0)
        self._is_cut = self.close_sent = True
        self.conn.fail(_TRY_AGAIN_LATER, "Too many large messages are in progress.")
        self.transport.write(b"".join(self.conn.data_to_send()))
        self.transport.abort()
