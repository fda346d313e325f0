import asyncio
import json
import sqlite3
import uuid
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress

from websockets.asyncio.client import connect
from websockets.exceptions import ConnectionClosed

from tests.support.play import ASK_AADHAAR, ASK_OCCUPATION, MISSING_DATA_PLAY, record, reset, step
from tests.support.programs import wait_until


def test_every_answered_step_survives_kill_9_and_the_episodes_go_on(site):
    server, answered = site.serve(), {}

    async def play_until_cut_off():
        async with connect(f"{server.socket_url}/schemeenv/missing_data/ws", proxy=None) as socket:
            with suppress(ConnectionClosed):
                while True:
                    await socket.send('{"type": "reset"}')
                    episode_id = json.loads(await socket.recv())["data"]["metadata"]["episode_id"]
                    answered[episode_id] = 0
                    for action in MISSING_DATA_PLAY:
                        await socket.send(json.dumps({"type": "step", "data": action}))
                        assert json.loads(await socket.recv())["type"] == "observation"
                        answered[episode_id] += 1
                        if len(answered) > 400:
                            server.process.kill()

    async def everyone():
        await asyncio.gather(*(play_until_cut_off() for _ in range(64)))

    asyncio.run(everyone())
    server.kill()
    rows = site.sql("SELECT episode_id, count(*) FROM episodes_step GROUP BY episode_id")
    stored = {str(uuid.UUID(str(id))): count for id, count in rows}
    assert all(count <= stored.get(id, 0) <= count + 1 for id, count in answered.items())

    server.start()
    interrupted = {id: count for id, count in answered.items() if count < 3}
    assert interrupted
    for id, count in interrupted.items():
        for number in range(count + 1, 4):
            reply = step(server, id, MISSING_DATA_PLAY[number - 1], step_number=number).json()
        assert reply["observation"]["grader_score"] == 1


def test_two_servers_take_turns_on_one_episode(site):
    first, second = site.serve(), site.serve()
    episode_id = reset(first)
    rewards = [
        step(by, episode_id, action).json()["reward"]
        for by, action in zip([first, second, first], MISSING_DATA_PLAY, strict=True)
    ]
    assert rewards == [1, 1, 10]
    assert step(second, episode_id, ASK_OCCUPATION).status_code == 409

    racers = [first, second] * 8
    episode_id = reset(first)
    with ThreadPoolExecutor(len(racers)) as pool:
        replies = list(pool.map(lambda by: step(by, episode_id, ASK_AADHAAR).json(), racers))
    assert sorted(reply["observation"]["metadata"]["redundant_queries"] for reply in replies) == list(range(16))
    assert len(record(second, episode_id)["steps"]) == 16


def test_a_step_that_loses_to_another_server_leaves_the_rest_of_its_commit(site):
    first, second = site.serve(), site.serve()
    contested, calm = reset(first), reset(first)
    step(second, contested, ASK_AADHAAR)
    calls = [
        {"type": "step", "data": {"episode_id": id, "action": ASK_OCCUPATION, "step_number": 1}}
        for id in (contested, calm)
    ]
    lost, won = first.http.post("/batch", json={"calls": calls}).json()["results"]
    assert (lost["error"]["status"], won["reward"]) == (409, 1)
    assert [record(first, id)["steps"][0]["action"] for id in (contested, calm)] == [ASK_AADHAAR, ASK_OCCUPATION]


def test_play_needs_no_cache(make_site):
    server = make_site(DESKBENCH_CACHED_EPISODES=0).serve()
    episode_id = reset(server)
    assert [step(server, episode_id, action).json()["reward"] for action in MISSING_DATA_PLAY] == [1, 1, 10]


def test_an_episode_of_an_earlier_task_version_opens_but_cannot_be_played(make_site):
    site = make_site(DESKBENCH_CACHED_EPISODES=0)
    server = site.serve()
    episode_id = reset(server)
    step(server, episode_id, ASK_OCCUPATION)
    site.sql("UPDATE episodes_episode SET task_version = 0")
    assert len(record(server, episode_id)["steps"]) == 1
    refusal = step(server, episode_id, ASK_AADHAAR)
    assert (refusal.status_code, "version 0" in refusal.text) == (409, True)


def test_a_database_that_never_answers_gets_503_and_not_a_hang(make_site):
    site = make_site()
    server = site.serve()
    episode_id = reset(server)
    with closing(sqlite3.connect(site.home / "deskbench.sqlite3")) as blocker:
        blocker.execute("BEGIN IMMEDIATE")
        refusal = step(server, episode_id, ASK_OCCUPATION, step_number=1)
    assert (refusal.status_code, refusal.headers["Retry-After"]) == (503, "1")
    wait_until(lambda: step(server, episode_id, ASK_OCCUPATION, step_number=1).is_success)
    assert len(record(server, episode_id)["steps"]) == 1
