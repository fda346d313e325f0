"""Starting each server, and reading its memory."""

import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import psutil

from tests.support.environment import clean_environment
from tests.support.programs import Postgres
from tests.support.servers import Server, Site


@contextmanager
def deskbench(postgres: Postgres | None) -> Iterator[Server]:
    settings = {"DATABASE_URL": postgres.new_database()} if postgres else {}
    with tempfile.TemporaryDirectory() as home, Site(home, **settings) as site:
        yield site.serve()


@contextmanager
def peer(task_id: str, on_the_loop: bool) -> Iterator[Server]:
    command = [sys.executable, str(Path(__file__).with_name("peer.py")), task_id, *["--on-the-loop"] * on_the_loop]
    with tempfile.TemporaryDirectory() as folder:
        server = Server([], clean_environment(), Path(folder, "log"), command)
        try:
            yield server
        finally:
            server.kill()


def megabytes(server: Server) -> float:
    return psutil.Process(server.process.pid).memory_info().rss / 1e6
