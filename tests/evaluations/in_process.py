"""Runs and commands with no worker: this process plays them, by the code that a worker's task calls."""

import threading
from io import StringIO

from django.core.management import call_command

from evaluations.creation import create_run
from evaluations.playing.drain import drain_run
from evaluations.services import start_run
from evaluations.spec import RunSpec


def play_runs(runs, endpoint=None):
    for run in runs:
        start_run(run)
        drain_run(str(run.id), threading.Event())
        run.refresh_from_db()


def played(agent="", **spec):
    run = create_run(RunSpec(agent=agent, **spec))
    play_runs([run])
    return run


def command(*arguments):
    call_command(*map(str, arguments), stdout=(output := StringIO()), stderr=StringIO())
    return output.getvalue()
