"""JUDGE_DAILY_LIMIT, counted in the database so that it holds across workers."""

from django.conf import settings
from django.db.models import F
from django.utils import timezone

from grading.models import DailyCalls


def take_call() -> bool:
    """Counts one call, unless today's limit is reached."""
    day = timezone.now().date()
    DailyCalls.objects.get_or_create(day=day)
    return DailyCalls.objects.filter(day=day, calls__lt=settings.JUDGE_DAILY_LIMIT).update(calls=F("calls") + 1) == 1
