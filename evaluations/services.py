"""Starting and ending runs. Each function locks the run's row, and brings the instance that it is given up to date."""

from collections.abc import Iterable
from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.db.models.functions import Now
from django.utils import timezone

from deskbench.agents import Endpoint
from deskbench.errors import Conflict
from deskbench.registry import installed_task
from episodes.models import Episode
from evaluations.access import fingerprint
from evaluations.models import Attempt, Run
from evaluations.selectors import is_interrupted
from evaluations.setup import needs_own_worker
from evaluations.summary import summarise_scores
from workers.wake import wake_on_commit

PLAY_TASK = "evaluations.play"
_TRIES_PER_START = 2


def lock(run: Run) -> None:
    run.refresh_from_db(from_queryset=Run.objects.select_for_update())


def check_versions(run: Run) -> None:
    """A run is played to its end under the versions that it began with, so they must be installed."""
    for task_id, version in run.task_versions.items():
        installed_task(task_id, version, "This run")


@transaction.atomic
def start_run(run: Run, endpoint: Endpoint | None = None) -> None:
    """Starts a run, or goes on with one that was stopped, whose unscored attempts are then tried again.

    With `endpoint`, only workers that have that endpoint and key play a model. Without it, they use their own key,
    and the endpoint where the run began or else their own.
    """
    lock(run)
    if run.status == Run.Status.COMPLETED:
        return
    check_versions(run)
    if "endpoint" in run.setup:
        run.endpoint = run.setup["endpoint"]
    elif "key_env" in run.setup:
        run.endpoint = ""  # Its own worker's, which a resume may change.
    elif run.kind == Run.Kind.MODEL:
        run.endpoint, run.access = (endpoint.public_url, fingerprint(endpoint)) if endpoint else (run.endpoint, "")
    if run.attempts.count() < run.size:
        raise Conflict(
            f"{run} does not have all its attempts: it is still being made, or was cut off. Start a new run."
        )
    if run.status != Run.Status.PENDING:
        unscored = run.attempts.filter(status=Attempt.Status.UNSCORED)
        unscored.update(status=Attempt.Status.PENDING, tries=0, cause="", error="")
        # Those that expired while the run stood still.
        expired = Episode.objects.filter(group=run.id, status=Episode.Status.ABANDONED, published=False)
        expired.update(status=Episode.Status.OPEN, updated_at=timezone.now())
    run.status, run.error, run.finished_at = Run.Status.RUNNING, "", None
    run.mean = run.low = run.high = None
    run.save()
    tend_runs([run])
    if not needs_own_worker(run):
        wake_on_commit(PLAY_TASK, str(run.id))


def resume_on_workers(run: Run) -> None:
    """For staff who are not at a shell."""
    if needs_own_worker(run):
        raise Conflict(f"This run needs its owner's code or keys. Go on with: deskbench eval --resume {run.id}")
    if run.status != Run.Status.RUNNING or is_interrupted(run):
        start_run(run)


def tend_runs(runs: Iterable[Run]) -> None:
    """Called often by each process that may play these runs, so that they do not count as interrupted."""
    stale = Now() - timedelta(seconds=settings.DESKBENCH_LEASE_SECONDS / 2)
    due = Run.objects.filter(id__in=[run.id for run in runs], finished_at=None, tended_at__lt=stale)
    # Looking first spares SQLite's write lock.
    if due.exists():
        due.update(tended_at=Now())


def adjust_run(run: Run, concurrency: int | None, timeout: float | None, max_tokens: int | None = None) -> None:
    """The settings that change no score: a reply that a limit cuts off has none."""
    if max_tokens and run.kind == Run.Kind.MODEL:
        run.sampling = {**run.sampling, "max_tokens": max_tokens}
    run.concurrency, run.timeout = concurrency or run.concurrency, timeout or run.timeout
    run.save(update_fields=["concurrency", "timeout", "sampling"])


@transaction.atomic
def cancel_run(run: Run) -> bool:
    """False if it was over already. Its workers stop within a second, and `start_run` goes on with it."""
    lock(run)
    if run.is_over:
        return False
    _end(run, Run.Status.CANCELLED)
    return True


@transaction.atomic
def stop_run(run: Run, error: str) -> None:
    """For a fault that every attempt would meet: those that are left become unscored."""
    lock(run)
    if run.status == Run.Status.RUNNING:
        left = run.attempts.filter(status=Attempt.Status.PENDING)
        left.update(status=Attempt.Status.UNSCORED, cause=Attempt.Cause.STOPPED, error=error)
        _end(run, _status_by_attempts(run), error)


@transaction.atomic
def finish_run_if_played(run: Run) -> None:
    lock(run)
    if run.status != Run.Status.RUNNING or run.attempts.filter(status=Attempt.Status.PENDING).exists():
        return
    status = _status_by_attempts(run)
    unscored = run.attempts.filter(status=Attempt.Status.UNSCORED)
    if status == Run.Status.PARTIAL:
        # The provider did serve other attempts, so its failure may have passed.
        passing = unscored.filter(cause__in=[Attempt.Cause.PROVIDER, Attempt.Cause.TIMEOUT], tries__lt=_TRIES_PER_START)
        if passing.update(status=Attempt.Status.PENDING, cause="", error=""):
            return
    _end(run, status, unscored.order_by("position").values_list("error", flat=True).first() or "")


def _status_by_attempts(run: Run) -> Run.Status:
    if not run.attempts.filter(status=Attempt.Status.UNSCORED).exists():
        return Run.Status.COMPLETED
    return Run.Status.PARTIAL if run.attempts.filter(status=Attempt.Status.SCORED).exists() else Run.Status.FAILED


def store_mean(run: Run) -> None:
    """Call it with the run locked."""
    summary = summarise_scores(run)
    run.mean, (run.low, run.high) = summary["mean"], summary["ci95"] or (None, None)
    run.save(update_fields=["mean", "low", "high"])


def _end(run: Run, status: Run.Status, error: str = "") -> None:
    store_mean(run)
    run.status, run.error, run.finished_at = status, error, timezone.now()
    run.save()
