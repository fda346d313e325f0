"""A worker as a child process, which ends when its parent does."""

import os
import subprocess
import sys
from collections.abc import Mapping, Sequence
from importlib.metadata import distribution
from importlib.resources import files

_STOP_SECONDS = 15


def child_command(name: str, *arguments: str) -> list[str]:
    """The command line of `deskbench NAME`, told to stop when this process does."""
    package = distribution("deskbench").entry_points.select(group="console_scripts")["deskbench"].module.split(".")[0]
    # By its path: `python -m` would look for the package among the user's files first.
    return [sys.executable, str(files(package) / "__main__.py"), name, f"--parent={os.getpid()}", *arguments]


def start_worker(
    queues: Sequence[str] | None = None, env: Mapping[str, str] | None = None
) -> "subprocess.Popen[bytes]":
    """Serves `queues`, or the shared ones. `env` is added to this process's environment.

    The worker's output goes to standard error, so that a command's standard output stays its own.
    """
    command = child_command("worker", *(f"--queue={queue}" for queue in queues or ()))
    return subprocess.Popen(command, env={**os.environ, **(env or {})}, stdin=subprocess.DEVNULL, stdout=2)


def stop_worker(worker: "subprocess.Popen[bytes]") -> None:
    worker.terminate()
    try:
        worker.wait(_STOP_SECONDS)
    except subprocess.TimeoutExpired:
        worker.kill()
        worker.wait()
