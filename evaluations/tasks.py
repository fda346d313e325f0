from celery import shared_task

from evaluations.playing.drain import drain_run
from evaluations.services import PLAY_TASK
from workers.task import stopping
from workers.tuning import tune_interpreter


@shared_task(name=PLAY_TASK)
def play(run_id: str) -> None:
    tune_interpreter()
    drain_run(run_id, stopping)
