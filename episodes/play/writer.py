"""Group commit: whatever arrives while the disk is busy shares the next transaction."""

import asyncio
import logging
import threading
import time
from collections import deque
from contextlib import suppress
from dataclasses import dataclass, field
from importlib import import_module
from types import ModuleType

from django.conf import settings
from django.db import DatabaseError, connection

from deskbench.errors import DeskbenchError, Overloaded, Unavailable
from episodes.grades import wake_judge
from episodes.play import sql_sqlite
from episodes.play.database import PATIENCE_SECONDS, reconnecting, unavailable
from episodes.play.meters import meters
from episodes.play.rows import Advance, Opening, Write

logger = logging.getLogger(__name__)
_WRITES_PER_COMMIT = 2048


@dataclass(slots=True)
class _Ticket:
    writes: list[Write]
    future: asyncio.Future[set[str]]
    lost: set[str] = field(default_factory=set)
    error: DeskbenchError | None = None


class Writer:
    """One thread with one connection, shared by every event loop of the process."""

    def __init__(self) -> None:
        self.queued = 0
        self._lock = threading.Lock()
        self._arrived = threading.Condition(self._lock)
        self._waiting: deque[_Ticket] = deque()
        self._running: tuple[float, list[_Ticket]] | None = None
        self._stalled = False
        self._started = False

    def commit(self, writes: list[Write]) -> asyncio.Future[set[str]]:
        """Resolves once the writes are on disk, to the episodes whose step lost to another and was not stored."""
        ticket = _Ticket(writes, asyncio.get_running_loop().create_future())
        with self._lock:
            if self._stalled:
                raise unavailable()
            if self.queued + len(writes) > settings.DESKBENCH_MAX_QUEUED_WRITES:
                raise Overloaded("Too many steps are waiting to be stored. Try again shortly.")
            if not self._started:
                self._started = True
                threading.Thread(target=self._write_for_ever, name="writer", daemon=True).start()
                threading.Thread(target=self._watch_for_ever, name="writer-watch", daemon=True).start()
            self.queued += len(writes)
            self._waiting.append(ticket)
            self._arrived.notify()
        return ticket.future

    def _write_for_ever(self) -> None:
        while True:
            tickets = self._take()
            meters().queued.set(self.queued + sum(len(ticket.writes) for ticket in tickets))
            _store_or_explain(tickets)
            with self._lock:
                self._running, self._stalled = None, False
            _answer(tickets)
            meters().queued.set(self.queued)

    def _take(self) -> list[_Ticket]:
        with self._lock:
            while not self._waiting:
                self._arrived.wait()
            tickets, size = [], 0
            while self._waiting and size < _WRITES_PER_COMMIT:
                tickets.append(self._waiting.popleft())
                size += len(tickets[-1].writes)
            self.queued -= size
            self._running = time.monotonic(), tickets
        return tickets

    def _watch_for_ever(self) -> None:
        """A frozen database raises nothing, so someone else must answer the callers who wait for it."""
        while True:
            time.sleep(1)
            with self._lock:
                if self._stalled or not self._running or time.monotonic() - self._running[0] < PATIENCE_SECONDS:
                    continue
                stuck = [*self._running[1], *self._waiting]
                self._waiting.clear()
                self.queued, self._stalled = 0, True
            logger.warning("A commit has taken over %s seconds; refusing steps until it ends", PATIENCE_SECONDS)
            _answer([_Ticket([], ticket.future, error=unavailable()) for ticket in stuck])


def _store_or_explain(tickets: list[_Ticket]) -> None:
    try:
        _store(tickets)
    except Unavailable:
        meters().failed_commits.inc()
        for ticket in tickets:
            ticket.error = unavailable()
    except Exception as error:
        if len(tickets) > 1:
            # A row that the database refuses must not take the others with it.
            for ticket in tickets:
                _store_or_explain([ticket])
            return
        logger.exception("A write was refused")
        tickets[0].error = unavailable() if isinstance(error, DatabaseError) else DeskbenchError("Could not store it.")


def _dialect() -> ModuleType:
    return import_module("episodes.play.sql_postgres") if connection.vendor == "postgresql" else sql_sqlite


def _store(tickets: list[_Ticket]) -> None:
    openings: list[Opening] = []
    advances: dict[str, Advance] = {}
    for ticket in tickets:
        ticket.lost.clear()
        for write in ticket.writes:
            if isinstance(write, Opening):
                openings.append(write)
            elif advances.setdefault(write.progress.id, write) is not write:
                ticket.lost.add(write.progress.id)
    tries = 0

    def store() -> set[str]:
        nonlocal tries
        tries += 1
        return _dialect().store(openings, list(advances.values()))

    began = time.perf_counter()
    lost = reconnecting(store)
    meters().commit_seconds.observe(time.perf_counter() - began)
    meters().episodes.inc(len(openings))
    meters().steps.inc(len(advances) - len(lost))
    if lost:
        for ticket in tickets:
            ticket.lost |= lost
            # The first try may have been committed after all. Played again, such a step would be doubled.
            if tries > 1 and any(isinstance(write, Advance) and write.progress.id in lost for write in ticket.writes):
                ticket.error = unavailable()
    if any(len(advance.grades) > 1 for advance in advances.values()):
        wake_judge()


def _answer(tickets: list[_Ticket]) -> None:
    by_loop: dict[asyncio.AbstractEventLoop, list[_Ticket]] = {}
    for ticket in tickets:
        by_loop.setdefault(ticket.future.get_loop(), []).append(ticket)
    for loop, theirs in by_loop.items():
        with suppress(RuntimeError):  # The loop has closed, so nobody waits.
            loop.call_soon_threadsafe(_resolve, theirs)


def _resolve(tickets: list[_Ticket]) -> None:
    for ticket in tickets:
        if ticket.future.done():
            continue
        if ticket.error is None:
            ticket.future.set_result(ticket.lost)
        else:
            ticket.future.set_exception(ticket.error)
