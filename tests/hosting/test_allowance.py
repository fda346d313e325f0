from concurrent.futures import ThreadPoolExecutor
from importlib import import_module

import pytest
from django.apps import apps
from django.contrib.admin.models import ADDITION, LogEntry
from django.contrib.auth.models import User
from django.core.management import call_command
from django.utils import timezone
from websockets.sync.client import connect

from deskbench.errors import Overloaded
from episodes.models import Episode, PlayAllowance
from schemeenv.client import SchemeEnv
from tests.support.play import ASK_OCCUPATION, ask, reset, step
from tests.support.servers import bearer

SIGN_UP = {"username": "asha", "password1": "tea for 2 please", "password2": "tea for 2 please"}


def test_a_stranger_has_a_daily_allowance_on_every_route_and_the_operator_has_none(site):
    server = site.serve(DESKBENCH_ACCESS="keys", DESKBENCH_DAILY_EPISODES=5)
    token = server.http.get("/accounts/signup/").cookies["csrftoken"]
    assert server.http.post("/accounts/signup/", data=SIGN_UP | {"csrfmiddlewaretoken": token}).is_redirect
    key = site.create_key("asha")
    asha, operator = bearer(key), bearer(site.create_key("trainer"))

    def begun(headers, count):
        results = server.http.post("/batch", json={"calls": [{"type": "reset"}] * count}, headers=headers).json()
        return sum("observation" in result for result in results["results"])

    episode_id = reset(server, asha)
    with ThreadPoolExecutor(4) as threads:
        assert sum(threads.map(begun, [asha] * 4, [3] * 4)) == 4
    refused = server.http.post("/reset", headers=asha)
    assert (refused.status_code, "5 practice episodes a day" in refused.text) == (429, True)
    assert 0 < int(refused.headers["Retry-After"]) <= 24 * 3600
    with connect(f"{server.socket_url}/ws", proxy=None, additional_headers=asha) as socket:
        assert ask(socket, "reset")["data"]["status"] == 429
        assert ask(socket, "reset", {"resume": episode_id})["type"] == "observation"
    with SchemeEnv(server.url, api_key=key) as env, pytest.raises(Overloaded, match="a day"):
        env.reset()
    assert step(server, episode_id, ASK_OCCUPATION, asha).is_success
    assert site.sql("SELECT count(*) FROM episodes_episode") == [(5,)]
    assert begun(operator, 20) == 20
    site.sql("UPDATE episodes_playallowance SET day = '2020-01-01'")
    assert begun(asha, 20) == 5


@pytest.fixture
def signed_up(transactional_db, client, settings):
    settings.DESKBENCH_ACCESS, settings.DESKBENCH_DAILY_EPISODES = "keys", 1
    client.post("/accounts/signup/", SIGN_UP)
    return lambda: client.post("/tasks/missing_data/play/")


def test_the_play_page_counts_too_until_the_operator_lifts_the_allowance(signed_up, client):
    assert "1 more of your 1 practice" in client.get("/accounts/").text
    assert [signed_up().status_code for _ in range(2)] == [302, 429]
    call_command("create_key", "asha", "--unlimited")
    assert "practice episodes" not in client.get("/accounts/").text
    assert signed_up().status_code == 302


def test_an_open_site_counts_nothing(signed_up, settings):
    settings.DESKBENCH_ACCESS = "open"
    assert [signed_up().status_code for _ in range(2)] == [302, 302]


def test_a_reset_that_a_busy_server_refuses_costs_nothing(signed_up, settings):
    settings.DESKBENCH_MAX_QUEUED_WRITES = 0
    assert (signed_up().status_code, Episode.objects.count(), PlayAllowance.objects.get().used) == (429, 0, 0)


def test_the_upgrade_limits_only_the_accounts_that_signed_up(db):
    seen = {"password": "tea for 2", "last_login": timezone.now()}
    stranger, added = User.objects.create_user("stranger", **seen), User.objects.create_user("added", **seen)
    boss = User.objects.create_superuser("boss", **seen)
    User.objects.create_user("by-create-key")
    LogEntry.objects.log_actions(boss.pk, [added], ADDITION)
    import_module("episodes.migrations.0003_play_allowance").limit_those_who_signed_up(apps, None)
    assert [allowance.owner for allowance in PlayAllowance.objects.all()] == [stranger]
