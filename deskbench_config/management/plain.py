"""Commands that need no database, and so run without Django."""

import os
import sys
from argparse import SUPPRESS, ArgumentParser
from collections.abc import Callable, Sequence
from contextlib import redirect_stderr, redirect_stdout
from functools import cache
from typing import Any

from deskbench import __version__
from deskbench.errors import DeskbenchError


class CommandFailed(DeskbenchError):
    """Ends a plain command with its message and exit code 1."""


class PlainCommand:
    """Name the subclass `Plain`, write with `print`, and end the module with `__getattr__ = for_django(Plain)`."""

    help = ""

    def add_arguments(self, parser: Any) -> None:
        """Adds the command's options to an `ArgumentParser`."""

    def handle(self, *args: Any, **options: Any) -> None:
        raise NotImplementedError

    def run(self, name: str, arguments: Sequence[str]) -> None:
        parser = ArgumentParser(prog=f"deskbench {name}", description=self.help)
        self.add_arguments(parser)
        _add_django_flags(parser)
        options = parser.parse_args(arguments)
        if options.pythonpath:
            sys.path.insert(0, options.pythonpath)
        if options.no_color or options.force_color:
            os.environ["NO_COLOR" if options.no_color else "FORCE_COLOR"] = "1"
        try:
            self.handle(**vars(options))
        except CommandFailed as error:
            if options.traceback:
                sys.excepthook(type(error), error, error.__traceback__)
            raise


def _add_django_flags(parser: ArgumentParser) -> None:
    """Released command lines may pass these. No help shows them."""
    parser.add_argument("--version", action="version", version=__version__, help=SUPPRESS)
    parser.add_argument("-v", "--verbosity", type=int, choices=range(4), default=1, help=SUPPRESS)
    for flag in ("--settings", "--pythonpath"):
        parser.add_argument(flag, help=SUPPRESS)
    for flag in ("--traceback", "--no-color", "--force-color"):
        parser.add_argument(flag, action="store_true", help=SUPPRESS)


def for_django(plain: type[PlainCommand]) -> Callable[[str], type]:
    """A module's `__getattr__`. It makes the `Command` that `call_command` looks for only when that is asked for."""

    @cache
    def attribute(name: str) -> type:
        if name != "Command":
            raise AttributeError(f"module {plain.__module__!r} has no attribute {name!r}")
        return _django_command(plain)

    return attribute


def _django_command(plain: Any) -> type:
    from django.core.management import BaseCommand, CommandError

    class Command(plain, BaseCommand):
        __module__ = plain.__module__
        requires_system_checks: list[str] = []

        def handle(self, *args: Any, **options: Any) -> None:
            # The wrappers themselves would end each of `print`'s writes with a line break.
            with redirect_stdout(self.stdout._out), redirect_stderr(self.stderr._out):
                try:
                    super().handle(*args, **options)
                except CommandFailed as error:
                    raise CommandError(str(error)) from None

    return Command
