import pytest
from django.test import Client

from episodes.keys import create_key
from tests.leaderboard.entries import CASES, account


@pytest.fixture
def database(transactional_db, monkeypatch):
    """Committed for real, because the play service's threads have connections of their own."""
    monkeypatch.setattr("leaderboard.suites.CASES_PER_TASK", CASES)


@pytest.fixture
def api(database):
    """`api(name)`: a client with that account's key."""

    class Api(Client):
        def post(self, path, data=None):
            return super().post(path, {} if data is None else data, content_type="application/json")

    return lambda name, **fields: Api(headers={"Authorization": f"Bearer {create_key(account(name, **fields))}"})


@pytest.fixture
def visitor(database):
    """`visitor(name)`: a browser, signed in if a name is given."""

    def make(name=None, **fields):
        client = Client(headers={"Accept": "text/html"})
        if name:
            client.force_login(account(name, **fields))
        return client

    return make
