import gc
import sys

from celery import shared_task

from evaluations.playing.drain import drain_run
from evaluations.services import PLAY_TASK
from workers.task import stopping


@shared_task(name=PLAY_TASK)
def play(run_id: str) -> None:
    # A full collection, or a writer thread that waits 5 ms for each turn, holds up every attempt at once.
    gc.set_threshold(20_000, 20, 20)
    sys.setswitchinterval(0.001)
    drain_run(run_id, stopping)
