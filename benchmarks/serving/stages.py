"""Starting each server, and reading its CPU time and memory."""

import sys
import tempfile
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import psutil
import uvloop

from benchmarks.serving.load import Client, Measure, measure
from tests.support.environment import clean_environment
from tests.support.programs import Postgres
from tests.support.servers import Server, Site


class RunningServer(NamedTuple):
    port: int
    process: psutil.Process
    database: psutil.Process | None = None

    def megabytes(self) -> float:
        return self.process.memory_info().rss / 1e6

    def cpu_seconds(self) -> float:
        """Of every thread, and of Postgres's processes too."""
        processes = [self.process, *([self.database, *self.database.children()] if self.database else [])]
        seconds = 0.0
        for process in processes:
            with suppress(psutil.NoSuchProcess):  # It has ended, and its parent's figure for children has its time.
                seconds += sum(process.cpu_times()[:4])
        return seconds

    def measure(self, client: Client, clients: int, task_id: str, seconds: float) -> Measure:
        return uvloop.run(measure(client, clients, self.port, task_id, seconds, self.cpu_seconds))


@contextmanager
def deskbench(postgres: Postgres | None) -> Iterator[RunningServer]:
    settings, database = {}, None
    if postgres:
        settings = {"DATABASE_URL": postgres.new_database()}
        database = psutil.Process(int((postgres.folder / "data/postmaster.pid").read_text().split()[0]))
    with tempfile.TemporaryDirectory() as home, Site(home, **settings) as site:
        server = site.serve()
        yield RunningServer(server.port, psutil.Process(server.process.pid), database)


def peer(task_id: str, on_the_loop: bool) -> AbstractContextManager[RunningServer]:
    return _script("peer.py", task_id, *["--on-the-loop"] * on_the_loop)


def echo() -> AbstractContextManager[RunningServer]:
    return _script("echo.py")


@contextmanager
def _script(name: str, *arguments: str) -> Iterator[RunningServer]:
    command = [sys.executable, str(Path(__file__).with_name(name)), *arguments]
    with tempfile.TemporaryDirectory() as folder:
        server = Server([], clean_environment(DESKBENCH_HOME=folder), Path(folder, "log"), command)
        try:
            yield RunningServer(server.port, psutil.Process(server.process.pid))
        finally:
            server.kill()
