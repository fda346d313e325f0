"""Servers that have a trial next version, and clients that do not."""

import json

import gymnasium
import pytest
from websockets.sync.client import connect

from banksupport import BankSupportEnv
from deskbench.adapters._graded_env import GradedEnv
from deskbench.client.address import read_address
from deskbench.client.exchange import ServerReply
from deskbench.client.remote import Server
from deskbench.errors import Conflict
from deskbench.registry import find_task
from tests.support.old_client import run_with_old_client
from tests.support.play import ask, oracle
from tests.support.servers import Site

NEWEST = {task_id: find_task(task_id)[1].version for task_id in ("walk_in", "live_call", "card_block")}

OLD_TRAINER = """
import json, sys
import gymnasium
from banksupport import BankSupportEnv
from deskbench.registry import find_task

scores = []
for task_id in ("walk_in", "live_call"):
    env = gymnasium.make(f"deskbench.adapters.gymnasium:deskbench/{task_id}-v1", base_url=sys.argv[1])
    policy, done = find_task(task_id)[0].baselines["oracle"].make(0), False
    _, info = env.reset(seed=3)
    while not done:
        _, _, done, _, info = env.step(policy(info["observation"]))
    scores.append(info["score"])
with BankSupportEnv(sys.argv[1]) as typed:
    typed.reset("loan_enquiry")
    print(json.dumps([scores, typed.get_state().required_info_collected]))
"""


def trial_server(tmp_path_factory, **settings):
    with Site(tmp_path_factory.mktemp("home"), **settings) as site:
        yield site.serve()


@pytest.fixture(scope="module")
def newer(tmp_path_factory, trial_environment):
    yield from trial_server(tmp_path_factory, **trial_environment)


@pytest.fixture(scope="module")
def keeping_old_defaults(tmp_path_factory, trial_environment):
    yield from trial_server(tmp_path_factory, DESKBENCH_DEFAULT_VERSION="oldest", **trial_environment)


def version_of(reply):
    return reply["observation"]["metadata"]["task_version"]


def listed(server, task_id):
    return next(task for task in server.http.get("/metadata").json()["tasks"] if task["id"] == task_id)


@pytest.mark.parametrize("base", ["", "/banksupport", "/banksupport/live_call"])
def test_every_way_in_takes_a_version(newer, base):
    def versions(**options):
        options, post = {"task_id": "live_call"} | options, newer.http.post
        call = {"name": "start_episode", "arguments": options}
        message = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": call}
        with connect(f"{newer.socket_url}{base}/ws", proxy=None) as socket:
            replies = [
                post(f"{base}/reset", json=options).json(),
                post(f"{base}/batch", json={"calls": [{"type": "reset", "data": options}]}).json()["results"][0],
                post(f"{base}/mcp", json=message).json()["result"]["structuredContent"],
                ask(socket, "reset", options)["data"],
            ]
        return set(map(version_of, replies))

    assert versions() == {NEWEST["live_call"] + 1}
    assert versions(version=1) == versions(task_id="live_call@1") == {1}
    refusal = newer.http.post(f"{base}/reset", json={"task_id": "live_call", "version": 99})
    assert (refusal.status_code, refusal.json()["detail"][0]["loc"][-1]) == (422, "version")


def test_the_routes_describe_the_default_version(newer, keeping_old_defaults):
    every = list(range(1, NEWEST["live_call"] + 2))
    assert (listed(newer, "live_call")["version"], listed(newer, "live_call")["versions"]) == (every[-1], every)
    assert listed(keeping_old_defaults, "live_call")["version"] == 1
    first = newer.http.get("/banksupport/schema?version=1").json()
    assert first["state"]["properties"]["required_info_collected"]["type"] == "boolean"
    assert keeping_old_defaults.http.get("/banksupport/schema").json() == first
    assert {newer.http.get(f"/schema?version={text}").status_code for text in ("x", "99", "9" * 10, "")} == {422}


def test_a_typed_client_reads_the_state_of_every_version(newer):
    with BankSupportEnv(newer.url) as env:
        for version in listed(newer, "card_block")["versions"]:
            assert env.reset("card_block", version=version).metadata["task_version"] == version
            assert not env.get_state().required_info_collected


@pytest.mark.parametrize("server_name", ["newer", "keeping_old_defaults"])
@pytest.mark.parametrize("version", [None, 1])
def test_an_adapter_plays_its_own_version_whatever_the_servers_default(server_name, version, request):
    env = GradedEnv("live_call", request.getfixturevalue(server_name).url, version=version)
    policy = oracle(f"live_call@{env.task.version}")
    env.reset(seed=3)
    while not env.verdict:
        env.step(policy(env.observation))
    env.close()
    assert env.observation["metadata"]["task_version"] == (version or NEWEST["live_call"])
    assert sum(env.rewards) == pytest.approx(env.score) == 1


def test_a_gymnasium_id_names_its_version(newer):
    env = gymnasium.make("deskbench.adapters.gymnasium:deskbench/walk_in-v1", base_url=newer.url)
    assert version_of(env.reset(seed=1)[1]) == 1
    env.close()


def test_one_setting_keeps_the_released_client_playing(newer, keeping_old_defaults):
    assert json.loads(run_with_old_client(OLD_TRAINER, keeping_old_defaults.url).stdout) == [[1, 1], False]
    assert "The server has version" in run_with_old_client(OLD_TRAINER, newer.url, check=False).stderr
    asked = {"task_id": "walk_in", "version": NEWEST["walk_in"] + 1}
    assert version_of(keeping_old_defaults.http.post("/reset", json=asked).json()) == asked["version"]


def test_a_server_that_knows_no_versions_is_played_only_if_it_has_the_one_meant():
    script = "from deskbench.options import read_options; read_options({'version': 1})"
    message = run_with_old_client(script, check=False).stderr.splitlines()[-1].partition(": ")[2]
    opening = {"episode_id": "e", "done": False, "observation": {"metadata": {"task_id": "walk_in", "task_version": 1}}}

    def reset(version):
        flow = Server(read_address("http://127.0.0.1", None, None), 0).reset([{"task_id": f"walk_in@{version}"}])
        assert next(flow).data == {"task_id": "walk_in", "version": version}
        assert flow.send(ServerReply(422, {"detail": [{"msg": message}]})).data == {"task_id": "walk_in"}
        flow.send(ServerReply(200, opening))

    with pytest.raises(StopIteration) as end:
        reset(1)
    assert end.value.value[0].id == "e"
    with pytest.raises(Conflict, match="only walk_in@1, not version 2"):
        reset(2)
