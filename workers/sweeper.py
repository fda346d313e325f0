"""Periodic jobs, run in every worker. Most look for work that nobody holds, and wake its task again."""

import logging
import threading
from collections.abc import Callable

from django.db import connections

from workers.outages import Outage

Job = Callable[[], object]

_jobs: dict[Job, float] = {}


def register(job: Job, every_seconds: float = 2.0) -> None:
    """Call from `AppConfig.ready`. A job runs at the worker's start too, and must be safe in many workers at once."""
    _jobs[job] = every_seconds


def registered() -> dict[Job, float]:
    return dict(_jobs)


def start(jobs: dict[Job, float], stop: threading.Event) -> list[threading.Thread]:
    """A thread for each job, so that a slow one delays no other."""
    threads = [
        threading.Thread(target=_repeat, args=(job, every_seconds, stop), name="sweeper", daemon=True)
        for job, every_seconds in jobs.items()
    ]
    for thread in threads:
        thread.start()
    return threads


def _repeat(job: Job, every_seconds: float, stop: threading.Event) -> None:
    outage = Outage(logging.getLogger(__name__), f"The periodic job {getattr(job, '__name__', job)}")
    while not stop.is_set():
        with outage.watching():
            job()
        if every_seconds > 10:
            connections.close_all()
        stop.wait(every_seconds)
    connections.close_all()
