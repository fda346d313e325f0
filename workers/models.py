from django.db import models


class Leased(models.Model):
    """A row of work. Whoever holds its lease may work on it; see `workers.leases`."""

    lease_owner = models.CharField(max_length=64, blank=True, default="", editable=False)
    lease_until = models.DateTimeField(null=True, blank=True, editable=False)

    class Meta:
        abstract = True


class Heartbeat(models.Model):
    """A worker's sign of life on one queue. The embedded broker has no ping."""

    worker = models.CharField(max_length=200)
    queue = models.CharField(max_length=100)
    seen_at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["queue", "worker"], name="one_heartbeat_per_queue_and_worker")]

    def __str__(self) -> str:
        return f"{self.worker} on {self.queue}"
