from datetime import timedelta
from typing import Any

from django.core.management import CommandError, CommandParser
from django.utils import timezone

from deskbench_config.management.index import SUMMARIES
from episodes.upkeep import practice_before, prune
from workers.commands import DatabaseCommand


class Command(DatabaseCommand):
    help = SUMMARIES["prune"]

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--days", type=float, default=30, help="Keep those played since. Default: %(default)s.")
        parser.add_argument("--dry-run", action="store_true", help="Only count them.")

    def handle(self, *args: Any, **options: Any) -> None:
        if not 0 <= options["days"] <= 36_500:
            raise CommandError("--days must be from 0 to 36500.")
        moment = timezone.now() - timedelta(days=options["days"])
        verb, count = (
            ("to remove", practice_before(moment).count()) if options["dry_run"] else ("removed", prune(moment))
        )
        self.stdout.write(f"Practice episodes {verb}, last played before {moment:%Y-%m-%d %H:%M} UTC: {count}.")
