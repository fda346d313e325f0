"""Storing what a try came to. Only the lease's holder can, so a grade has one result however many workers tried."""

import logging
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.db import transaction
from django.db.models.functions import Now
from django.utils import timezone

from deskbench.agents.endpoint import Failure
from deskbench.judge.answer import MAX_ANSWER_CHARACTERS
from deskbench.judge.call import JudgeAnswer
from deskbench.judge.prompt import as_text
from deskbench.judge.tries import Failed, JudgeTry, Result, Retry
from deskbench.wire import clean_text
from episodes.models import Episode, Grade
from episodes.replay import replay_episode
from workers.leases import Leases

logger = logging.getLogger(__name__)


class GradeTry(JudgeTry):
    """The next try at a pending grade."""

    def __init__(self, grade: Grade, refused: frozenset[str]) -> None:
        desk, rollout = replay_episode(grade.episode)
        super().__init__(
            desk,
            rollout.state,
            settings.JUDGE_MODEL,
            earlier_tries=grade.tries,
            after_bad_verdict=bool(grade.raw_answer),
            refused=refused,
        )
        self.grade = grade

    def record(self, reply: JudgeAnswer | Failure) -> dict[str, Any]:
        """The Grade's fields that tell of this try. Tokens add up over tries, since each is paid for."""
        fields = {
            "tries": self.grade.tries + 1,
            "model": self.model,
            "rubric_version": self.rubric.version,
            "prompt": clean_text(as_text(self.messages)),
        }
        if isinstance(reply, JudgeAnswer):
            fields["raw_answer"] = clean_text(reply.text[:MAX_ANSWER_CHARACTERS])
            for name in ("prompt_tokens", "completion_tokens"):
                if (count := getattr(reply, name)) is not None:
                    fields[name] = (getattr(self.grade, name) or 0) + count
        return fields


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
