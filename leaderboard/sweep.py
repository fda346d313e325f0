"""The leaderboard's periodic jobs."""

from datetime import timedelta

from django.conf import settings
from django.contrib.sessions.backends.db import SessionStore
from django.db.models import F, QuerySet
from django.utils import timezone

from deskbench.agents import Endpoint
from deskbench.registry import every_version
from episodes.models import Grade
from evaluations.access import may_play
from evaluations.models import Attempt, Run
from evaluations.services import start_run
from leaderboard import entries, services
from leaderboard.models import Submission
from workers.heartbeats import is_worker_alive
from workers.queues import DEFAULT, EVALUATIONS
from workers.wake import wake

BASELINE_TASK = "leaderboard.start_baseline"
_SHORTEST_PAUSE, _LONGEST_PAUSE = timedelta(seconds=30), timedelta(hours=1)
_JUDGEMENTS_AT_ONCE = 10
_JUDGEMENT_STANDS = timedelta(minutes=1)


def _open() -> QuerySet[Submission]:
    return Submission.objects.filter(status=Submission.Status.OPEN)


def forget_expired_sessions() -> None:
    """The play page keeps a refused move in a session, also for a visitor who never signs in."""
    SessionStore.clear_expired()


def finish_overdue() -> None:
    overdue = _open().filter(table=Submission.Table.COMMUNITY, created_at__lte=timezone.now() - services.DAY)
    for id in overdue.values_list("id", flat=True):
        services.finish_submission(id)


def tend_baselines() -> None:
    """By a task on a shared queue, so that a command's private worker never takes them on."""
    if not (settings.DESKBENCH_BASELINES and is_worker_alive(DEFAULT) and is_worker_alive(EVALUATIONS)):
        return
    # Left by a worker that died between making a run and starting it.
    for run in Run.objects.filter(submission__in=_open().filter(table="baseline"), status=Run.Status.PENDING):
        start_run(run)
    if entries.missing_baselines():
        wake(BASELINE_TASK)


def resume_after_outages() -> None:
    """For a day, with growing pauses, and only on the endpoint that it began on. A wrong key is left to staff."""
    now = timezone.now()
    waiting = _open().filter(table=Submission.Table.VERIFIED, hidden=False, created_at__gt=now - services.DAY)
    stopped = Run.objects.filter(submission__in=waiting, status__in=[Run.Status.PARTIAL, Run.Status.FAILED])
    installed = {(task.id, task.version) for _, task in every_version()}
    for run in stopped.filter(kind=Run.Kind.MODEL).exclude(endpoint=""):
        ended = run.finished_at or now
        if (
            now - ended >= min(max((ended - run.created_at) / 2, _SHORTEST_PAUSE), _LONGEST_PAUSE)
            and run.attempts.filter(cause__in=[Attempt.Cause.PROVIDER, Attempt.Cause.TIMEOUT]).exists()
            and run.task_versions.items() <= installed
            and may_play(run)
            and is_worker_alive(EVALUATIONS)
        ):
            start_run(run, Endpoint.from_environment())


def refresh_judgements() -> None:
    """First those that wait for the judge; then the others in turn, which is how a regrade reaches the board."""
    if Grade.objects.filter(source=Grade.Source.JUDGE).exists():
        finished = Submission.objects.filter(status=Submission.Status.FINISHED)
        finished = finished.exclude(judge_checked_at__gt=timezone.now() - _JUDGEMENT_STANDS)
        ids = finished.order_by(F("judge_checked_at").asc(nulls_first=True), "id").values_list("id", flat=True)
        for id in ids[:_JUDGEMENTS_AT_ONCE]:
            services.refresh_judgement(id)
