import os
import shlex
import shutil
import socket
import sys
from argparse import SUPPRESS
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import quote

from django.conf import settings
from django.core.management import CommandError, CommandParser
from django.db import connection

from deskbench_config import serving
from deskbench_config.management.index import SUMMARIES
from deskbench_config.shared_meters import shared_meters
from episodes.play.meters import meters
from workers.commands import DatabaseCommand
from workers.parent import exit_with_parent
from workers.spawn import start_worker

DEFAULT_PORT = 7860


class Command(DatabaseCommand):
    help = SUMMARIES["serve"]

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--host", default="127.0.0.1", help="Default: %(default)s.")
        parser.add_argument("--port", type=int, action="append", help=f"Repeatable. Default: {DEFAULT_PORT}.")
        parser.add_argument("--workers", type=int, default=1, help="Web processes. Default: 1.")
        parser.add_argument("--no-worker", action="store_true", help="Leave Celery's work to `deskbench worker`.")
        parser.add_argument("--parent", type=int, help=SUPPRESS)
        parser.add_argument("--socket", type=int, action="append", help=SUPPRESS)

    def handle(self, *args: Any, **options: Any) -> None:
        if not 1 <= options["workers"] <= 64:
            raise CommandError("--workers must be from 1 to 64.")
        from deskbench_config.asgi import application

        connection.close()
        server = serving.make_server(application)
        serving.tune_process()
        if options["parent"]:
            meters()
            exit_with_parent(options["parent"])
            server.run([socket.socket(fileno=descriptor) for descriptor in options["socket"]])
            return
        sockets = [serving.listen(options["host"], port) for port in options["port"] or [DEFAULT_PORT]]
        starters: list[Any] = [partial(serving.start_web_process, sockets)] * (options["workers"] - 1)
        with shared_meters(), serving.children(starters if options["no_worker"] else [*starters, start_worker]):
            meters()  # Takes their room on the disk now, while there may be some.
            self._announce(options["host"], [listener.getsockname()[1] for listener in sockets])
            server.run(sockets)

    def _announce(self, host: str, ports: list[int]) -> None:
        urls = [f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}" for port in ports]
        data = Path(connection.settings_dict["NAME"]).absolute().parent if connection.vendor == "sqlite" else "Postgres"
        self.stdout.write(
            f"Deskbench is serving at {' and '.join(urls)}\n"
            f"  Admin:  {urls[0]}/admin/  (make an account: {_account_command()})\n"
            f"  API:    {urls[0]}/api/v1/docs/  (access: {settings.DESKBENCH_ACCESS})\n"
            f"  Data:   {data}\n"
            "Ctrl-C stops it."
        )
        self.stdout.flush()


def _account_command() -> str:
    """A line that reaches this server's database from another terminal. A Postgres URL may hold a password."""
    program = shutil.which("deskbench", path=Path(sys.executable).parent) or shutil.which("deskbench") or "deskbench"
    line = f"{shlex.quote(program)} createsuperuser"
    if os.environ.get("DESKBENCH_HOME"):
        line = f"DESKBENCH_HOME={shlex.quote(str(settings.DESKBENCH_HOME))} {line}"
    if connection.vendor != "sqlite":
        return f"{line}, with DATABASE_URL set as it is here"
    if os.environ.get("DATABASE_URL"):
        url = f"sqlite:///{quote(str(Path(connection.settings_dict['NAME']).absolute()))}"
        return f"DATABASE_URL={shlex.quote(url)} {line}"
    return line
