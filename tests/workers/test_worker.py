"""Real worker processes."""

import signal
import socket
import sys

import pytest

from tests.support.programs import wait_until
from tests.support.servers import Process

# A worker with two tasks of its own: one that works until the worker stops, and one that leaves a mark.
BUSY_WORKER = """
from pathlib import Path
import django
django.setup()
from celery import shared_task
from workers import sweeper
from workers.commands import migrate
from workers.run import run_worker
from workers.task import stopping
from workers.wake import wake

@shared_task(name="evaluations.long")
def long(number):
    Path(f"long-{number}").touch()
    stopping.wait()
    Path(f"released-{number}").touch()

@shared_task(name="grading.short")
def short():
    Path("judged").touch()

def sweep():
    for number in range(10):
        wake("evaluations.long", number)
    if len(list(Path().glob("long-*"))) == 2:
        wake("grading.short")

sweeper.register(sweep, every_seconds=0.2)
migrate()
raise SystemExit(run_worker(["judge", "evaluations"], 2))
"""

PARENT = """
from workers.spawn import start_worker
start_worker(["private"], env={"DESKBENCH_LOG_LEVEL": "info"}).wait()
"""


def python(site, script):
    env = site.env(DJANGO_SETTINGS_MODULE="deskbench_config.settings")
    return Process([sys.executable, "-c", script], env, site.home / "script.log", forked=True)


def test_long_tasks_never_starve_another_queue_and_return_on_sigterm(make_site):
    site = make_site()
    worker = python(site, BUSY_WORKER)
    try:
        wait_until((site.home / "judged").exists, 120)
        assert worker.stop() == 0
    finally:
        worker.kill()
    assert len(list(site.home.glob("long-*"))) == len(list(site.home.glob("released-*"))) == 2


def test_a_child_worker_stops_when_its_parent_is_killed(make_site):
    site = make_site()
    parent = python(site, PARENT)
    try:
        wait_until(lambda: "serves private" in parent.output(), 120)
        assert wait_until(lambda: site.sql("SELECT queue FROM workers_heartbeat")) == [("private",)]
        (site.home / "broker" / "private").mkdir(parents=True)
        parent.stop(signal.SIGKILL)
        wait_until(lambda: " stopped" in parent.output())
        assert site.sql("SELECT queue FROM workers_heartbeat") == []
        assert not (site.home / "broker" / "private").exists()
    finally:
        parent.kill()


def test_a_worker_waits_for_its_broker_and_can_be_stopped_meanwhile(make_site):
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        url = f"redis://:hunter2secret@127.0.0.1:{reserved.getsockname()[1]}/0"
        worker = make_site(CELERY_BROKER_URL=url).spawn("worker")
        wait_until(lambda: "Cannot connect" in worker.output(), 120)
        assert worker.stop() == 0
    assert "hunter2secret" not in worker.output()


@pytest.mark.parametrize(
    ("arguments", "settings", "cause"),
    [
        (["--queue=../up"], {}, "not a queue name"),
        (["--concurrency=0"], {}, "--concurrency"),
        (["--queue=judge"], {}, "JUDGE_MODEL"),
        ([], {"CELERY_BROKER_URL": "nonsense://x"}, "CELERY_BROKER_URL"),
    ],
)
def test_a_mistake_is_named(make_site, arguments, settings, cause):
    result = make_site(**settings).run("worker", *arguments, check=False, timeout=60)
    assert result.returncode == 1
    assert cause in result.stderr
    assert "Traceback" not in result.stderr
