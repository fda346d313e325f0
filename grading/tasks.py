from celery import shared_task
from django.conf import settings

from episodes.grades import JUDGE_TASK
from grading.drain import Drain
from workers.task import stopping

# A worker never runs one task twice at once, so this has one user at a time.
_drain = Drain()


@shared_task(name=JUDGE_TASK)
def judge() -> None:
    if settings.JUDGE_MODEL:
        _drain.run(stopping)
