"""Storing what a try came to. Only the lease's holder can, so a grade has one result however many workers tried."""

import logging
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models.functions import Now
from django.utils import timezone

from deskbench.wire import clean_text
from episodes.models import Episode, Grade
from grading.judgement import Failed, Result, Retry
from workers.leases import Leases

logger = logging.getLogger(__name__)


def store(leases: Leases[Grade], grade: Grade, result: Result, **record: Any) -> None:
    if isinstance(result, Retry):
        not_before = Now() + timedelta(seconds=result.seconds)
        leases.finish(grade.pk, error=clean_text(result.error), not_before=not_before, **record)
        return
    record |= {"finished_at": timezone.now(), "not_before": None}
    if isinstance(result, Failed):
        if leases.finish(grade.pk, status=Grade.Status.FAILED, error=clean_text(result.error), **record):
            logger.warning("A judge grade failed: %s", result.error, extra={"episode": grade.episode_id})
        return
    with transaction.atomic():
        if leases.finish(
            grade.pk,
            status=Grade.Status.DONE,
            score=result.score,
            outcome=result.outcome,
            explanation=result.explanation,
            criteria=result.criteria_json(),
            flags=" ".join(result.flags),
            error="",
            **record,
        ):
            Episode.objects.filter(pk=grade.episode_id).update(score=result.score)
