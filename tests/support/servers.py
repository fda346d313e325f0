"""A real installation of Deskbench: a home folder and a database, with servers and workers as child processes."""

import signal
import sqlite3
import subprocess
import sys
from contextlib import closing, suppress
from functools import partial
from pathlib import Path

import httpx
import psycopg

from tests.support import forks
from tests.support.environment import clean_environment
from tests.support.programs import free_port, wait_until

COMMAND = [sys.executable, "-m", "deskbench_config"]
# Never used, but each client would load the certificates again.
_TLS = httpx.create_ssl_context()


class Process:
    def __init__(self, command, env, log, forked=False):
        self._command, self._env, self.log, self._forked = command, env, Path(log), forked
        self.start()

    def start(self):
        if self._forked:
            self.process = forks.start(self._command, self._env, self.log.parent, self.log, self.log)
            return
        with self.log.open("ab") as log:
            self.process = subprocess.Popen(
                self._command, env=self._env, cwd=self.log.parent, stdout=log, stderr=log, start_new_session=True
            )

    def output(self):
        return self.log.read_text()

    def kill(self):
        """`kill -9`, of its children too."""
        forks.kill_group(self.process)

    def stop(self, number=signal.SIGTERM):
        self.process.send_signal(number)
        return self.process.wait(60)


class Server(Process):
    """`start` after `kill` brings it back on the same port."""

    def __init__(self, arguments, env, log, command=COMMAND, forked=False):
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.socket_url = f"ws://127.0.0.1:{self.port}"
        self.http = httpx.Client(base_url=self.url, timeout=90, trust_env=False, verify=_TLS)
        super().__init__([*command, "serve", "--port", str(self.port), *arguments], env, log, forked)

    def start(self):
        super().start()
        wait_until(self._is_up, 120, "the server")

    def _is_up(self):
        assert self.process.poll() is None, self.output()
        with suppress(httpx.TransportError):
            return self.http.get("/health").is_success
        return False


class Site:
    """Keyword arguments are environment variables. Unless `forked`, each process is a new interpreter."""

    def __init__(self, home, forked=False, **settings):
        self.home, self.forked = Path(home), forked
        self.home.mkdir(parents=True, exist_ok=True)
        self.settings = {"DESKBENCH_HOME": self.home, "DESKBENCH_BASELINES": "off", **settings}
        self._processes = []

    def env(self, **settings):
        return clean_environment(**self.settings | settings)

    def _log(self):
        return self.home / f"process-{len(self._processes)}.log"

    def serve(self, *arguments, worker=False, **settings):
        arguments = arguments if worker else (*arguments, "--no-worker")
        self._processes.append(Server(arguments, self.env(**settings), self._log(), forked=self.forked))
        return self._processes[-1]

    def spawn(self, *arguments, **settings):
        """A command in the background, such as `worker`."""
        command = [*COMMAND, *map(str, arguments)]
        self._processes.append(Process(command, self.env(**settings), self._log(), self.forked))
        return self._processes[-1]

    def run(self, *arguments, check=True, cwd=None, timeout=240, **settings):
        command = [*COMMAND, *map(str, arguments)]
        run = forks.run if self.forked else partial(subprocess.run, capture_output=True, text=True)
        result = run(command, env=self.env(**settings), cwd=cwd or self.home, timeout=timeout)
        assert result.returncode == 0 or not check, result.stderr
        return result

    def create_key(self, name, staff=False):
        return self.run("create-key", name, *["--staff"] * staff).stdout.strip()

    def sql(self, statement):
        """The rows of one statement, which is committed."""
        if url := self.settings.get("DATABASE_URL"):
            connection = psycopg.connect(url, autocommit=True)
        else:
            connection = sqlite3.connect(self.home / "deskbench.sqlite3", timeout=30, isolation_level=None)
        with closing(connection):
            cursor = connection.execute(statement)
            return cursor.fetchall() if cursor.description else []

    def __enter__(self):
        return self

    def __exit__(self, *error):
        for process in self._processes:
            process.kill()


def bearer(key):
    return {"Authorization": f"Bearer {key}"}
