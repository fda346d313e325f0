from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.play import ASK_AADHAAR, ASK_OCCUPATION, MISSING_DATA_PLAY, record, reset, step


@pytest.fixture
def server(shared_site):
    return shared_site.server


def test_each_step_is_stored_with_its_reply_and_reward(server):
    episode_id = reset(server)
    replies = [step(server, episode_id, action).json() for action in MISSING_DATA_PLAY]
    assert [(reply["reward"], reply["done"]) for reply in replies] == [(1, False), (1, False), (10, True)]
    stored = record(server, episode_id)["steps"]
    assert [(item["number"], item["action"], item["reply"], item["reward"]) for item in stored] == [
        (number, action, reply["observation"]["notification"], reply["reward"])
        for number, (action, reply) in enumerate(zip(MISSING_DATA_PLAY, replies, strict=True), 1)
    ]


def test_the_flat_form_works(server):
    episode_id = reset(server, task_id="card_block")
    response = server.http.post("/step", json={"agent_response": "Hello.", "session_id": episode_id})
    assert response.json()["observation"]["turn"] == 2
    assert record(server, episode_id)["steps"][0]["action"] == {"agent_response": "Hello."}


def test_a_step_with_no_id_goes_to_the_latest_reset_and_not_to_a_batch(server):
    reset(server)
    latest = reset(server)
    server.http.post("/batch", json={"calls": [{"type": "reset"}]})
    assert server.http.post("/step", json={"action": ASK_OCCUPATION}).json()["episode_id"] == latest
    assert server.http.get("/state").json()["step_count"] == 1


def test_a_retry_gets_the_first_reply_and_stores_nothing(server):
    episode_id = reset(server)
    numbered = list(enumerate(MISSING_DATA_PLAY, 1))
    first = [step(server, episode_id, action, step_number=number).text for number, action in numbered]
    assert [step(server, episode_id, action, step_number=number).text for number, action in numbered] == first
    assert len(record(server, episode_id)["steps"]) == 3


@pytest.mark.parametrize("number", [1, 3, 10**18])
def test_another_action_or_a_number_out_of_order_is_a_conflict(server, number):
    episode_id = reset(server)
    step(server, episode_id, ASK_OCCUPATION)
    assert step(server, episode_id, ASK_AADHAAR, step_number=number).status_code == 409
    assert len(record(server, episode_id)["steps"]) == 1


def test_racing_steps_are_each_stored_once_in_some_order(server):
    episode_id = reset(server)
    with ThreadPoolExecutor(12) as pool:
        replies = list(pool.map(lambda _: step(server, episode_id, ASK_OCCUPATION).json(), range(12)))
    assert sorted(reply["observation"]["metadata"]["redundant_queries"] for reply in replies) == list(range(12))
    assert [item["number"] for item in record(server, episode_id)["steps"]] == list(range(1, 13))


def test_racing_retries_are_stored_once(server):
    episode_id = reset(server)
    with ThreadPoolExecutor(12) as pool:
        replies = set(pool.map(lambda _: step(server, episode_id, ASK_OCCUPATION, step_number=1).text, range(12)))
    assert len(replies) == 1
    assert len(record(server, episode_id)["steps"]) == 1


@pytest.mark.parametrize("task_id", ["walk_in", "live_call"])
def test_an_open_episode_hides_its_persona(server, task_id):
    episode_id = reset(server, task_id=task_id)
    stored, state = record(server, episode_id), server.http.get("/state", params={"session_id": episode_id}).json()
    assert [stored["persona"], stored["seed"], stored["kind"], state.get("persona"), state.get("scenario")] == [
        None
    ] * 5
