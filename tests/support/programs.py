"""Throw-away Postgres and Redis servers on loopback."""

import os
import pwd
import shutil
import socket
import subprocess
import tempfile
import time
import uuid
from pathlib import Path

import psycopg
import redis


class Missing(Exception):
    """A program is not installed. The message says how to get it."""


def find_program(name, debian_package, *folders):
    found = shutil.which(name) or next(filter(None, (shutil.which(name, path=folder) for folder in folders)), None)
    if found is None:
        raise Missing(f"{name} is not installed: `apt-get install {debian_package}`, or put it on PATH")
    return found


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def wait_until(check, timeout=60, what="the condition", pause=0.05):
    """The first true value that `check` gives."""
    deadline = time.monotonic() + timeout
    while not (value := check()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"Waited {timeout} s for {what}.")
        time.sleep(pause)
    return value


class Postgres:
    def __init__(self, fsync=True):
        """Without `fsync`, what is committed outlives Postgres but not the machine."""
        self._fsync = "on" if fsync else "off"
        debian = sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)
        self._programs = Path(find_program("initdb", "postgresql", *debian)).resolve().parent
        self.folder = Path(tempfile.mkdtemp(prefix="deskbench-postgres-"))
        self.port = free_port()
        self._account = {}
        if os.geteuid() == 0:  # Postgres refuses to run as root.
            nobody = pwd.getpwnam("nobody")
            os.chown(self.folder, nobody.pw_uid, nobody.pw_gid)
            self._account = {"user": nobody.pw_uid, "group": nobody.pw_gid}
        self._run("initdb", "--auth=trust", "--username=deskbench", "--encoding=UTF8", "--locale=C", "--no-sync")
        self.start()

    def _run(self, program, *arguments, check=True):
        command = [self._programs / program, "-D", self.folder / "data", *arguments]
        subprocess.run(command, cwd=self.folder, check=check, capture_output=True, **self._account)

    def client(self, program, *arguments):
        subprocess.run([self._programs / program, *arguments], check=True)

    def start(self):
        options = f"-p {self.port} -h 127.0.0.1 -k {self.folder} -c max_connections=300 -c fsync={self._fsync}"
        self._run("pg_ctl", "--wait", "--log", self.folder / "log", "--options", options, "start")

    def stop(self, mode="fast"):
        self._run("pg_ctl", "--wait", "--mode", mode, "stop", check=False)

    def url(self, database):
        return f"postgres://deskbench@127.0.0.1:{self.port}/{database}"

    def new_database(self, copy_of="template1"):
        """The URL of an empty database, or of a copy of the one with that name or URL."""
        name = f"deskbench_{uuid.uuid4().hex}"
        with psycopg.connect(self.url("postgres"), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name} TEMPLATE {copy_of.rpartition('/')[2]}")
        return self.url(name)

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.stop("immediate")
        shutil.rmtree(self.folder, ignore_errors=True)


class Redis:
    def __init__(self):
        self._program = find_program("redis-server", "redis-server")
        self.port = free_port()
        self.url = f"redis://127.0.0.1:{self.port}/0"
        self.client = redis.Redis.from_url(self.url)
        self.start()

    def start(self):
        command = [self._program, "--port", str(self.port), "--bind", "127.0.0.1", "--save", ""]
        self._process = subprocess.Popen(command, stdout=subprocess.DEVNULL, cwd=tempfile.gettempdir())
        wait_until(self._answers, what="Redis")

    def _answers(self):
        try:
            return self.client.ping()
        except redis.ConnectionError:
            return False

    def stop(self):
        self._process.kill()
        self._process.wait()

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.stop()
