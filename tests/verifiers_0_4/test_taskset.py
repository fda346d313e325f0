"""Run by `make test-verifiers`, in an environment that has verifiers 0.4."""

import asyncio
import json
import subprocess
import sys
from pathlib import Path

import pytest
import verifiers.v1 as vf

from deskbench.adapters.verifiers import load_environment
from deskbench.cases import make_case
from deskbench.client import Env
from deskbench.errors import InvalidRequest
from deskbench.registry import all_tasks, find_task
from deskbench.rollout import play
from tests.support.environment import clean_environment
from tests.support.knowing_model import calling, tool_call
from tests.support.model_endpoint import ModelEndpoint, Reply, in_turn
from tests.support.play import MISSING_DATA_PLAY, record
from tests.support.servers import Server

FINISH = '{"tool": "finish"}'
PROGRAMS = Path(sys.executable).parent


@pytest.fixture
def endpoint():
    with ModelEndpoint() as endpoint:
        yield endpoint


def turn_of(call):
    return sum(message["role"] == "assistant" for message in call.messages)


def writing(actions):
    return lambda call: json.dumps(actions[turn_of(call)])


def traces(env, endpoint):
    context = vf.ModelContext("test", vf.EvalClientConfig(base_url=endpoint.url, api_key_var="MOCK_API_KEY"))

    async def run():
        async with env.serving():
            return await asyncio.gather(*(env.run_episode(task, context) for task in env.taskset))

    return [trace for episode in asyncio.run(run()) for trace in episode.traces]


@pytest.mark.parametrize("task_id", all_tasks())
def test_the_oracle_of_every_task_scores_one_on_one_branch(task_id, endpoint):
    desk, task = find_task(task_id)
    kind = list(task.mix)[-1]
    oracle = play(desk, make_case(desk, task_id, 11, {"kind": kind}), desk.baselines["oracle"].make(0))
    endpoint.handler = writing(oracle.actions)
    if task.tools:
        calls = [tool_call(each["tool"], each["arguments"], id=f"call{n}") for n, each in enumerate(oracle.actions)]
        endpoint.handler = lambda call: calling(*calls[3 * turn_of(call) :][:3])
    (trace,) = traces(load_environment(task_id, seeds=[11], kind=kind), endpoint)
    assert (trace.errors, trace.reward, trace.info["step_rewards"]) == ([], 1, oracle.rewards)
    assert [tool["function"]["name"] for tool in endpoint.calls[0].body.get("tools", ())] == [
        tool.name for tool in task.tools
    ]
    (branch,) = trace.branches  # A trainer would count each further branch as a sample.
    told = [message.content for message in branch.messages if message.role in ("user", "tool")]
    assert len(told) >= len(endpoint.calls)
    assert told == [desk.describe_observation(seen) for seen in oracle.observations[: len(told)]]


def test_a_system_prompt_follows_the_instructions(endpoint):
    endpoint.handler = writing(MISSING_DATA_PLAY)
    traces(load_environment("missing_data", seeds=[1], system_prompt="Be brief."), endpoint)
    instructions = Env().reset("missing_data", seed=1)["instructions"]
    assert {call.messages[0]["content"] for call in endpoint.calls} == {f"{instructions}\n\nBe brief."}


@pytest.mark.parametrize(("turns", "reward", "outcome"), [(2, 0, "unfinished"), (3, 1, "optimal")])
def test_the_last_turn_that_a_limit_allows_is_played(endpoint, turns, reward, outcome):
    endpoint.handler = writing(MISSING_DATA_PLAY)
    (trace,) = traces(load_environment("missing_data", seeds=[1], max_turns=turns), endpoint)
    assert (trace.ok, trace.reward, trace.info["outcome"]) == (True, reward, outcome)
    assert len(trace.info["step_rewards"]) == turns


@pytest.mark.parametrize(("refusal", "ok"), [("Over the maximum context length.", True), ("No such model.", False)])
def test_a_full_context_scores_zero_and_another_refusal_is_an_error(endpoint, refusal, ok):
    endpoint.handler = in_turn(json.dumps(MISSING_DATA_PLAY[0]), Reply(refusal, status=400))
    (trace,) = traces(load_environment("missing_data", seeds=[1]), endpoint)
    assert (trace.ok, trace.reward, trace.info["step_rewards"]) == (ok, 0, [1])


def test_broken_arguments_use_a_step_and_are_mended_in_the_history(endpoint):
    endpoint.handler = in_turn(calling(tool_call("read_page", '{"cut off', id="call1")), FINISH)
    (trace,) = traces(load_environment("casework", seeds=[1]), endpoint)
    *_, reply, answer = endpoint.calls[1].messages
    assert json.loads(reply["tool_calls"][0]["function"]["arguments"]) == {"unreadable": '{"cut off'}
    assert trace.ok and answer["content"].startswith("Error")


def test_a_row_overrules_the_arguments(endpoint):
    endpoint.handler = lambda _: FINISH
    usual, other = list(find_task("casework")[1].mix)[:2]
    defaults = {"level": 2, "language": "hi", "kind": usual}
    rows = [{"seed": 4, "level": 1, "kind": None}, {"split": "test", "index": 2, "language": "en", "kind": other}]
    dataset = [rows[0] | {"notes": "the user's own column"}, {"info": rows[1]}]
    traces(load_environment("casework", dataset=dataset, **defaults), endpoint)
    meant = [defaults | {"seed": 4, "level": 1}, defaults | rows[1]]
    assert {call.messages[1]["content"] for call in endpoint.calls} == {
        Env().reset("casework", **options)["result"] for options in meant
    }


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"kind": "scam"}, "Valid: approve_"),
        ({"level": 1}, "does not take"),
        ({"version": 9}, "no version 9"),
        ({"split": "final"}, "Valid: train, dev, test"),
        ({"tools": "json"}, "native or text"),
        ({"colour": "red"}, "`colour`"),
        ({"api_key": "secret"}, "DESKBENCH_API_KEY"),
        ({"base_url": "http://x:secret@localhost"}, "DESKBENCH_API_KEY"),
        ({"eval_split": "dev"}, "load a second"),
        ({"rows": []}, "one row or more"),
        ({"rows": [{"seed": 1}], "split": "dev"}, "no `split`"),
        ({"rows": [{"kind": "reject"}]}, "needs `seed`"),
        ({"rows": [{"split": "dev"}]}, "needs `index`"),
        ({"rows": [{"seed": 1, "knd": "reject"}]}, "Unknown option 'knd'"),
        ({"dataset": [{"seed": 1, "kind": "scam"}]}, "no kind 'scam'"),
        ({"dataset": [{"seed": 1, "version": 1}]}, "`version` 1"),
    ],
)
def test_what_cannot_be_obeyed_is_refused_before_any_rollout(arguments, cause):
    with pytest.raises(InvalidRequest, match=cause):
        load_environment("walk_in", **arguments)


def test_a_server_stores_the_episode_and_its_loss_is_an_error(endpoint, tmp_path):
    endpoint.handler = writing(MISSING_DATA_PLAY)
    environment = clean_environment(DESKBENCH_HOME=tmp_path)
    server = Server(["--no-worker"], environment, tmp_path / "log", [sys.executable, PROGRAMS / "deskbench"])
    env = load_environment("missing_data", seeds=[1], base_url=server.url)
    try:
        (trace,) = traces(env, endpoint)
        assert trace.reward == record(server, trace.info["episode_id"])["score"] == 1
    finally:
        server.kill()
    (trace,) = traces(env, endpoint)
    assert not trace.ok and not trace.rewards


def test_its_command_finds_the_plugin_and_obeys_its_flags(endpoint, tmp_path):
    endpoint.handler = lambda _: '{"action_type": "escalate"}'
    (tmp_path / "prompt.txt").write_text("Be brief.")
    flags = {"task-id": "walk_in", "split": "dev", "kind": "reject", "system-prompt": "prompt.txt"}
    command = [PROGRAMS / "vf-eval", "deskbench-verifiers", "--no-push", "--no-rich", "-n", "2", "-r", "2"]
    command += ["-m", "test", "--client.base-url", endpoint.url, "--client.api-key-var", "MOCK_API_KEY"]
    command += [part for name, value in flags.items() for part in (f"--env.taskset.{name}", value)]
    result = subprocess.run(command, env=clean_environment(), cwd=tmp_path, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    (saved,) = tmp_path.rglob("traces.jsonl")
    played = [trace for line in saved.read_text().splitlines() for trace in json.loads(line)["traces"]]
    assert [(trace["ok"], len(trace["info"]["step_rewards"])) for trace in played] == [(True, 1)] * 4
    desk = find_task("walk_in")[0]
    openings = [Env().reset("walk_in", split="dev", index=index, kind="reject") for index in (0, 0, 1, 1)]
    assert sorted([each["content"] for each in call.messages] for call in endpoint.calls) == sorted(
        [f"{seen['instructions']}\n\nBe brief.", desk.describe_observation(seen)] for seen in openings
    )
