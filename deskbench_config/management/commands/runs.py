import json
from argparse import ArgumentParser
from typing import Any

from django.core.management import CommandError

from deskbench_config.management.index import SUMMARIES
from evaluations.api.serializers import RunSerializer
from evaluations.console.tables import render, run_list
from evaluations.models import Run
from evaluations.selectors import INTERRUPTED, named, with_counts, with_status
from workers.commands import DatabaseCommand

MAX_LIMIT = 10_000


class Command(DatabaseCommand):
    help = SUMMARIES["runs"]

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--name", help="Only the runs of this model, agent or label.")
        parser.add_argument("--status", choices=[*Run.Status.values, INTERRUPTED])
        parser.add_argument("--limit", type=int, default=20, metavar="N", help="Default: the latest %(default)s.")
        parser.add_argument("--json", action="store_true", help="Print JSON in place of the table.")

    def handle(self, *args: Any, **options: Any) -> None:
        if not 1 <= options["limit"] <= MAX_LIMIT:
            raise CommandError(f"--limit must be from 1 to {MAX_LIMIT:,}.")
        runs = Run.objects.order_by("-created_at")
        if options["name"] is not None:
            runs = named(runs, options["name"])
        if options["status"]:
            runs = with_status(runs, options["status"])
        listed = list(RunSerializer(with_counts(runs)[: options["limit"]], many=True).data)
        if options["json"]:
            self.stdout.write(json.dumps({"runs": listed}))
        elif listed:
            self.stdout.write(render(run_list(listed, runs.count())))
        else:
            self.stdout.write("No run matches." if Run.objects.exists() else "No runs yet: `deskbench eval` plays one.")
