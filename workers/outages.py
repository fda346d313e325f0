"""Carrying on while the database or the broker is away."""

from collections.abc import Iterator
from contextlib import contextmanager
from logging import Logger

from django.db import InterfaceError, OperationalError, connections
from kombu.exceptions import OperationalError as BrokerError

DATABASE_AWAY = (OperationalError, InterfaceError)


class Outage:
    """Swallows the failures of a job that is tried again soon. Logs the first of a series, and the recovery."""

    def __init__(self, logger: Logger, job: str) -> None:
        self._logger = logger
        self._job = job
        self.failing = False

    @contextmanager
    def watching(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            if not self.failing:
                expected = isinstance(error, (*DATABASE_AWAY, BrokerError, OSError))
                cause = str(error).partition("\n")[0]
                self._logger.warning("%s failed and will be tried again: %s", self._job, cause, exc_info=not expected)
            self.failing = True
            # A broken connection stays broken until it is closed.
            connections.close_all()
        else:
            if self.failing:
                self._logger.info("%s works again", self._job)
            self.failing = False
