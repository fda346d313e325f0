"""Running the web server, and keeping its child processes alive."""

import gc
import logging
import resource
import signal
import socket
import subprocess
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

import uvicorn

from deskbench.errors import InvalidRequest
from deskbench.wire import MAX_BATCH_BYTES
from deskbench_config.shared_meters import forget_process
from deskbench_config.socket_protocol import BudgetedSocket
from workers.spawn import child_command, stop_worker
from workers.tuning import tune_interpreter

Child = subprocess.Popen[bytes]
logger = logging.getLogger(__name__)
_FIRST_PAUSE, _LONGEST_PAUSE = 1.0, 60.0


def listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET, backlog=4096
        )
    except (OSError, OverflowError) as error:
        raise InvalidRequest(f"Cannot listen on {host} port {port}: {error}. Choose another with --port.") from None


def start_web_process(sockets: Sequence[socket.socket]) -> Child:
    descriptors = [listener.fileno() for listener in sockets]
    command = child_command("serve", *(f"--socket={descriptor}" for descriptor in descriptors))
    return subprocess.Popen(command, pass_fds=descriptors, stdin=subprocess.DEVNULL)


class KeptChild:
    """A child that is started again when it ends. While it keeps ending soon, the pause before each start doubles."""

    def __init__(self, start: Callable[[], Child], now: float) -> None:
        self._start, self._pause = start, 0.0
        self.process: Child | None = start()
        self._started_at = self._due_at = now

    def tend(self, now: float) -> None:
        if self.process is None and now >= self._due_at:
            self._started_at = now
            try:
                self.process = self._start()
            except OSError as error:
                self._wait(now, f"A process could not be started ({error.strerror})")
        elif self.process is not None and self.process.poll() is not None:
            ended, self.process = self.process, None
            forget_process(ended.pid)
            self._wait(now, f"Process {ended.pid} ended with code {ended.returncode}")

    def _wait(self, now: float, cause: str) -> None:
        was_steady = now - self._started_at >= _LONGEST_PAUSE
        self._pause = _FIRST_PAUSE if was_steady else min(max(2 * self._pause, _FIRST_PAUSE), _LONGEST_PAUSE)
        self._due_at = now + self._pause
        logger.warning("%s; starting another in %d s", cause, self._pause)


@contextmanager
def children(starters: Sequence[Callable[[], Child]]) -> Iterator[None]:
    """Starts each, starts again any that ends, and stops them all on leaving."""
    kept, leaving = [KeptChild(start, time.monotonic()) for start in starters], threading.Event()

    def watch() -> None:
        while not leaving.wait(1):
            for child in kept:
                # Ctrl-C reaches the children too, and that end is not worth a warning.
                if child.process and child.process.poll() is not None and leaving.wait(1):
                    return
                child.tend(time.monotonic())

    watcher = threading.Thread(target=watch, name="children", daemon=True)
    watcher.start()
    try:
        yield
    finally:
        leaving.set()
        watcher.join()
        running = [child.process for child in kept if child.process]
        for process in running:
            process.terminate()
        for process in running:
            stop_worker(process)


def make_server(application: Any) -> uvicorn.Server:
    server = uvicorn.Server(
        uvicorn.Config(
            application,
            lifespan="off",
            log_config=None,
            access_log=False,
            server_header=False,
            backlog=4096,
            timeout_keep_alive=75,
            timeout_graceful_shutdown=5,
            ws=BudgetedSocket,
            ws_max_size=2 * MAX_BATCH_BYTES,
            # Compression costs more time than it saves on a trainer's network, and memory for every socket.
            ws_per_message_deflate=False,
            # A client that is busy sampling may answer no ping for minutes. A dead one still fails the ping's write.
            ws_ping_interval=30,
            ws_ping_timeout=None,
        )
    )
    # Uvicorn raises its signal again once it has stopped; these handlers make that a clean exit.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: setattr(server, "should_exit", True))
    return server


def tune_process() -> None:
    with suppress(ValueError, OSError):
        most = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
        resource.setrlimit(resource.RLIMIT_NOFILE, (65_536 if most < 0 else min(most, 65_536), most))
    gc.freeze()
    tune_interpreter()
