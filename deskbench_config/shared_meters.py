"""Counts that a server and its children keep in one folder, so `/metrics` is the same whichever of them answers."""

import logging
import os
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from uuid import uuid4

from django.conf import settings
from filelock import FileLock, Timeout

logger = logging.getLogger(__name__)


@contextmanager
def shared_meters() -> Iterator[None]:
    folder = settings.DESKBENCH_HOME / "meters"
    for lock in folder.glob("*.lock"):
        with suppress(Timeout), FileLock(lock, blocking=False):  # Free only if its server was killed.
            _remove_meters(lock)
    lock = folder / f"{uuid4().hex}.lock"
    with ExitStack() as stack:
        try:
            folder.mkdir(exist_ok=True)
            stack.enter_context(FileLock(lock))
            stack.callback(_remove_meters, lock)
            lock.with_suffix("").mkdir()
            os.environ["PROMETHEUS_MULTIPROC_DIR"] = str(lock.with_suffix(""))
        except OSError as error:
            logger.warning("Each process keeps its metrics to itself, since %s is unusable: %s", folder, error.strerror)
        yield


def _remove_meters(lock: Path) -> None:
    shutil.rmtree(lock.with_suffix(""), ignore_errors=True)
    lock.unlink(missing_ok=True)


def forget_process(pid: int) -> None:
    from prometheus_client.multiprocess import mark_process_dead

    if "PROMETHEUS_MULTIPROC_DIR" in os.environ:
        mark_process_dead(pid)
