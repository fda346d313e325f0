"""Who may read which submissions, and their episodes."""

from collections.abc import Iterable
from uuid import UUID

from django.contrib.auth.models import AnonymousUser, User
from django.db.models import Case, Count, F, Q, QuerySet, When
from django.db.models.functions import Coalesce

from episodes.models import Episode
from episodes.permissions import staff_may
from leaderboard.models import Submission

PUBLIC = Q(status=Submission.Status.FINISHED, hidden=False)


def public_submissions() -> QuerySet[Submission]:
    return Submission.objects.filter(PUBLIC)


def readable_submissions(user: User | AnonymousUser) -> QuerySet[Submission]:
    submissions = Submission.objects.select_related("owner")
    if staff_may(user, "view", Submission):
        return submissions
    return submissions.filter(PUBLIC if user.is_anonymous else PUBLIC | Q(owner_id=user.pk))


def progress(submissions: Iterable[Submission]) -> dict[UUID, int]:
    """How many cases of each have been played to their end."""
    played = {submission.id: submission.played for submission in submissions if submission.finished}
    open_ids = [submission.id for submission in submissions if not submission.finished]
    finished = Episode.objects.filter(group__in=open_ids, status=Episode.Status.FINISHED)
    return dict.fromkeys(open_ids, 0) | dict(finished.values_list("group").annotate(Count("id"))) | played


def remaining_indexes(submission: Submission) -> list[int | None]:
    playable = Episode.objects.filter(group=submission.id, status__in=[Episode.Status.RESERVED, Episode.Status.OPEN])
    return list(playable.order_by("position").values_list("position", flat=True))


def worst_first(submission: Submission) -> QuerySet[Episode]:
    """For a finished submission. Among the zeros, those with something to read come first."""
    episodes = Episode.objects.filter(group=submission.id).defer("opening", "label").annotate(kind=F("persona__kind"))
    return episodes.order_by(Coalesce("rules_score", 0.0), Case(When(rules_score=None, then=1), default=0), "position")
