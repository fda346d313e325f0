import asyncio
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from email.utils import formatdate

import httpx
import pytest

from deskbench.client import AsyncEnv, Env, VectorEnv
from deskbench.client.backoff import read_retry_after
from deskbench.errors import Overloaded, Unavailable
from tests.support.model_endpoint import ModelEndpoint, Reply

PLAY = [
    {"action_type": "ask_question", "value": "occupation"},
    {"action_type": "ask_question", "value": "has_aadhaar"},
    {"action_type": "approve_scheme", "value": "MGNREGS"},
]


@pytest.fixture
def proxy(server):
    """Passes each call to the real server, and then gives the next of `proxy.faults` in place of the reply."""

    async def forward(call):
        async with httpx.AsyncClient(base_url=server.url, timeout=60) as http:
            answer = await http.post(call.path.removeprefix("/v1"), json=call.body)
        return proxy.faults.pop(0) if proxy.faults else Reply(status=answer.status_code, body=answer.content)

    with ModelEndpoint(forward) as proxy:
        proxy.faults = []
        yield proxy


@pytest.mark.parametrize("fault", [Reply(drop=True), *(Reply(status=status) for status in (429, 502, 503, 504))])
def test_a_step_whose_reply_was_lost_is_played_once(proxy, fault):
    with Env(proxy.url) as env:
        env.reset("missing_data")
        proxy.faults = [fault, fault]
        results = [env.step(action) for action in PLAY]
    assert [result.reward for result in results] == [1.0, 1.0, 10.0]
    assert [call.body["step_number"] for call in proxy.calls[1:]] == [1, 1, 1, 2, 3]


def test_retry_after_is_honoured(proxy):
    proxy.faults = [Reply(status=429, headers={"Retry-After": "1"})]
    with Env(proxy.url) as env:
        env.reset()
    assert proxy.calls[1].at - proxy.calls[0].at >= 1


def test_retry_after_is_read_in_any_form():
    assert 20 < read_retry_after({"retry-after": formatdate(time.time() + 60, usegmt=True)}) <= 60
    values = ["2.5", "-1", "inf", "nan", "soon", ""]
    assert [read_retry_after({"retry-after": value}) for value in values] == [2.5, 0, 120, None, None, None]


def test_patience_runs_out(proxy):
    proxy.faults = [Reply(status=429, body={"detail": "Too busy."})] * 100
    with Env(proxy.url, patience=0.3) as env, pytest.raises(Overloaded, match="Too busy"):
        env.reset()


def test_a_group_takes_one_call_a_turn_and_retries_a_busy_batch(proxy):
    busy = {"error": {"code": "EXECUTION_ERROR", "message": "The database is away.", "status": 503}}
    with VectorEnv(4, proxy.url) as group:
        group.reset("missing_data")
        proxy.faults = [Reply(body={"results": [busy] * 4})]
        assert [[result.reward for result in group.step([action] * 4)] for action in PLAY] == [[1] * 4] * 2 + [[10] * 4]
    assert [call.path for call in proxy.calls] == ["/v1/batch"] * 5


@pytest.mark.parametrize("scheme", ["http", "ws"])
def test_a_server_that_never_answered_is_not_waited_for(scheme):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        url = f"{scheme}://x:secret@127.0.0.1:{deaf.getsockname()[1]}"
        with Env(url, patience=3600) as env, pytest.raises(Unavailable, match="Cannot reach") as refusal:
            env.reset()
    assert "secret" not in str(refusal.value)


def test_play_carries_on_through_a_kill_and_restart(site):
    server = site.serve()

    def play(url):
        with Env(url) as env:
            env.reset("missing_data")
            env.step(PLAY[0])
            yield
            yield [env.step(action).reward for action in PLAY[1:]]

    def play_async(url):
        env, loop = AsyncEnv(url), asyncio.new_event_loop()
        loop.run_until_complete(env.reset("missing_data"))
        loop.run_until_complete(env.step(PLAY[0]))
        yield
        rewards = [loop.run_until_complete(env.step(action)).reward for action in PLAY[1:]]
        loop.run_until_complete(env.close())
        loop.close()
        yield rewards

    players = [kind(url) for kind in (play, play_async) for url in (server.url, server.socket_url)]
    for player in players:
        next(player)
    server.kill()
    with ThreadPoolExecutor(len(players)) as threads:
        endings = threads.map(next, players)
        time.sleep(4)  # longer than a server that never answered is given
        server.start()
        assert list(endings) == [[1.0, 10.0]] * 4
    for player in players:
        player.close()
    assert site.sql("SELECT step_count, score FROM episodes_episode") == [(3, 1.0)] * 4


def test_play_carries_on_through_a_restart_of_postgres(make_site, own_postgres):
    server = make_site(DATABASE_URL=own_postgres.new_database()).serve()
    with VectorEnv(2, server.socket_url) as group, Env(server.url) as env, ThreadPoolExecutor(2) as threads:
        group.reset("missing_data")
        env.reset("missing_data")
        own_postgres.stop("immediate")
        turn, step = threads.submit(group.step, [PLAY[0]] * 2), threads.submit(env.step, PLAY[0])
        time.sleep(1)
        own_postgres.start()
        assert [result.reward for result in (*turn.result(), step.result())] == [1.0] * 3
