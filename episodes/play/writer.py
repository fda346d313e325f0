"""Group commit: whatever arrives while the disk is busy shares the next transaction."""

import asyncio
import logging
import threading
import time
from collections import deque
from contextlib import suppress
from queue import SimpleQueue

from django.conf import settings

from deskbench.errors import Overloaded
from episodes.play.commit import Ticket, commit_tickets
from episodes.play.database import PATIENCE_SECONDS, unavailable
from episodes.play.meters import meters
from episodes.play.rows import Write

logger = logging.getLogger(__name__)
_WRITES_PER_COMMIT = 2048
# A commit has a fixed cost. With a crowd of callers, a short wait for more of them repays itself; a few never wait.
_CROWD, _GATHER_SECONDS = 8, 0.002


class Writer:
    """One thread with one connection, shared by every event loop of the process."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._bell: SimpleQueue[None] = SimpleQueue()
        self._waiting: deque[Ticket] = deque()
        self._queued = 0
        self._running: tuple[float, list[Ticket]] | None = None
        self._stalled = False
        self._started = False

    def commit(self, writes: list[Write]) -> asyncio.Future[frozenset[str]]:
        """Resolves once the writes are on disk, to the episodes whose step lost to another and was not stored."""
        loop = asyncio.get_running_loop()
        ticket = Ticket(writes, loop.create_future())
        with self._lock:
            if self._stalled:
                raise unavailable()
            if self._queued + len(writes) > settings.DESKBENCH_MAX_QUEUED_WRITES:
                raise Overloaded("Too many steps are waiting to be stored. Try again shortly.")
            if not self._started:
                self._started = True
                threading.Thread(target=self._write_for_ever, name="writer", daemon=True).start()
                threading.Thread(target=self._watch_for_ever, name="writer-watch", daemon=True).start()
            if not self._waiting:
                # Rung after the loop's other ready calls, so that they share the commit and its fixed cost.
                loop.call_soon(self._bell.put, None)
            self._queued += len(writes)
            self._waiting.append(ticket)
        return ticket.future

    def _write_for_ever(self) -> None:
        while True:
            self._bell.get()
            if tickets := self._take():
                commit_tickets(tickets)
                with self._lock:
                    self._running, self._stalled = None, False
                _answer(tickets)
                meters().queued.set(self._queued)
                if len(tickets) >= _CROWD and len(self._waiting) < len(tickets):
                    time.sleep(_GATHER_SECONDS)

    def _take(self) -> list[Ticket]:
        tickets, size = [], 0
        with self._lock:
            while self._waiting and size < _WRITES_PER_COMMIT:
                tickets.append(self._waiting.popleft())
                size += len(tickets[-1].writes)
            self._queued -= size
            self._running = (time.monotonic(), tickets) if tickets else None
            if self._waiting:
                self._bell.put(None)
        return tickets

    def _watch_for_ever(self) -> None:
        """A frozen database raises nothing, so someone else must answer the callers who wait for it."""
        while True:
            time.sleep(1)
            meters().queued.set(self._queued)
            with self._lock:
                if self._waiting and not self._running:
                    self._bell.put(None)  # The loop that was to ring may have closed.
                if self._stalled or not self._running or time.monotonic() - self._running[0] < PATIENCE_SECONDS:
                    continue
                stuck = [*self._running[1], *self._waiting]
                self._waiting.clear()
                self._queued, self._stalled = 0, True
            logger.warning("A commit has taken over %s seconds; refusing steps until it ends", PATIENCE_SECONDS)
            _answer([Ticket([], ticket.future, error=unavailable()) for ticket in stuck])


def _answer(tickets: list[Ticket]) -> None:
    by_loop: dict[asyncio.AbstractEventLoop, list[Ticket]] = {}
    for ticket in tickets:
        by_loop.setdefault(ticket.future.get_loop(), []).append(ticket)
    for loop, theirs in by_loop.items():
        with suppress(RuntimeError):  # The loop has closed, so nobody waits.
            loop.call_soon_threadsafe(_resolve, theirs)


def _resolve(tickets: list[Ticket]) -> None:
    for ticket in tickets:
        if ticket.future.done():
            continue
        if ticket.error is None:
            ticket.future.set_result(ticket.lost)
        else:
            ticket.future.set_exception(ticket.error)
