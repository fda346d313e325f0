from celery import shared_task
from django.conf import settings

from leaderboard.entries import start_next_baseline
from leaderboard.sweep import BASELINE_TASK


@shared_task(name=BASELINE_TASK)
def start_baseline() -> None:
    if settings.DESKBENCH_BASELINES:
        start_next_baseline()
