from argparse import SUPPRESS, ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management import CommandError

from deskbench.errors import quoted
from deskbench_config.management.index import SUMMARIES
from workers.commands import DatabaseCommand
from workers.parent import exit_with_parent
from workers.queues import JUDGE, SHARED, is_queue_name
from workers.run import run_worker
from workers.task import DEFAULT_CONCURRENCY

MAX_CONCURRENCY = 256


class Command(DatabaseCommand):
    help = SUMMARIES["worker"]

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--queue", "-Q", action="append", help=f"A queue to serve; repeatable. Default: {', '.join(SHARED)}."
        )
        parser.add_argument(
            "--concurrency",
            "-c",
            type=int,
            default=DEFAULT_CONCURRENCY,
            help="Tasks at once on each queue. One task works on many rows. Default: %(default)s.",
        )
        parser.add_argument("--parent", type=int, help=SUPPRESS)

    def handle(self, *args: Any, queue: list[str] | None, concurrency: int, parent: int | None, **options: Any) -> None:
        queues = list(dict.fromkeys(name for names in queue or SHARED for name in names.split(",")))
        for name in queues:
            if not is_queue_name(name):
                raise CommandError(f"{quoted(name)} is not a queue name. Use up to 100 letters, digits, '.', '_', '-'.")
        # A worker that cannot judge must neither take the judge's messages nor pass for a judge in the heartbeats.
        if JUDGE in queues and not settings.JUDGE_MODEL:
            queues.remove(JUDGE)
            if not queues:
                raise CommandError(f"The queue {JUDGE} needs a judge: set JUDGE_MODEL.")
        if not 1 <= concurrency <= MAX_CONCURRENCY:
            raise CommandError(f"--concurrency must be from 1 to {MAX_CONCURRENCY}.")
        if parent is not None:
            exit_with_parent(parent)
        if status := run_worker(queues, concurrency):
            raise CommandError("The worker stopped after the error above.", returncode=status)
