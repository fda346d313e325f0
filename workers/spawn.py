"""A worker as a child process, which ends when its parent does."""

import os
import subprocess
import sys
from collections.abc import Mapping, Sequence

_STOP_SECONDS = 15


def start_worker(
    queues: Sequence[str] | None = None, env: Mapping[str, str] | None = None
) -> "subprocess.Popen[bytes]":
    """Serves `queues`, or the shared ones. `env` is added to this process's environment.

    The worker's output goes to standard error, so that a command's standard output stays its own.
    """
    command = [sys.executable, "-m", "deskbench_config", "worker", "--parent", str(os.getpid())]
    command += [f"--queue={queue}" for queue in queues or ()]
    return subprocess.Popen(command, env={**os.environ, **(env or {})}, stdin=subprocess.DEVNULL, stdout=2)


def stop_worker(worker: "subprocess.Popen[bytes]") -> None:
    worker.terminate()
    try:
        worker.wait(_STOP_SECONDS)
    except subprocess.TimeoutExpired:
        worker.kill()
        worker.wait()
