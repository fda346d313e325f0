"""Which queues have a worker."""

from collections.abc import Iterable
from datetime import timedelta

from django.conf import settings
from django.db.models import QuerySet
from django.db.models.functions import Now

from workers.models import Heartbeat


def live_heartbeats() -> QuerySet[Heartbeat]:
    return Heartbeat.objects.filter(seen_at__gte=Now() - timedelta(seconds=settings.DESKBENCH_LEASE_SECONDS))


def is_worker_alive(queue: str) -> bool:
    """A worker that was killed still counts for up to DESKBENCH_LEASE_SECONDS, so a waiting caller should ask again."""
    return live_heartbeats().filter(queue=queue).exists()


def beat(worker: str, queues: Iterable[str]) -> None:
    Heartbeat.objects.bulk_create(
        [Heartbeat(worker=worker, queue=queue, seen_at=Now()) for queue in queues],
        update_conflicts=True,
        unique_fields=["queue", "worker"],
        update_fields=["seen_at"],
    )


def forget(worker: str) -> None:
    """Removes this worker's rows, and those that killed workers left behind."""
    (Heartbeat.objects.filter(worker=worker) | Heartbeat.objects.filter(seen_at__lt=Now() - timedelta(days=1))).delete()
