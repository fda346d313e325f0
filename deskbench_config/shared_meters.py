"""Counts that a server and its children keep in one folder, so `/metrics` is the same whichever of them answers."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from uuid import uuid4

from django.conf import settings
from filelock import FileLock, Timeout


@contextmanager
def shared_meters() -> Iterator[None]:
    folder = settings.DESKBENCH_HOME / "meters"
    folder.mkdir(exist_ok=True)
    for lock in folder.glob("*.lock"):
        with suppress(Timeout), FileLock(lock, blocking=False):  # Free only if its server was killed.
            _remove_meters(lock)
    lock = folder / f"{uuid4().hex}.lock"
    with FileLock(lock):
        lock.with_suffix("").mkdir()
        os.environ["PROMETHEUS_MULTIPROC_DIR"] = str(lock.with_suffix(""))
        try:
            yield
        finally:
            _remove_meters(lock)


def _remove_meters(lock: Path) -> None:
    shutil.rmtree(lock.with_suffix(""), ignore_errors=True)
    lock.unlink(missing_ok=True)


def forget_process(pid: int) -> None:
    from prometheus_client.multiprocess import mark_process_dead

    mark_process_dead(pid)
