"""Carrying on while the database or the broker is away."""

from collections.abc import Iterator
from contextlib import contextmanager
from logging import Logger
from traceback import walk_tb

from django.db import InterfaceError, OperationalError, connections
from kombu.exceptions import OperationalError as BrokerError

DATABASE_AWAY = (OperationalError, InterfaceError)


def describe_failure(error: Exception) -> str:
    return str(error).partition("\n")[0]


class Outage:
    """Carries on past the failures of a job that is tried again soon.

    Until the job works again, each kind of failure is logged once. One that is no outage comes with its traceback.
    """

    def __init__(self, logger: Logger, job: str) -> None:
        self._logger = logger
        self._job = job
        self._logged: set[object] = set()
        self.failing = False

    @contextmanager
    def watching(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            self._log_once(error)
            self.failing = True
            # A broken connection stays broken until it is closed.
            connections.close_all()
        else:
            if self.failing:
                self._logger.info("%s works again", self._job)
            self._logged.clear()
            self.failing = False

    def _log_once(self, error: Exception) -> None:
        outage = next((types for types in (DATABASE_AWAY, BrokerError, OSError) if isinstance(error, types)), None)
        kind = outage or (type(error), *((frame.f_code, line) for frame, line in walk_tb(error.__traceback__)))
        if kind not in self._logged:
            self._logged.add(kind)
            cause = describe_failure(error)
            self._logger.warning("%s failed and will be tried again: %s", self._job, cause, exc_info=outage is None)
