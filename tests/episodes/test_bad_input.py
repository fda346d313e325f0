import json

import pytest

from tests.support.play import ASK_OCCUPATION, finish, record, reset, step

MEGABYTE = 1024 * 1024
MALFORMED = {
    "cut off": b'{"action": ',
    "not UTF-8": b'{"action": "\xff"}',
    "a list": b"[]",
    "null": b"null",
    "NaN": b'{"seed": NaN, "action": {"action_type": "escalate", "value": NaN}}',
    "too deep": b'{"action": {"action_type": "escalate", "value": ' + b"[" * 31 + b"]" * 31 + b"}}",
    "far too deep": b"[" * 500_000,
    "wrong types": b'{"episode_id": 7, "action": [], "calls": {}}',
}


@pytest.fixture
def server(shared_site):
    return shared_site.server


@pytest.mark.parametrize("route", ["/reset", "/step", "/batch"])
@pytest.mark.parametrize("body", MALFORMED.values(), ids=MALFORMED)
def test_a_malformed_body_gets_422_with_its_cause(server, route, body):
    response = server.http.post(route, content=body)
    assert response.status_code == 422
    assert set(response.json()["detail"][0]) == {"type", "loc", "msg"}


@pytest.mark.parametrize("more", [{"step_number": 0}, {"step_number": "1"}, {"step_number": True}, {"action": {}}])
def test_a_refused_step_changes_nothing(server, more):
    episode_id = reset(server)
    response = server.http.post("/step", json={"episode_id": episode_id, "action": ASK_OCCUPATION} | more)
    assert response.status_code == 422
    assert record(server, episode_id)["steps"] == []


@pytest.mark.parametrize("odd", ["\x00", "\ud800", "\udfff"])
def test_nul_and_lone_surrogates_are_played_as_the_replacement_character(server, odd):
    started = server.http.post("/reset", content=json.dumps({"task_id": "card_block", "episode_id": odd}))
    episode_id, neighbour = started.json()["episode_id"], reset(server)
    calls = [
        {"type": "step", "data": {"episode_id": episode_id, "agent_response": f"a{odd}b"}},
        {"type": "step", "data": {"episode_id": neighbour, "action": ASK_OCCUPATION}},
        {"type": "step", "data": {"episode_id": odd, "action": ASK_OCCUPATION}},
    ]
    results = server.http.post("/batch", content=json.dumps({"calls": calls})).json()["results"]
    assert record(server, episode_id)["steps"][0]["action"] == {"agent_response": "a\ufffdb"}
    assert (results[1]["reward"], results[2]["error"]["status"]) == (1, 404)


@pytest.mark.parametrize("value", [{"a": [1]}, 7, 10**30, 1e300, None, "x" * 900_000], ids=lambda value: str(value)[:9])
def test_an_odd_value_is_an_invalid_step_that_replays(server, value):
    episode_id, action = reset(server), {"action_type": "ask_question", "value": value}
    first = step(server, episode_id, action, step_number=1)
    assert first.json()["reward"] == -1
    assert step(server, episode_id, action, step_number=1).text == first.text


@pytest.mark.parametrize(("route", "limit"), [("/reset", 1), ("/step", 1), ("/batch", 8), ("/admin/login/", 1)])
@pytest.mark.parametrize("chunked", [False, True])
def test_a_body_over_its_limit_gets_413(server, route, limit, chunked):
    body = b" " * (limit * MEGABYTE + 1)
    response = server.http.post(route, content=iter([body]) if chunked else body)
    assert response.status_code == 413
    assert f"{limit} MB" in response.json()["detail"]


def test_a_batch_may_fill_its_larger_limit(server):
    assert server.http.post("/batch", content=b'{"calls": []}'.ljust(8 * MEGABYTE)).json() == {"results": []}


@pytest.mark.parametrize("episode_id", ["01a2ac96-55de-7494-ac40-28ab977cf0b6", "nope", "", "' OR 1=1 --", "\x00"])
def test_an_unknown_episode_gets_404(server, episode_id):
    assert step(server, episode_id, ASK_OCCUPATION).status_code == 404
    assert server.http.post("/reset", json={"resume": episode_id}).status_code == 404
    assert server.http.get("/state", params={"episode_id": episode_id}).status_code == 404


def test_a_step_after_the_end_gets_409(server):
    episode_id = finish(server, "scheme_discovery")["episode_id"]
    assert step(server, episode_id, ASK_OCCUPATION).status_code == 409
    assert len(record(server, episode_id)["steps"]) == 1


@pytest.mark.parametrize(
    ("path", "status"),
    [
        ("/api/v1/episodes/?task_id=%00", 422),
        ("/api/v1/episodes/?score_min=NaN", 422),
        ("/api/v1/episodes/?created_after=0001-01-01T00:00:00%2B05:30", 422),
        ("/api/v1/episodes/?cursor=cD1ub3Bl", 404),
        ("/api/v1/episodes/nope/", 404),
        ("/schemeenv/nope/reset", 404),
        ("/reset", 405),
    ],
)
def test_a_bad_address_gets_a_json_answer(server, path, status):
    response = server.http.get(path)
    assert (response.status_code, "detail" in response.json()) == (status, True)


def test_a_time_may_have_any_offset(server):
    assert server.http.get("/api/v1/episodes/", params={"created_before": "2020-01-01T00:00:00+19:23"}).is_success
