import os
from contextlib import ExitStack

import pytest
from hypothesis import HealthCheck, settings

from tests.support import trial_version
from tests.support.programs import Missing, Postgres, Redis, find_program
from tests.support.servers import Site

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")

DATABASES = ["sqlite", "postgres"]


def _or_skip(start, *arguments):
    try:
        return start(*arguments)
    except Missing as missing:
        pytest.skip(str(missing))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("NO_SKIPS"):
        report.outcome, report.longrepr = "failed", f"Skipped, and NO_SKIPS is set: {report.longrepr}"
    return report


@pytest.fixture(scope="session")
def postgres():
    with _or_skip(Postgres) as server:
        yield server


@pytest.fixture
def own_postgres():
    """A Postgres that the test may stop."""
    with _or_skip(Postgres) as server:
        yield server


@pytest.fixture
def redis_server():
    with _or_skip(Redis) as server:
        yield server


@pytest.fixture(scope="session")
def chromium_path():
    return _or_skip(find_program, "chromium", "chromium")


def _database_settings(request, database):
    return {"DATABASE_URL": request.getfixturevalue("postgres").new_database()} if database == "postgres" else {}


@pytest.fixture
def make_site(request, tmp_path_factory):
    """`make_site(database="sqlite", **environment)`: a fresh installation, whose processes end with the test."""
    with ExitStack() as stack:

        def make(database="sqlite", **environment):
            home = tmp_path_factory.mktemp("home")
            return stack.enter_context(Site(home, **_database_settings(request, database), **environment))

        yield make


@pytest.fixture(params=DATABASES)
def site(request, make_site):
    """A fresh installation, on each database in turn."""
    return make_site(request.param)


@pytest.fixture(scope="session")
def shared_sites(request, tmp_path_factory):
    sites = {}
    with ExitStack() as stack:

        def get(database):
            if database not in sites:
                home = tmp_path_factory.mktemp("home")
                site = stack.enter_context(Site(home, **_database_settings(request, database)))
                site.server = site.serve()
                sites[database] = site
            return sites[database]

        yield get


@pytest.fixture
def server(shared_sites):
    """A running server on SQLite, with no worker. Other tests share it, so do not stop it."""
    return shared_sites("sqlite").server


@pytest.fixture(params=DATABASES)
def shared_site(request, shared_sites):
    """The shared installation on each database in turn; its server is `.server`."""
    return shared_sites(request.param)


@pytest.fixture(scope="session")
def trial_environment(tmp_path_factory):
    """The environment of a process in which a trial next version of the tasks is installed."""
    return trial_version.write_installation(tmp_path_factory.mktemp("trial"))


@pytest.fixture
def upgrade(trial_environment, monkeypatch):  # `monkeypatch` is then undone last, so no variable that it set returns.
    """`upgrade()` installs the trial version for the rest of the test: here, and in the processes that it starts."""
    with ExitStack() as stack:
        yield lambda: stack.enter_context(trial_version.installed(trial_environment))
