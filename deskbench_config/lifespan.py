"""What a bare ASGI server must do before its first request. `deskbench serve` does this itself, and has a worker."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from typing import Any

from django.conf import settings
from django.db import connections

from workers import queues
from workers.commands import migrate
from workers.heartbeats import is_worker_alive
from workers.outages import describe_failure

logger = logging.getLogger(__name__)


async def serve_lifespan(receive: Callable[[], Awaitable[Any]], send: Callable[[Any], Awaitable[None]]) -> None:
    await receive()
    try:
        await asyncio.to_thread(_prepare)
    except Exception as error:
        # If this raised, uvicorn would take the app for one with no start-up, and serve without tables.
        message = f"The database could not be prepared: {describe_failure(error)}"
        await send({"type": "lifespan.startup.failed", "message": message})
        return
    await send({"type": "lifespan.startup.complete"})
    await receive()
    await send({"type": "lifespan.shutdown.complete"})


def _prepare() -> None:
    try:
        migrate()
        if not is_worker_alive(queues.JUDGE if settings.JUDGE_MODEL else queues.EVALUATIONS):
            logger.warning(
                "No worker is running to judge episodes or play runs. Play and the rules' scores work without one. "
                "Start `deskbench worker` with the same settings, or use `deskbench serve`, which has its own."
            )
    finally:
        connections.close_all()
