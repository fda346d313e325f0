"""Playing runs one after another, with their progress on standard error."""

import time
from collections.abc import Sequence
from contextlib import suppress

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn
from rich.table import Column

from deskbench.agents import Endpoint
from deskbench.errors import Unavailable
from episodes.models import Grade
from episodes.play.database import reconnecting
from evaluations.console.worker_supervisor import WorkerSupervisor
from evaluations.models import Run
from evaluations.selectors import judge_grades, with_counts
from evaluations.services import start_run

_POLL_SECONDS = 0.2
_LINE_SECONDS = 10


def play_runs(runs: Sequence[Run], endpoint: Endpoint | None) -> None:
    """Returns when each is over. In turn, so that an endpoint never sees more than one run's concurrency."""
    with WorkerSupervisor(runs) as supervisor, _Display() as display:
        for run in runs:
            start_run(run, endpoint)
            display.begin(run.agent, run.size)
            while True:
                with suppress(Unavailable):
                    if reconnecting(_poll, run, supervisor, display):
                        break
                time.sleep(_POLL_SECONDS)
        for run in runs:
            if run.judge:
                _wait_for_judge(run, supervisor, display)


def _poll(run: Run, supervisor: WorkerSupervisor, display: "_Display") -> bool:
    counts = with_counts(Run.objects.filter(id=run.id)).values_list("finished_at", "scored", "unscored")  # type: ignore[misc]
    finished_at, scored, unscored = counts.get()
    display.show(scored + unscored, f"{unscored} unscored" if unscored else "", last=finished_at is not None)
    if finished_at is None:
        supervisor.look_after(run)
    return finished_at is not None


def _wait_for_judge(run: Run, supervisor: WorkerSupervisor, display: "_Display") -> None:
    waiting = judge_grades(run, Grade.Status.PENDING)
    if total := waiting.count():
        display.begin(f"Judging {run.agent}", total)
        while (left := waiting.count()) and supervisor.look_after_judging():
            display.show(total - left)
            time.sleep(_POLL_SECONDS)
        display.show(total - left, last=True)


class _Display(Progress):
    """Bars in a terminal; elsewhere a line now and then."""

    def __init__(self) -> None:
        console = Console(stderr=True)
        super().__init__(
            TextColumn("{task.description}", markup=False, table_column=Column(no_wrap=True, max_width=40)),
            BarColumn(),
            MofNCompleteColumn(),
            TimeRemainingColumn(elapsed_when_finished=True),
            TextColumn("{task.fields[note]}", style="yellow"),
            console=console,
            disable=not console.is_terminal,
            refresh_per_second=4,
        )
        self._printed_at = time.monotonic()

    def begin(self, name: str, total: int) -> None:
        self.add_task(name, total=total, note="")

    def show(self, done: int, note: str = "", last: bool = False) -> None:
        task = self.tasks[-1]
        self.update(task.id, completed=done, note=note)
        if self.disable and (last or time.monotonic() - self._printed_at > _LINE_SECONDS):
            self._printed_at = time.monotonic()
            self.console.out(f"{task.description}: {done}/{task.total} {note}".rstrip(), highlight=False)
