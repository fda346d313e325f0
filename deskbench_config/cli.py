"""The `deskbench` command: Django's command runner, with hyphens in names and errors on one line."""

import os
import sys

import django
from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line, get_commands, load_command_class
from django.db import InterfaceError, OperationalError

from deskbench import __version__
from deskbench.errors import DeskbenchError

_DJANGO_COMMANDS_THAT_NEED_TABLES = ("createsuperuser", "changepassword")


def main() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "deskbench_config.settings"
    try:
        _run(sys.argv[1:])
    except (DeskbenchError, ImproperlyConfigured) as error:
        sys.exit(f"deskbench: {error}")
    except (OperationalError, InterfaceError) as error:
        sys.exit(f"deskbench: the database cannot be used: {' '.join(str(error).split())}")
    except KeyboardInterrupt:
        sys.exit(130)
    except BrokenPipeError:
        # The reader has left, as `head` does. Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(141)


def _run(arguments: list[str]) -> None:
    if arguments in (["--version"], ["version"]):
        print(__version__)
        return
    django.setup()
    if arguments in ([], ["-h"], ["--help"], ["help"]):
        print(_overview())
        return
    position = 1 if arguments[0] == "help" else 0
    if not arguments[position].startswith("-"):
        arguments[position] = arguments[position].replace("-", "_")
    if arguments[0] in _DJANGO_COMMANDS_THAT_NEED_TABLES:
        from workers.commands import migrate

        migrate()
    execute_from_command_line(["deskbench", *arguments])


def _overview() -> str:
    ours = {name: app for name, app in get_commands().items() if not app.startswith(("django", "rest_", "drf_"))}
    lines = [
        f"  {name.replace('_', '-'):<17}{load_command_class(app, name).help.splitlines()[0]}"
        for name, app in sorted(ours.items())
    ]
    return "\n".join(
        [
            "usage: deskbench COMMAND [options]\n",
            *lines,
            "\n`deskbench COMMAND --help` lists a command's options.",
            "Django's commands work too, such as `createsuperuser`; `deskbench help --commands` lists them.",
        ]
    )
