"""Opening, finishing and hiding submissions."""

from collections.abc import Iterable
from datetime import timedelta
from math import ceil
from typing import Any
from uuid import UUID

from django.conf import settings
from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone

from deskbench.errors import Conflict, Overloaded
from episodes.ids import new_id
from episodes.models import Episode
from episodes.reservations import publish_episodes, reserve_episodes
from leaderboard import figures
from leaderboard.models import Submission
from leaderboard.suites import Drawn, current_versions, draw_suite

DAY = timedelta(hours=24)


class QuotaReached(Overloaded):
    def __init__(self, wait: timedelta) -> None:
        self.retry_after = max(ceil(wait.total_seconds()), 1)
        hours, minutes = divmod(ceil(self.retry_after / 60), 60)
        super().__init__(
            f"An account may open {settings.DESKBENCH_DAILY_SUBMISSIONS} submissions in 24 hours. "
            f"You can open the next in {hours} h {minutes} min."
        )


def open_submission(owner: User, suite: str, **details: str) -> Submission:
    """`details` are the name, model, organisation and link, already validated."""
    # Drawing is slow, so it happens before the lock is taken, and only for an owner who seems to have room.
    _refuse_over_quota(owner)
    id = new_id()
    cases = draw_suite(suite, id)
    with transaction.atomic():
        User.objects.select_for_update(no_key=True).get(pk=owner.pk)
        _refuse_over_quota(owner)
        last = owner.submissions.order_by("-number").values_list("number", flat=True).first()
        number = (last or 0) + 1
        return store(id, suite, cases, table=Submission.Table.COMMUNITY, owner=owner, number=number, **details)[0]


def _refuse_over_quota(owner: User) -> None:
    now, quota = timezone.now(), settings.DESKBENCH_DAILY_SUBMISSIONS
    recent = owner.submissions.filter(created_at__gt=now - DAY).order_by("-created_at")
    if oldest := recent.values_list("created_at", flat=True)[quota - 1 : quota]:
        raise QuotaReached(oldest[0] + DAY - now)


@transaction.atomic
def store(
    id: UUID, suite: str, cases: Drawn, judge: str | None = None, **fields: Any
) -> tuple[Submission, list[Episode]]:
    submission = Submission.objects.create(
        id=id, suite=suite, versions=current_versions(suite), cases=len(cases), **fields
    )
    return submission, reserve_episodes(id, submission.owner_id, cases, judge)


@transaction.atomic
def change_details(id: UUID, **details: Any) -> Submission:
    """`details` are already validated. What has been published stays as it is."""
    submission = Submission.objects.select_for_update().get(id=id)
    if submission.finished:
        raise Conflict("This submission is finished, so its details cannot be changed.")
    for name, value in details.items():
        setattr(submission, name, value)
    submission.save(update_fields=[*details, "search_text"])
    return submission


@transaction.atomic
def finish_submission(id: UUID, cost: float | None = None, tokens: int | None = None) -> Submission:
    """Publishes it as it stands. Doing so again changes nothing. `cost` and `tokens` are what the site counted."""
    submission = Submission.objects.select_for_update().get(id=id)
    if submission.finished:
        return submission
    # First, so that no step can land between the figures and the publication.
    publish_episodes(id)
    worked_out = figures.work_out(id)
    if submission.owner_id is None and worked_out["played"] < submission.cases:
        raise Conflict("An entry played by the site is published only when every case has been played.")
    if tokens:
        worked_out |= {"tokens_per_case": tokens / submission.cases, "token_cases": submission.cases}
    Submission.objects.filter(id=id).update(
        status=Submission.Status.FINISHED, finished_at=timezone.now(), cost=cost, **worked_out
    )
    if submission.hidden:
        Episode.objects.filter(group=id).update(published=False)
    refresh_judgement(id)
    submission.refresh_from_db()
    return submission


def refresh_judgement(id: UUID) -> None:
    score, model, pending = figures.judgement(id)
    checked_at = None if pending else timezone.now()
    Submission.objects.filter(id=id).update(judge_score=score, judge_model=model, judge_checked_at=checked_at)


def set_hidden(ids: Iterable[UUID], hidden: bool) -> None:
    """A hidden submission leaves the board and takes its transcripts with it. It still counts for its owner."""
    for id in ids:
        with transaction.atomic():
            submission = Submission.objects.select_for_update().get(id=id)
            Submission.objects.filter(id=id).update(hidden=hidden)
            if submission.finished:
                Episode.objects.filter(group=id).update(published=not hidden)
