from collections import Counter
from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from deskbench_config.management.index import SUMMARIES
from episodes.persona_sets import check_set_name, import_set
from schemeenv.env.applicants import read_applicant_list
from workers.commands import DatabaseCommand


class Command(DatabaseCommand):
    help = SUMMARIES["import_personas"]

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--name", required=True, metavar="SET", help="The set is played as this split.")

    def handle(self, *args: Any, **options: Any) -> None:
        name = options["name"]
        check_set_name(name)
        applicants = read_applicant_list(options["file"])
        cases = applicants.cases
        import_set(name, "schemeenv", cases)
        self.stdout.write(f"Imported {len(cases)} applicants as {name}:")
        for kind, count in Counter(case.kind for case in cases).most_common():
            self.stdout.write(f"{count:7} {kind}")
        for notice in applicants.notices():
            self.stdout.write(notice)
        self.stdout.write(f"Evaluate on them: deskbench eval --agent oracle --split {name}")
