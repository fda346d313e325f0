import asyncio
import json

import pytest
from websockets.asyncio.client import connect as connect_async
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from tests.support.play import ASK_OCCUPATION, MISSING_DATA_PLAY, ask, oracle, record
from tests.support.programs import wait_until


@pytest.fixture
def socket(server):
    with connect(f"{server.socket_url}/ws", proxy=None, max_size=None) as socket:
        yield socket


def test_requests_sent_ahead_are_answered_in_order(socket):
    frames = [("reset", {"seed": 2}), *(("step", action) for action in MISSING_DATA_PLAY), ("state", None)]
    for kind, data in frames:
        socket.send(json.dumps({"type": kind, "data": data}))
    *observations, state = (json.loads(socket.recv(60)) for _ in frames)
    assert [reply["data"]["reward"] for reply in observations] == [0, 1, 1, 10]
    assert all(reply["data"]["metadata"] == reply["data"]["observation"]["metadata"] for reply in observations)
    assert (state["type"], state["data"]["step_count"]) == ("state", 3)
    assert state["data"]["episode_id"] == observations[0]["data"]["metadata"]["episode_id"]


@pytest.mark.parametrize(
    ("frame", "code"),
    [
        ("{", "INVALID_JSON"),
        ("", "INVALID_JSON"),
        (b"\xff", "INVALID_JSON"),
        ('{"type": "reset", "data": {"seed": NaN}}', "INVALID_JSON"),
        ('{"type": "dance"}', "UNKNOWN_TYPE"),
        ("[]", "VALIDATION_ERROR"),
        ("[" * 40 + "]" * 40, "VALIDATION_ERROR"),
        ('{"type": "reset", "data": {"colour": 1}}', "VALIDATION_ERROR"),
        ('{"type": "reset"}'.ljust(1024 * 1024 + 1), "VALIDATION_ERROR"),
        ('{"type": "step", "data": {"action_type": "escalate"}}', "EXECUTION_ERROR"),
        ('{"type": "state"}', "EXECUTION_ERROR"),
    ],
    ids=lambda value: str(value)[:30].strip(),
)
def test_an_error_leaves_the_socket_open(socket, frame, code):
    socket.send(frame)
    reply = json.loads(socket.recv(60))
    assert (reply["type"], reply["data"]["code"]) == ("error", code)
    assert ask(socket, "reset")["type"] == "observation"


def test_a_new_socket_resumes_and_retries_safely(server, socket):
    episode_id = ask(socket, "reset", {"seed": 2})["data"]["metadata"]["episode_id"]
    first = ask(socket, "step", ASK_OCCUPATION | {"step_number": 1})
    with connect(f"{server.socket_url}/ws", proxy=None) as other:
        assert ask(other, "reset", {"resume": episode_id}) == first
        assert ask(other, "step", ASK_OCCUPATION | {"metadata": {"step_number": 1}}) == first
    assert len(record(server, episode_id)["steps"]) == 1


def test_a_batch_frame(socket):
    reply = ask(socket, "batch", {"calls": [{"type": "reset"}, {"type": "nope"}]})
    assert reply["type"] == "batch"
    assert ["error" in result for result in reply["data"]["results"]] == [False, True]


def test_close_gets_no_reply(socket):
    with pytest.raises(ConnectionClosed):
        ask(socket, "close")


@pytest.mark.parametrize("origin", ["https://elsewhere.example", "null", "http://127.0.0.1:1", "http://["])
def test_a_page_of_another_site_is_refused(server, origin):
    with pytest.raises(InvalidStatus, match="403"):
        connect(f"{server.socket_url}/ws", proxy=None, origin=origin)


def test_a_page_of_this_site_is_let_in(server):
    with connect(f"{server.socket_url}/ws", proxy=None, origin=server.url) as socket:
        assert ask(socket, "reset")["type"] == "observation"


def test_a_socket_past_capacity_is_refused_by_its_first_reply(make_site):
    url = make_site(DESKBENCH_MAX_SOCKETS=1).serve().socket_url + "/ws"

    def first_reply():
        with connect(url, proxy=None) as socket:
            return ask(socket, "reset")

    with connect(url, proxy=None) as first, connect(url, proxy=None) as second:
        assert ask(second, "reset")["data"]["code"] == "CAPACITY_REACHED"
        with pytest.raises(ConnectionClosed):
            second.recv(60)
        assert ask(first, "reset")["type"] == "observation"
    wait_until(lambda: first_reply()["type"] == "observation")


def test_64_clients_at_once_each_score_one_in_their_own_episode(shared_site):
    async def play(seed):
        async with connect_async(f"{shared_site.server.socket_url}/schemeenv/ws", proxy=None) as socket:
            await socket.send(json.dumps({"type": "reset", "data": {"seed": seed}}))
            reply = json.loads(await socket.recv())["data"]
            policy = oracle(reply["metadata"]["task_id"])
            while not reply["done"]:
                await socket.send(json.dumps({"type": "step", "data": policy(reply["observation"])}))
                reply = json.loads(await socket.recv())["data"]
            return reply["metadata"]["episode_id"], reply["observation"]["grader_score"]

    async def everyone():
        return dict(await asyncio.gather(*map(play, range(64))))

    assert list(asyncio.run(everyone()).values()) == [1] * 64
