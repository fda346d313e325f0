from argparse import ArgumentParser, Namespace
from typing import Any

from django.core.management import BaseCommand

from evaluations.reports import cli


class Command(BaseCommand):
    help = "Build a bundle's summary and charts from its CSV and logs."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        cli.add_arguments(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        if code := cli.report(Namespace(**options)):
            raise SystemExit(code)
