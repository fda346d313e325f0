"""OpenEnv's own client and validator."""

import json
import subprocess
import sys

import pytest

from deskbench.registry import all_tasks
from episodes.protocol.bases import all_bases
from tests.support.play import oracle


@pytest.mark.parametrize("task_id", all_tasks())
def test_its_client_plays_every_task_to_one(server, task_id):
    from openenv.core import GenericEnvClient

    policy, steps = oracle(task_id, seed=5), 0
    with GenericEnvClient(base_url=f"{server.url}/{all_tasks()[task_id][0].name}").sync() as env:
        result = env.reset(task_id=task_id, seed=5)
        while not result.done:
            result, steps = env.step(policy(result.observation)), steps + 1
        state = env.state()
    assert (state["score"], state["step_count"]) == (1, steps)


@pytest.mark.parametrize("base", all_bases())
def test_its_validator_passes_every_base(server, base):
    from openenv.cli._validation import validate_running_environment

    report = validate_running_environment(server.url + base, timeout_s=60)
    assert report["passed"], report


@pytest.mark.slow
def test_its_command_passes_a_server_that_needs_keys(make_site):
    server = make_site(DESKBENCH_ACCESS="keys").serve()
    server.http.get("/openapi.json")
    command = [sys.executable, "-m", "openenv.cli", "validate", "--json", "--url", server.url]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    assert json.loads(result.stdout)["passed"]


@pytest.mark.parametrize(("base", "task_id"), [("", "walk_in"), ("/schemeenv/missing_data", "missing_data")])
def test_a_row_of_the_task_routes_is_the_options_of_a_case(server, base, task_id):
    def post(route, **body):
        return server.http.post(f"{base}/schemeenv/{route}", json={"split": "dev", **body})

    assert "schemeenv" in server.http.get(f"{base}/list_environments").json()
    assert [split["name"] for split in server.http.get(f"{base}/schemeenv/splits").json()] == ["train", "dev", "test"]
    rows = post("tasks").json()["tasks"]
    assert len(rows) == post("num_tasks").json()["num_tasks"] == 10_000
    assert post("task_range", start=3, stop=5).json()["tasks"] == rows[3:5]
    assert post("task", index=3).json()["task"] == rows[3] == {"task_id": task_id, "split": "dev", "index": 3}
    assert server.http.post(f"{base}/reset", json=rows[3]).status_code == 200
    refused = [post("task", index=10_000), post("task"), post("tasks", split="x"), post("task_range", split="train")]
    assert [response.status_code for response in refused] == [422] * 4
