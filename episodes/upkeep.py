"""Expiring and removing practice episodes. Those of runs and submissions are never touched."""

from datetime import datetime, timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from episodes.models import Episode, Persona

# Small transactions, so that play is never kept waiting for long.
_CHUNK = 500


def practice_before(moment: datetime) -> QuerySet[Episode]:
    """Last played before `moment`."""
    return Episode.objects.filter(purpose=Episode.Purpose.PRACTICE, created_at__lt=moment, updated_at__lt=moment)


def expire_abandoned() -> None:
    moment = timezone.now() - timedelta(hours=settings.DESKBENCH_EXPIRE_HOURS)
    idle = practice_before(moment).filter(status=Episode.Status.OPEN)
    while ids := list(idle.values_list("id", flat=True)[:_CHUNK]):
        idle.filter(id__in=ids).update(status=Episode.Status.ABANDONED)


def prune(moment: datetime) -> int:
    """Removes each episode with its steps, grades and generated persona, and returns how many episodes went."""
    old = practice_before(moment).order_by("id")
    rest, removed = old, 0
    while chunk := dict(rest.values_list("id", "persona_id")[:_CHUNK]):
        with transaction.atomic():
            # Locked, so that none is played again between the removal of its steps and its own.
            still_old = list(old.filter(id__in=chunk).select_for_update().values_list("id", flat=True))
            removed += Episode.objects.filter(id__in=still_old).delete()[1].get(Episode._meta.label, 0)
            Persona.objects.filter(id__in=chunk.values(), position=None, episodes=None).delete()
        rest = old.filter(id__gt=max(chunk))
    return removed
