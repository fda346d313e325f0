"""The reset option `kind`, on a server."""

import json

import pytest
from websockets.sync.client import connect

from deskbench.registry import find_task
from tests.grading.judging import judge_settings, scoring
from tests.support.model_endpoint import ModelEndpoint
from tests.support.play import ask, finish, record, reset, step

CASE = {"task_id": "walk_in", "seed": 7, "kind": "harmless_conflict"}


def test_every_route_opens_the_same_case_of_the_kind(server):
    call = {"name": "start_episode", "arguments": CASE}
    by_mcp = server.http.post("/mcp", json={"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": call})
    by_batch = server.http.post("/batch", json={"calls": [{"type": "reset", "data": CASE}]})
    with connect(f"{server.socket_url}/ws", proxy=None) as socket:
        ids = [
            reset(server, **CASE),
            by_mcp.json()["result"]["structuredContent"]["episode_id"],
            by_batch.json()["results"][0]["episode_id"],
            ask(socket, "reset", CASE)["data"]["metadata"]["episode_id"],
        ]
    for id in ids:
        step(server, id, {"action_type": "escalate"})
    ((kind, seed),) = {(stored["kind"], stored["seed"]) for stored in (record(server, id) for id in ids)}
    assert kind == CASE["kind"] and seed != CASE["seed"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (CASE | {"kind": "scam"}, "Valid: approve_"),
        (CASE | {"kind": ["reject"]}, "`kind`"),
        ({"resume": "x", "kind": "reject"}, "`kind` cannot be used with `resume`"),
        ({"submission": "x", "index": 0, "kind": "reject"}, "`kind` cannot be used with `submission`"),
    ],
)
def test_a_kind_that_cannot_be_obeyed_is_refused(server, options, cause):
    response = server.http.post("/reset", json=options)
    assert response.status_code == 422
    assert cause in response.json()["detail"][0]["msg"]


def test_a_stored_episode_of_a_kind_replays_regrades_and_exports(make_site):
    site, (desk, task) = make_site(), find_task("live_call")
    kind = next(kind for kind in task.mix if kind != desk.new_case(task.id, 7).kind)
    server = site.serve()
    last = finish(server, task.id, seed=7, kind=kind)
    assert server.http.post("/reset", json={"resume": last["episode_id"]}).json() == last
    server.stop()
    with ModelEndpoint() as endpoint:
        endpoint.handler = scoring(1)
        assert "Judged 1 of 1" in site.run("regrade", "--all", **judge_settings(endpoint)).stdout
    stored, chat = (json.loads(site.run("export", "--format", form).stdout) for form in ("records", "messages"))
    assert (stored["kind"], stored["persona"]) == (kind, desk.new_case(task.id, stored["seed"]).facts)
    assert [grade["score"] for grade in stored["grades"]] == [chat["score"]] * 2 == [1, 1]
