from collections.abc import Iterator
from datetime import timedelta
from itertools import groupby
from typing import Any
from uuid import UUID

from django.conf import settings
from django.db.models import Count, Exists, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce, Now

from deskbench.errors import NotFound, quoted
from episodes.models import Episode, Grade
from episodes.selectors import group_named
from evaluations.models import Attempt, Run, Share

INTERRUPTED = "interrupted"
"""Shown in place of `pending` or `running`. It is never stored, since a worker that comes back plays on."""

_SHORTEST_PREFIX = 4
_LEASES_UNTIL_INTERRUPTED = 4


def find_run(text: str) -> Run:
    """By its id, by the start of it, or else the latest of that name."""
    prefix = text.strip().lower().replace("-", "")
    found = []
    if _SHORTEST_PREFIX <= len(prefix) <= 32 and set(prefix) <= set("0123456789abcdef"):
        found = list(Run.objects.filter(id__range=(prefix.ljust(32, "0"), prefix.ljust(32, "f")))[:2])
    if len(found) == 1:
        return found[0]
    if found:
        raise NotFound(f"Several runs start with {quoted(text)}: give more of the id.")
    if run := named(Run.objects.order_by("-created_at"), text).first():
        return run
    latest = ", ".join(str(run) for run in Run.objects.order_by("-created_at")[:5])
    raise NotFound(f"Unknown run {quoted(text)}." + (f" The latest are {latest}." if latest else ""))


def named(runs: QuerySet[Run], name: str) -> QuerySet[Run]:
    """By label, or by model or agent where there is no label."""
    return runs.filter(agent=name.strip()) if name.isprintable() else runs.none()


def episode_group(text: str) -> UUID:
    """What the episodes of a run or a submission are stored under. A published run's are its entry's."""
    try:
        return group_named(text)
    except NotFound as unknown:
        try:
            run = find_run(text)
        except NotFound as error:
            raise NotFound(f"{unknown} {error}") from None
    episodes = Episode.objects.filter(id__in=run.attempts.values("episode_id"))
    return episodes.values_list("group", flat=True).first() or run.id


def interrupted() -> Q:
    """Runs that are not over, though no process that may play them has been seen for a while."""
    patience = timedelta(seconds=_LEASES_UNTIL_INTERRUPTED * settings.DESKBENCH_LEASE_SECONDS)
    return Q(finished_at__isnull=True, tended_at__lt=Now() - patience)


def is_interrupted(run: Run) -> bool:
    return not run.is_over and Run.objects.filter(interrupted(), id=run.id).exists()


def with_status(runs: QuerySet[Run], status: str) -> QuerySet[Run]:
    """By the status that `state_of` gives."""
    return runs.filter(interrupted()) if status == INTERRUPTED else runs.filter(status=status).exclude(interrupted())


def state_of(run: Run) -> tuple[str, str]:
    """Its status and its error, as people are told them."""
    if not is_interrupted(run):
        return str(run.status), run.error
    return INTERRUPTED, (
        "Its command has ended, and no running worker may play it. What was played is kept. "
        f"Go on with: deskbench eval --resume {run.id}"
    )


def with_counts(runs: QuerySet[Run]) -> QuerySet[Run]:
    """Adds `scored` and `unscored`."""

    def count(status: str) -> Coalesce:
        attempts = Attempt.objects.filter(run=OuterRef("pk"), status=status).values("run")
        return Coalesce(Subquery(attempts.annotate(count=Count("*")).values("count")), 0)

    return runs.annotate(scored=count(Attempt.Status.SCORED), unscored=count(Attempt.Status.UNSCORED))


def with_begun(attempts: QuerySet[Attempt]) -> QuerySet[Attempt]:
    """Adds `begun`: whether the attempt's episode exists."""
    return attempts.annotate(begun=Exists(Episode.objects.filter(id=OuterRef("episode_id"))))


def pending_attempts(run: Run) -> QuerySet[Attempt]:
    """In order of play, which is that of their ids."""
    return Attempt.objects.filter(run=run, status=Attempt.Status.PENDING).order_by("id")


def live_shares(run: Run) -> QuerySet[Share]:
    return Share.objects.filter(run=run, expires_at__gte=Now())


def judge_grades(run: Run, status: str) -> QuerySet[Grade]:
    episodes = run.attempts.values("episode_id")
    return Grade.objects.filter(source=Grade.Source.JUDGE, status=status, episode_id__in=episodes)


def by_case(attempts: QuerySet[Attempt], *fields: str) -> Iterator[list[Any]]:
    """Each case's repeats, as named rows, without holding the run in memory."""
    rows = attempts.order_by("task_id", "case", "repeat").values_list("task_id", "case", *fields, named=True)
    for _, repeats in groupby(rows.iterator(chunk_size=500), key=lambda row: row[:2]):
        yield list(repeats)
