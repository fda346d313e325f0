from argparse import ArgumentParser, Namespace
from typing import Any

from deskbench_config.management.index import SUMMARIES
from deskbench_config.management.plain import PlainCommand, for_django
from evaluations.reports import cli


class Plain(PlainCommand):
    help = SUMMARIES["report"]

    def add_arguments(self, parser: ArgumentParser) -> None:
        cli.add_arguments(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        if code := cli.report(Namespace(**options)):
            raise SystemExit(code)


__getattr__ = for_django(Plain)
