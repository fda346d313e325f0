"""Running a Celery worker in this process, until SIGTERM or Ctrl-C."""

import logging
import os
import signal
import socket
import threading
import uuid
from collections.abc import Sequence

from celery.exceptions import WorkerShutdown
from celery.worker import state
from django.conf import settings
from django.db import connections

from workers import embedded, heartbeats, sweeper
from workers.app import app
from workers.outages import Outage
from workers.queues import SHARED
from workers.task import slots, stopping

STOP_SECONDS = 10.0

logger = logging.getLogger(__name__)


def run_worker(queues: Sequence[str], concurrency: int) -> int:
    """Returns the exit status. `concurrency` is the number of tasks at once on each queue."""
    name = f"{socket.gethostname()[:100]}-{os.getpid()}-{uuid.uuid4().hex[:6]}"
    slots.per_queue = concurrency
    if not logger.isEnabledFor(logging.DEBUG):
        # Otherwise two lines for every message.
        logging.getLogger("celery").setLevel(logging.WARNING)
    worker = app.WorkController(
        hostname=name,
        queues=list(queues),
        pool_cls="threads",
        # The spare thread answers messages while every slot is taken.
        concurrency=concurrency * len(queues) + 1,
        without_gossip=True,
        without_mingle=True,
        without_heartbeat=True,
    )

    def heartbeat() -> None:
        heartbeats.beat(name, queues)

    connections.close_all()
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, _stop)
    threads: list[threading.Thread] = []
    try:
        threads = sweeper.start({heartbeat: settings.DESKBENCH_LEASE_SECONDS / 4, **sweeper.registered()}, stopping)
        logger.info("Worker %s serves %s", name, ", ".join(queues))
        worker.start()
    except WorkerShutdown:
        pass
    finally:
        _begin_stopping()
        for thread in threads:
            thread.join()
        with Outage(logger, "Removing the heartbeat").watching():
            heartbeats.forget(name)
        # A private queue is named for one command, so its folder would stay for ever.
        for queue in set(queues).difference(SHARED):
            embedded.discard(queue)
    logger.info("Worker %s stopped", name)
    return worker.exitcode or 0


def _stop(number: int, frame: object) -> None:
    # Ctrl-C in a terminal is followed by the parent's SIGTERM, which must not cut the first stop short.
    if not stopping.is_set():
        _begin_stopping()
        state.should_stop = 0
        raise WorkerShutdown(0)


def _begin_stopping() -> None:
    if not stopping.is_set():
        stopping.set()
        deadline = threading.Timer(STOP_SECONDS, _give_up)
        deadline.daemon = True
        deadline.start()


def _give_up() -> None:
    logger.warning("Work did not stop within %d s. Other workers take it over when its leases expire", STOP_SECONDS)
    os._exit(1)
