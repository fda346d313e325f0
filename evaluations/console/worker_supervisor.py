"""Making sure that someone plays a command's runs."""

import subprocess
import time
from collections.abc import Sequence
from uuid import uuid4

from episodes.grades import JUDGE_TASK
from evaluations.access import own_worker_environment
from evaluations.models import Run
from evaluations.selectors import live_shares
from evaluations.services import PLAY_TASK, stop_run, tend_runs
from evaluations.setup import needs_own_worker
from workers.heartbeats import is_worker_alive
from workers.queues import EVALUATIONS, JUDGE
from workers.spawn import start_worker, stop_worker
from workers.wake import wake

_PATIENCE_SECONDS = 3
_WAKE_SECONDS = 1
_MOST_STARTS = 3


class WorkerSupervisor:
    """The running workers get the first chance. If none takes a run up, the command starts a worker of its own.

    That one has this shell's key and working directory, and a queue that nobody else serves.
    """

    def __init__(self, runs: Sequence[Run]) -> None:
        self._runs = runs
        self._queue = f"eval-{uuid4().hex}"
        self._worker: subprocess.Popen[bytes] | None = None
        self._starts = 0
        self._current: Run | None = None
        self._taken_at = self._woken_at = 0.0

    def __enter__(self) -> "WorkerSupervisor":
        return self

    def __exit__(self, *exception: object) -> None:
        if self._worker is not None:
            stop_worker(self._worker)

    def look_after(self, run: Run) -> None:
        tend_runs(self._runs)
        now = time.monotonic()
        if run != self._current:
            self._current, self._taken_at, self._woken_at = run, now, 0.0
        if self._worker is None:
            if live_shares(run).exists():
                self._taken_at = now
            hopeful = not needs_own_worker(run) and is_worker_alive(EVALUATIONS)
            if hopeful and now - self._taken_at < _PATIENCE_SECONDS:
                return
        if not self._keep_worker():
            stop_run(run, f"The worker ended {_MOST_STARTS} times without finishing the run.")
        elif now - self._woken_at > _WAKE_SECONDS:
            self._woken_at = now
            wake(PLAY_TASK, str(run.id), queue=self._queue)

    def look_after_judging(self) -> bool:
        """False when no worker can be had."""
        if self._worker is None and is_worker_alive(JUDGE):
            return True
        wake(JUDGE_TASK)
        return self._keep_worker()

    def _keep_worker(self) -> bool:
        if self._worker is None or self._worker.poll() is not None:
            if self._starts == _MOST_STARTS:
                self._starts = 0
                return False
            self._starts += 1
            queues = [self._queue, JUDGE] if any(run.judge for run in self._runs) else [self._queue]
            self._worker = start_worker(queues, own_worker_environment(self._runs))
        return True
