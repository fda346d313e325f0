import itertools
import os
import re
import signal
import socket
import subprocess
from unittest import mock

import httpx
import psutil
import pytest
from django.core.exceptions import ImproperlyConfigured

from deskbench_config import environment
from deskbench_config.serving import KeptChild
from tests.support.environment import clean_environment
from tests.support.play import finish
from tests.support.programs import free_port, wait_until


def alive(processes):
    return [process for process in processes if process.is_running() and process.status() != psutil.STATUS_ZOMBIE]


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_it_serves_every_port_and_stops_cleanly_with_its_children(make_site, number):
    site, other_port = make_site(migrated=False, forked=number == signal.SIGINT), free_port()
    server = site.serve("--port", str(other_port), "--workers", "2", worker=True)
    assert httpx.get(f"http://127.0.0.1:{other_port}/health").json() == {"status": "healthy"}
    assert finish(server, "missing_data")["observation"]["grader_score"] == 1
    wait_until(lambda: site.sql("SELECT 1 FROM workers_heartbeat"), what="the worker")
    children = psutil.Process(server.process.pid).children(recursive=True)
    assert len(children) == 2
    # A terminal's Ctrl-C goes to the whole group, and a supervisor's SIGTERM to one process.
    (os.killpg if number == signal.SIGINT else os.kill)(server.process.pid, number)
    assert server.process.wait(60) == 0
    assert not alive(children)
    assert all(part in server.output() for part in (f"{server.url}/admin/", "createsuperuser"))
    assert "Traceback" not in server.output()


def test_a_dead_child_is_replaced_and_none_outlives_a_killed_server(make_site):
    server = make_site().serve("--workers", "2")
    parent = psutil.Process(server.process.pid)
    [first] = parent.children()
    first.kill()
    replacements = wait_until(lambda: [child for child in parent.children() if child != first])
    parent.kill()
    wait_until(lambda: not alive(replacements), what="the child to stop")


def test_a_fresh_home_gets_its_own_private_secret_and_no_account(make_site):
    sites = [make_site(migrated=False), make_site(migrated=False)]
    for site in sites:
        site.run("export")
    keys = [site.home / "secret_key" for site in sites]
    assert keys[0].read_text() != keys[1].read_text()
    assert keys[0].stat().st_mode & 0o077 == 0
    assert sites[0].sql("SELECT * FROM auth_user") == []


def test_a_taken_port_is_named(make_site):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = make_site().run("serve", "--port", taken.getsockname()[1], check=False)
    assert (result.returncode, "Choose another with --port" in result.stderr) == (1, True)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("DESKBENCH_ACCESS", "closed"),
        ("DESKBENCH_DEFAULT_ENV", "nope"),
        ("JUDGE_DAILY_LIMIT", "many"),
        ("DATABASE_URL", "mysql://user:hunter2@127.0.0.1/db"),
        ("CELERY_BROKER_URL", "rediss://:hunter2@127.0.0.1:1/0?ssl_cert_reqs=yes"),
        ("DESKBENCH_HOME", "/dev/null/home"),
    ],
)
def test_a_wrong_setting_is_named_on_one_line(make_site, name, value):
    result = make_site().run("serve", "--port", free_port(), check=False, timeout=60, **{name: value})
    [line] = result.stderr.splitlines()
    assert (result.returncode, name in line, "hunter2" in line) == (1, True, False)


def test_a_child_that_keeps_dying_waits_longer_each_time_until_one_lasts():
    starts, now = [], 0

    def start():
        starts.append(now)
        if len(starts) == 3:
            raise BlockingIOError(11, "No more processes")
        dies_at = now + (100 if len(starts) == 9 else 0)
        return mock.Mock(poll=lambda: 1 if now >= dies_at else None)

    child = KeptChild(start, now)
    while len(starts) < 10:
        now += 1
        child.tend(now)
    # Each end is noticed a tick later.
    assert [later - earlier for earlier, later in itertools.pairwise(starts)] == [2, 3, 4, 9, 17, 33, 61, 61, 101]


def test_an_old_sqlite_is_refused_by_name_and_postgres_is_not(monkeypatch, tmp_path):
    monkeypatch.setattr("sqlite3.sqlite_version_info", (3, 32, 3))
    with pytest.raises(ImproperlyConfigured, match=r"SQLite 3\.33 or later"):
        environment.database(tmp_path)
    monkeypatch.setenv("DATABASE_URL", "postgres://localhost/deskbench")
    assert "postgresql" in environment.database(tmp_path)["ENGINE"]


@pytest.mark.slow
def test_the_printed_line_makes_an_account_in_this_servers_database(make_site, tmp_path):
    site = make_site()
    [line] = re.findall(r"make an account: (.*)\)", site.serve().output())
    another_terminal = clean_environment(HOME=tmp_path)
    line += " --no-input --username op --email op@example.org"
    subprocess.run(line, shell=True, env=another_terminal, cwd=tmp_path, check=True)
    assert site.sql("SELECT username FROM auth_user") == [("op",)]
