"""Queries from the event loop, which neither block it nor hang when the database is away."""

import asyncio
import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from django.db import connection

from deskbench.errors import Unavailable
from workers.outages import DATABASE_AWAY

PATIENCE_SECONDS = 15
OUTAGES = DATABASE_AWAY  # Its released name.

T = TypeVar("T")
logger = logging.getLogger(__name__)
_threads = ThreadPoolExecutor(4, thread_name_prefix="play-query")


def unavailable() -> Unavailable:
    return Unavailable("The database is unreachable, busy or full. Try again shortly.")


def reconnecting(function: Callable[..., T], *args: Any) -> T:
    """A kept connection may have died with a database that is back by now, so its failure earns one more try."""
    was_connected = connection.connection is not None
    try:
        return function(*args)
    except DATABASE_AWAY as error:
        connection.close()
        if was_connected and connection.vendor == "postgresql":
            return reconnecting(function, *args)
        logger.warning("Database failure: %s", error)
        raise unavailable() from error


async def query(function: Callable[..., T], *args: Any) -> T:
    """`function` must be safe to run twice."""
    result = asyncio.get_running_loop().run_in_executor(_threads, reconnecting, function, *args)
    try:
        return await asyncio.wait_for(result, PATIENCE_SECONDS)
    except asyncio.TimeoutError:
        raise unavailable() from None
