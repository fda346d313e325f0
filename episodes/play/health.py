"""Whether the database can be read and written. The checks block: from an event loop, call them through `query`."""

import logging
import threading
import time
from uuid import uuid4

from django.db import DatabaseError, connection, transaction

from episodes.play.database import unavailable
from workers import heartbeats
from workers.models import Heartbeat
from workers.outages import DATABASE_AWAY, describe_failure

logger = logging.getLogger(__name__)
# A write that worked spares the next trial. One that failed counts for longer: a trial may fit where steps do not.
_SUCCESS_SECONDS, _FAILURE_SECONDS = 1.0, 5.0


def read_database() -> None:
    with connection.cursor() as cursor:
        cursor.execute("SELECT 1 FROM episodes_episode LIMIT 1")


class WriteHealth:
    """The outcome of this process's latest commit. When there is no recent one, a trial takes its place."""

    def __init__(self) -> None:
        self._latest = True, 0.0
        self._trying = threading.Lock()

    def note(self, worked: bool) -> None:
        self._latest = worked, time.monotonic() + (_SUCCESS_SECONDS if worked else _FAILURE_SECONDS)

    def check(self) -> None:
        read_database()
        if self._latest[1] < time.monotonic() and self._trying.acquire(blocking=False):
            try:
                self._try_writing()
            finally:
                self._trying.release()
        if not self._latest[0]:
            raise unavailable()

    def _try_writing(self) -> None:
        name = uuid4().hex
        try:
            with transaction.atomic():
                heartbeats.beat(name, ["health"])
                Heartbeat.objects.filter(worker=name).delete()
        except (DatabaseError, *DATABASE_AWAY) as error:
            logger.warning("The database cannot be written to: %s", describe_failure(error))
            self.note(False)
        else:
            self.note(True)


write_health = WriteHealth()
