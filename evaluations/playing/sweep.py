from evaluations.access import may_play
from evaluations.models import Run
from evaluations.selectors import pending_attempts
from evaluations.services import PLAY_TASK, finish_run_if_played, tend_runs
from workers.heartbeats import is_worker_alive
from workers.leases import unleased
from workers.queues import EVALUATIONS
from workers.wake import wake


def wake_running_runs() -> None:
    """Also how a second worker comes to join a run: sooner or later one of these messages reaches it."""
    for run in Run.objects.filter(status=Run.Status.RUNNING).order_by("created_at"):
        if not pending_attempts(run).exists():
            finish_run_if_played(run)
        elif may_play(run) and is_worker_alive(EVALUATIONS):
            tend_runs([run])
            if unleased(pending_attempts(run)).exists():
                wake(PLAY_TASK, str(run.id))
