import json
from argparse import ArgumentParser
from typing import Any

from django.core.management import CommandError

from deskbench.errors import DeskbenchError
from deskbench_config.management.index import SUMMARIES
from evaluations.comparison import compare
from evaluations.console.tables import comparison_tables, render
from evaluations.selectors import find_run
from workers.commands import DatabaseCommand


class Command(DatabaseCommand):
    help = SUMMARIES["compare"]

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("runs", nargs=2, metavar="RUN", help="A run's id, or the start of it.")
        parser.add_argument("--top", type=int, default=10, metavar="N", help="Cases to list. Default: %(default)s.")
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
