"""Group commit: whatever arrives while the disk is busy shares the next transaction."""

import asyncio
import logging
import threading
import time
from collections import deque
from contextlib import suppress
from dataclasses import dataclass
from importlib import import_module
from queue import SimpleQueue

from django.conf import settings
from django.db import DatabaseError, connection

from deskbench.errors import DeskbenchError, Overloaded, Unavailable
from episodes.grades import wake_judge
from episodes.play.database import PATIENCE_SECONDS, reconnecting, unavailable
from episodes.play.health import write_health
from episodes.play.meters import meters
from episodes.play.plans import ResetRows, StepRows, Write

logger = logging.getLogger(__name__)
_WRITES_PER_COMMIT = 2048
_DIALECTS = {"sqlite": "episodes.play.sql_sqlite", "postgresql": "episodes.play.sql_postgres"}


@dataclass(slots=True)
class CommitRequest:
    """One caller's writes, and what came of them."""

    writes: list[Write]
    future: asyncio.Future[frozenset[str]]
    lost: frozenset[str] = frozenset()
    error: DeskbenchError | None = None


def too_many_writes() -> Overloaded:
    return Overloaded("Too many steps are waiting to be stored. Try again shortly.")


class Writer:
    """One thread with one connection, shared by every event loop of the process."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._wake_writer: SimpleQueue[None] = SimpleQueue()
        self._waiting: deque[CommitRequest] = deque()
        self._queued = 0
        self._running: tuple[float, list[CommitRequest]] | None = None
        self._stalled = False
        self._started = False
        self._most_queued = 0

    def commit(self, writes: list[Write]) -> asyncio.Future[frozenset[str]]:
        """Resolves once the writes are on disk, to the episodes whose step lost to another and was not stored."""
        loop = asyncio.get_running_loop()
        request = CommitRequest(writes, loop.create_future())
        with self._lock:
            if self._stalled:
                raise unavailable()
            if not self._waiting:  # Once for each commit, since a look-up in Django's settings is slow.
                self._most_queued = settings.DESKBENCH_MAX_QUEUED_WRITES
            if self._queued + len(writes) > self._most_queued:
                raise too_many_writes()
            if not self._started:
                self._started = True
                threading.Thread(target=self._write_for_ever, name="writer", daemon=True).start()
                threading.Thread(target=self._watch_for_ever, name="writer-watch", daemon=True).start()
            if not self._waiting:
                # Woken after the loop's other ready calls, so that they share the commit and its fixed cost.
                loop.call_soon(self._wake_writer.put, None)
            self._queued += len(writes)
            self._waiting.append(request)
        return request.future

    def _write_for_ever(self) -> None:
        while True:
            self._wake_writer.get()
            if requests := self._take():
                commit_requests(requests)
                with self._lock:
                    self._running, self._stalled = None, False
                _answer(requests)
                meters().queued.set(self._queued)

    def _take(self) -> list[CommitRequest]:
        requests, size = [], 0
        with self._lock:
            while self._waiting and size < _WRITES_PER_COMMIT:
                requests.append(self._waiting.popleft())
                size += len(requests[-1].writes)
            self._queued -= size
            self._running = (time.monotonic(), requests) if requests else None
            if self._waiting:
                self._wake_writer.put(None)
        return requests

    def _watch_for_ever(self) -> None:
        """A frozen database raises nothing, so someone else must answer the callers who wait for it."""
        while True:
            time.sleep(1)
            meters().queued.set(self._queued)
            with self._lock:
                if self._waiting and not self._running:
                    self._wake_writer.put(None)  # The loop that was to wake the writer may have closed.
                if self._stalled or not self._running or time.monotonic() - self._running[0] < PATIENCE_SECONDS:
                    continue
                stuck = [*self._running[1], *self._waiting]
                self._waiting.clear()
                self._queued, self._stalled = 0, True
            write_health.note(False)
            logger.warning("A commit has taken over %s seconds; refusing steps until it ends", PATIENCE_SECONDS)
            _answer([CommitRequest([], request.future, error=unavailable()) for request in stuck])


def _answer(requests: list[CommitRequest]) -> None:
    by_loop: dict[asyncio.AbstractEventLoop, list[CommitRequest]] = {}
    for request in requests:
        by_loop.setdefault(request.future.get_loop(), []).append(request)
    for loop, theirs in by_loop.items():
        with suppress(RuntimeError):  # The loop has closed, so nobody waits.
            loop.call_soon_threadsafe(_resolve, theirs)


def _resolve(requests: list[CommitRequest]) -> None:
    for request in requests:
        if request.future.done():
            continue
        if request.error is None:
            request.future.set_result(request.lost)
        else:
            request.future.set_exception(request.error)


def commit_requests(requests: list[CommitRequest]) -> None:
    """Never raises: each request gets its own `lost` or `error`."""
    try:
        _store(requests)
    except Unavailable:
        meters().failed_commits.inc()
        write_health.note(False)
        for request in requests:
            request.error = unavailable()
    except Exception as error:
        if len(requests) > 1:
            # A row that the database refuses must not take the others with it.
            for request in requests:
                request.lost = frozenset()
                commit_requests([request])
            return
        logger.exception("A write was refused")
        requests[0].error = unavailable() if isinstance(error, DatabaseError) else DeskbenchError("Could not store it.")


def commit_tickets(tickets: list[CommitRequest]) -> None:
    """The released name of `commit_requests`."""
    commit_requests(tickets)


def _store(requests: list[CommitRequest]) -> None:
    openings: list[ResetRows] = []
    advances: dict[str, StepRows] = {}
    for request in requests:
        for write in request.writes:
            if isinstance(write, ResetRows):
                openings.append(write)
            elif advances.setdefault(write.progress.id, write) is not write:
                request.lost |= {write.progress.id}
    tries, began = 0, time.perf_counter()

    def store() -> set[str]:
        nonlocal tries
        tries += 1
        return import_module(_DIALECTS[connection.vendor]).store(openings, list(advances.values()))

    lost = reconnecting(store)
    write_health.note(True)
    meters().count_commit(time.perf_counter() - began, len(openings), len(advances) - len(lost))
    for request in requests if lost else ():
        request.lost |= lost
        # The first try may have been committed after all. Played again, such a step would be doubled.
        if tries > 1 and any(isinstance(write, StepRows) and write.progress.id in lost for write in request.writes):
            request.error = unavailable()
    if any(len(advance.grades) > 1 for advance in advances.values()):
        wake_judge()
