import gc
import os
import shutil
import signal
from contextlib import ExitStack
from functools import cache
from unittest import mock

import certifi
import pytest
from hypothesis import HealthCheck, settings

from tests.support import trial_version
from tests.support.programs import Missing, Postgres, Redis, find_program
from tests.support.servers import Site

pytest.register_assert_rewrite("tests.expert_proofs")

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")

gc.set_threshold(50_000)
# A shell starts a background job with SIGINT ignored, and the commands under test would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)

DATABASES = ["sqlite", "postgres"]
CHROMIUM_FLAGS = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


def _or_skip(start, *arguments, **options):
    try:
        return start(*arguments, **options)
    except Missing as missing:
        pytest.skip(str(missing))


def pytest_collection_finish():
    # What has been imported is never garbage, and the collector would walk it again and again.
    gc.freeze()


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("NO_SKIPS"):
        report.outcome, report.longrepr = "failed", f"Skipped, and NO_SKIPS is set: {report.longrepr}"
    return report


@pytest.fixture(scope="session", autouse=True)
def one_trusted_certificate(tmp_path_factory):
    """No test speaks TLS, and yet every HTTP client would spend 60 ms loading all the authorities' certificates."""
    path = tmp_path_factory.mktemp("tls") / "authority.pem"
    path.write_text("".join(certifi.contents().partition("-----END CERTIFICATE-----")[:2]))
    with mock.patch.dict(os.environ, SSL_CERT_FILE=str(path)):
        yield


@pytest.fixture(scope="session")
def postgres():
    with _or_skip(Postgres, fsync=False) as server:
        yield server


@pytest.fixture
def own_postgres():
    """A Postgres that the test may stop."""
    with _or_skip(Postgres, fsync=False) as server:
        yield server


@pytest.fixture
def redis_server():
    with _or_skip(Redis) as server:
        yield server


@pytest.fixture(scope="session")
def chromium_path():
    return _or_skip(find_program, "chromium", "chromium")


@pytest.fixture(scope="module")
def browser(chromium_path):
    """For a module, not the session: Playwright keeps an event loop running in this thread."""
    from playwright.sync_api import expect, sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium_path, args=[*CHROMIUM_FLAGS, "--no-first-run"])
        expect.set_options(timeout=60_000)
        yield browser
        browser.close()


@pytest.fixture(scope="session")
def new_site(request, tmp_path_factory):
    """Like `make_site`, for a fixture of wider scope, which must use the site in a `with`."""

    @cache
    def template(database):
        site = new(database, migrated=False)
        site.run("migrate")
        return site

    def new(database="sqlite", migrated=True, forked=True, **environment):
        home = tmp_path_factory.mktemp("home")
        if database == "postgres":
            source = [template(database).settings["DATABASE_URL"]] if migrated else []
            environment["DATABASE_URL"] = request.getfixturevalue("postgres").new_database(*source)
        elif migrated and "DATABASE_URL" not in environment:
            for path in template(database).home.glob("deskbench.sqlite3*"):
                shutil.copy(path, home)
        return Site(home, forked, **environment)

    return new


@pytest.fixture
def make_site(new_site):
    """`make_site(database="sqlite", **environment)`: a fresh installation, whose processes end with the test.

    Its database is a copy of a migrated one, unless `migrated=False`. With `forked=False`, see `support.forks`.
    """
    with ExitStack() as stack:
        yield lambda *arguments, **options: stack.enter_context(new_site(*arguments, **options))


@pytest.fixture(params=DATABASES)
def site(request, make_site):
    """A fresh installation, on each database in turn."""
    return make_site(request.param)


@pytest.fixture(scope="session")
def shared_sites(new_site):
    sites = {}
    with ExitStack() as stack:

        def get(database):
            if database not in sites:
                site = stack.enter_context(new_site(database))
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
