"""One transaction for many callers' writes, and what came of it for each."""

import asyncio
import logging
import time
from dataclasses import dataclass
from importlib import import_module

from django.db import DatabaseError, connection

from deskbench.errors import DeskbenchError, Unavailable
from episodes.grades import wake_judge
from episodes.play.database import reconnecting, unavailable
from episodes.play.meters import meters
from episodes.play.rows import Advance, Opening, Write

logger = logging.getLogger(__name__)
_DIALECTS = {"sqlite": "episodes.play.sql_sqlite", "postgresql": "episodes.play.sql_postgres"}


@dataclass(slots=True)
class Ticket:
    writes: list[Write]
    future: asyncio.Future[frozenset[str]]
    lost: frozenset[str] = frozenset()
    error: DeskbenchError | None = None


def commit_tickets(tickets: list[Ticket]) -> None:
    """Never raises: each ticket gets its own `lost` or `error`."""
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
                ticket.lost = frozenset()
                commit_tickets([ticket])
            return
        logger.exception("A write was refused")
        tickets[0].error = unavailable() if isinstance(error, DatabaseError) else DeskbenchError("Could not store it.")


def _store(tickets: list[Ticket]) -> None:
    openings: list[Opening] = []
    advances: dict[str, Advance] = {}
    for ticket in tickets:
        for write in ticket.writes:
            if isinstance(write, Opening):
                openings.append(write)
            elif advances.setdefault(write.progress.id, write) is not write:
                ticket.lost |= {write.progress.id}
    tries, began = 0, time.perf_counter()

    def store() -> set[str]:
        nonlocal tries
        tries += 1
        return import_module(_DIALECTS[connection.vendor]).store(openings, list(advances.values()))

    lost = reconnecting(store)
    meters().count_commit(time.perf_counter() - began, len(openings), len(advances) - len(lost))
    for ticket in tickets if lost else ():
        ticket.lost |= lost
        # The first try may have been committed after all. Played again, such a step would be doubled.
        if tries > 1 and any(isinstance(write, Advance) and write.progress.id in lost for write in ticket.writes):
            ticket.error = unavailable()
    if any(len(advance.grades) > 1 for advance in advances.values()):
        wake_judge()
