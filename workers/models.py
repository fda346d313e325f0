from django.db import models


class Leased(models.Model):
    """A row of work. Whoever holds its lease may work on it; see `workers.leases`."""

    lease_owner = models.CharField(max_length=64, blank=True, default="", editable=False)
    lease_until = models.DateTimeField(null=True, blank=True, editable=False)

    class Meta:
        abstract = True
