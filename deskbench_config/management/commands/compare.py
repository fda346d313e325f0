import json
from argparse import ArgumentParser
from typing import Any

from django.core.management import CommandError

from deskbench.desk import Json
from deskbench.errors import DeskbenchError
from deskbench_config.management.index import SUMMARIES
from evaluations.comparison import compare
from evaluations.console.tables import comparison_tables, render
from evaluations.models import Run
from evaluations.selectors import find_run
from workers.commands import DatabaseCommand

PARTIAL, TOO_LOW = 3, 4


class Command(DatabaseCommand):
    help = SUMMARIES["compare"]

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("runs", nargs=2, metavar="RUN", help="A run's id, the start of it, or its name.")
        parser.add_argument("--top", type=int, default=10, metavar="N", help="Cases to list. Default: %(default)s.")
        parser.add_argument(
            "--fail-on-regression",
            action="store_true",
            help="Exit with 4 if the first run, the new one, scores lower than the second by more than chance.",
        )
        parser.add_argument("--json", action="store_true", help="Print JSON in place of the tables.")

    def handle(self, *args: Any, **options: Any) -> None:
        if options["top"] < 0:
            raise CommandError("--top must be 0 or more.")
        try:
            first, second = map(find_run, options["runs"])
            result = compare(first, second, options["top"])
        except DeskbenchError as error:
            raise CommandError(str(error)) from None
        self.stdout.write(json.dumps(result) if options["json"] else render(comparison_tables(result)))
        if options["fail_on_regression"]:
            _check_regression(first, second, result)


def _check_regression(new: Run, old: Run, result: Json) -> None:
    if result["ci95"][1] < 0:
        message = f"A regression: {new} scores {-result['difference']:.3f} lower than {old}."
        raise CommandError(message, returncode=TOO_LOW)
    if new == old:
        raise CommandError(f"Both names mean {new}, so no regression could show.")
    # Few pairs give a wide interval, which would pass anything.
    for run, side in zip((new, old), result["runs"], strict=True):
        if run.status != Run.Status.COMPLETED:
            message = f"{run} is {side['status']}, so a regression is not ruled out."
            raise CommandError(f"{message} Go on with: deskbench eval --resume {run.id}", returncode=PARTIAL)
