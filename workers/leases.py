"""Claiming rows of work. Times are the database's, so the workers' clocks need not agree.

with Leases(Grade) as leases:                   # renews in a thread; releases what is left at the end
    for grade in leases.claim(pending, 64):
        leases.finish(grade.pk, status="done")  # False if the lease was lost: store nothing else then
"""

import logging
import threading
import uuid
from collections.abc import Iterable
from datetime import timedelta
from typing import Any, Generic, TypeVar

from django.conf import settings
from django.db import connections, transaction
from django.db.models import Q, QuerySet
from django.db.models.functions import Now

from workers.models import Leased
from workers.outages import Outage

RowT = TypeVar("RowT", bound=Leased)

logger = logging.getLogger(__name__)


def unleased(rows: QuerySet[RowT]) -> QuerySet[RowT]:
    """The rows that nobody holds: never claimed, released, or left by a worker that died."""
    return rows.filter(Q(lease_until__isnull=True) | Q(lease_until__lt=Now()))


def _expiry() -> Any:
    return Now() + timedelta(seconds=settings.DESKBENCH_LEASE_SECONDS)


class Leases(Generic[RowT]):
    """One holder's leases on rows of one model. Every method queries, so async code calls them in a thread."""

    def __init__(self, model: type[RowT]) -> None:
        self.owner = uuid.uuid4().hex
        self._rows: QuerySet[RowT] = model._base_manager.all()
        self._held: set[Any] = set()
        self._closed = threading.Event()
        self._renewer = threading.Thread(target=self._keep_renewing, name="leases", daemon=True)

    def __enter__(self) -> "Leases[RowT]":
        self._renewer.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self._closed.set()
        self._renewer.join()
        with Outage(logger, "Releasing leases").watching():
            self.release(self._held.copy())

    def claim(self, due: QuerySet[RowT], limit: int) -> list[RowT]:
        """Up to `limit` of the rows in `due` that nobody holds, in its order."""
        free = unleased(due).exclude(pk__in=self._held.copy())
        # Looking first keeps an idle poll from taking SQLite's write lock.
        if limit <= 0 or not free.exists():
            return []
        with transaction.atomic():
            locked = free.select_for_update(skip_locked=True, of=("self",))
            keys = list(locked.values_list("pk", flat=True)[:limit])
            unleased(self._rows.filter(pk__in=keys)).update(lease_owner=self.owner, lease_until=_expiry())
            claimed = list(due.filter(pk__in=keys, lease_owner=self.owner))
        self._held.update(row.pk for row in claimed)
        return claimed

    def owned(self, keys: Iterable[Any]) -> QuerySet[RowT]:
        """Those of these rows that no other worker has taken over."""
        return self._rows.filter(pk__in=list(keys), lease_owner=self.owner)

    def finish(self, key: Any, **fields: Any) -> bool:
        """Stores `fields` and frees the row in one update, unless the lease was lost."""
        return self.release([key], **fields) == 1

    def release(self, keys: Iterable[Any], **fields: Any) -> int:
        keys = list(keys)
        released = self.owned(keys).update(lease_owner="", lease_until=None, **fields)
        self._held.difference_update(keys)
        return released

    def renew(self) -> int:
        return self.owned(self._held.copy()).update(lease_until=_expiry())

    def _keep_renewing(self) -> None:
        outage = Outage(logger, "Renewing leases")
        while not self._closed.wait(settings.DESKBENCH_LEASE_SECONDS / 4):
            with outage.watching():
                self.renew()
        connections.close_all()
