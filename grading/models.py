from django.db import models


class DailyCalls(models.Model):
    """How many calls to the judge anyone but staff caused on one day (UTC)."""

    day = models.DateField(primary_key=True)
    calls = models.PositiveBigIntegerField(default=0)

    class Meta:
        verbose_name_plural = "daily calls"

    def __str__(self) -> str:
        return f"{self.calls} calls on {self.day}"
