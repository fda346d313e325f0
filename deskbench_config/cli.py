"""The `deskbench` command. It starts Django only for a command that needs the database."""

import errno
import os
import sys
from importlib import import_module
from importlib.util import find_spec

from deskbench import __version__
from deskbench.errors import DeskbenchError
from deskbench_config.management.index import PLAIN, SUMMARIES

_HELP_FLAGS = ("-h", "--help")
_DJANGO_COMMANDS_THAT_NEED_TABLES = ("createsuperuser", "changepassword")


def main() -> None:
    try:
        _run(sys.argv[1:])
    except DeskbenchError as error:
        sys.exit(f"deskbench: {error}")
    except ModuleNotFoundError as error:
        if find_spec("django"):
            raise
        sys.exit(f"deskbench: this command needs `{error.name}`, which the light install leaves out: pip install .")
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
    if arguments in ([], ["-h"], ["--help"], ["help"]):
        print(_overview())
        return
    if arguments[0] == "help" and not arguments[1].startswith("-"):
        arguments = [arguments[1], "--help"]
    name, *rest = arguments
    if not name.startswith("-"):
        name = name.replace("-", "_")
    _prepare()
    if name in PLAIN:
        import_module(f"deskbench_config.management.commands.{name}").Plain().run(name, rest)
    else:
        _run_with_django(name, rest)


def _prepare() -> None:
    from deskbench.env_file import load_env_file
    from deskbench.own_packages import prefer_own_packages

    prefer_own_packages()
    load_env_file()


def _run_with_django(name: str, arguments: list[str]) -> None:
    import django
    from django.conf import settings
    from django.core.exceptions import ImproperlyConfigured
    from django.core.management import execute_from_command_line

    from deskbench_config.apps import INSTALLED_APPS
    from workers.outages import DATABASE_AWAY

    os.environ["DJANGO_SETTINGS_MODULE"] = "deskbench_config.settings"
    only_help = any(flag in arguments for flag in _HELP_FLAGS) and "--" not in arguments
    try:
        if only_help and name in SUMMARIES and not settings.configured:
            # The real settings would make a home folder and a secret key.
            settings.configure(INSTALLED_APPS=INSTALLED_APPS)
        django.setup()
        if name in _DJANGO_COMMANDS_THAT_NEED_TABLES and not only_help:
            from workers.commands import migrate

            migrate()
        execute_from_command_line(["deskbench", name, *arguments])
    except ImproperlyConfigured as error:
        raise DeskbenchError(str(error)) from None
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT):
            raise
        raise DeskbenchError(f"the disk is full: {error}") from None
    except DATABASE_AWAY as error:
        raise DeskbenchError(
            f"the database cannot be used: {' '.join(str(error).split())}{_full_disk_note()}"
        ) from None


def _full_disk_note() -> str:
    """SQLite may call a full disk only an I/O error."""
    from pathlib import Path
    from shutil import disk_usage

    from django.db import connection

    folder = Path(connection.settings_dict["NAME"]).absolute().parent
    is_full = connection.vendor == "sqlite" and folder.is_dir() and disk_usage(folder).free < 2**20
    return f". The disk that holds {folder} is full." if is_full else ""


def _overview() -> str:
    def listed(plain: bool) -> list[str]:
        names = sorted(name for name in SUMMARIES if (name in PLAIN) == plain)
        return [f"  {name.replace('_', '-'):<17}{SUMMARIES[name]}" for name in names]

    return "\n".join(
        [
            "usage: deskbench COMMAND [options]",
            "\nWith the database, which is made and migrated as needed:",
            *listed(plain=False),
            "\nWithout it:",
            *listed(plain=True),
            "\n`deskbench COMMAND --help` lists a command's options.",
            "Settings come from the environment, then from a .env in the current folder.",
            "Django's commands work too, such as `createsuperuser`; `deskbench help --commands` lists them.",
        ]
    )
