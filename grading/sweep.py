"""The judge's periodic jobs."""

import logging

from django.conf import settings

from episodes.grades import wake_judge
from grading.selectors import due_grades
from workers import queues
from workers.heartbeats import is_worker_alive
from workers.leases import unleased


def wake_judge_if_due() -> None:
    if settings.JUDGE_MODEL and unleased(due_grades()).exists():
        wake_judge()


def warn_if_nobody_judges() -> None:
    if not settings.JUDGE_MODEL and due_grades().exists() and not is_worker_alive(queues.JUDGE):
        logging.getLogger(__name__).warning("Grades are waiting for the judge, and no worker has JUDGE_MODEL set.")
