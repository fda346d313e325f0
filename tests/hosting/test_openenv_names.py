"""The names that OpenEnv's tools and users expect in a checkout."""

import subprocess
import sys
from contextlib import contextmanager, suppress

import httpx
import pytest
import yaml

from deskbench.own_packages import ROOT
from deskbench.registry import all_tasks
from tests.support.programs import free_port, wait_until
from tests.support.servers import Process

MANIFEST = yaml.safe_load((ROOT / "openenv.yaml").read_text())
NO_WORKER = "No worker is running to judge"


def uvicorn_command(app, port):
    return [sys.executable, "-m", "uvicorn", app, f"--app-dir={ROOT}", f"--port={port}"]


@contextmanager
def uvicorn(site, app, *flags):
    port = free_port()
    process = Process([*uvicorn_command(app, port), *flags], site.env(), site.home / "uvicorn.log")

    def first_reset():
        assert process.process.poll() is None, process.output()
        with suppress(httpx.TransportError):
            return httpx.post(f"http://127.0.0.1:{port}/reset", json={}, timeout=90, trust_env=False)

    try:
        assert wait_until(first_reset, 120, "uvicorn").status_code == 200
        yield process
    finally:
        process.kill()


@pytest.mark.parametrize(("app", "database"), [("server.app:app", "sqlite"), (MANIFEST["app"], "postgres")])
def test_under_bare_uvicorn_each_process_migrates_and_says_that_no_worker_is_there(make_site, app, database):
    with uvicorn(make_site(database), app, "--workers=2") as process:
        wait_until(lambda: process.output().count(NO_WORKER) == 2, 120, "both processes")
        assert "Traceback" not in process.output()


def test_it_is_quiet_when_a_worker_is_there(make_site):
    site = make_site()
    site.run("prune")
    site.spawn("worker")
    wait_until(lambda: site.sql("SELECT 1 FROM workers_heartbeat"), what="the worker")
    with uvicorn(site, "server.app:app") as process:
        assert NO_WORKER not in process.output()


def test_it_does_not_start_without_its_database(make_site, tmp_path):
    env = make_site().env(DATABASE_URL=f"sqlite:///{tmp_path}/absent/db.sqlite3")
    command = uvicorn_command("server.app:app", free_port())
    result = subprocess.run(command, env=env, capture_output=True, text=True, timeout=120)
    assert result.returncode != 0
    assert "The database could not be prepared: unable to open" in result.stderr
    assert "Traceback" not in result.stderr


def test_the_clients_and_models_play():
    from client import BankSupportEnv, SchemeEnv
    from models import BankSupportAction, SchemeAction

    for env, action in (
        (BankSupportEnv(), BankSupportAction(agent_response="Hello.")),
        (SchemeEnv(), SchemeAction(action_type="ask_question", value="age")),
    ):
        with env:
            env.reset(seed=1)
            assert env.step(action).reward is not None


def test_the_manifest_lists_every_task_with_its_graders():
    assert MANIFEST["tasks"] == [
        {"id": task.id, "desk": desk.name, "max_steps": task.max_steps, "graders": ["rules", *["judge"] * task.judged]}
        for desk, task in all_tasks().values()
    ]
