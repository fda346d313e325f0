"""TRL needs torch, so the trainer itself is left to examples/train_trl.py. These make the calls that it makes."""

import inspect

import pytest

from deskbench.adapters.trl import dataset, environment_factory
from deskbench.client import Env
from deskbench.errors import InvalidRequest, Unavailable
from deskbench.registry import all_tasks
from schemeenv.env.actions import ACTION_TYPES
from tests.support.play import oracle


def schemas(env):
    from transformers.utils import get_json_schema

    names = [name for name, _ in inspect.getmembers(type(env), inspect.isfunction) if not name.startswith("_")]
    tools = [get_json_schema(getattr(env, name))["function"] for name in names if name not in ("reset", "get_reward")]
    return {tool["name"]: tool["parameters"] for tool in tools}


def test_the_scheme_actions_are_the_tools():
    tools = schemas(environment_factory("walk_in")())
    assert set(tools) == set(ACTION_TYPES)
    assert tools["ask_question"]["required"] == ["field"]
    assert "required" not in tools["escalate"]


def test_another_desk_has_one_tool_with_its_actions_fields():
    ((name, parameters),) = schemas(environment_factory("live_call")()).items()
    assert (name, parameters["required"]) == ("take_action", ["agent_response"])
    assert parameters["properties"]["agent_response"]["type"] == "string"


@pytest.mark.parametrize("task_id", all_tasks())
def test_the_oracle_earns_full_reward_through_the_tools(task_id):
    env, twin = environment_factory(task_id)(), Env()
    for row in dataset("dev", 2):  # The trainer reuses an environment.
        policy, seen = (
            oracle(task_id, split="dev", index=row["index"]),
            twin.reset(task_id, split="dev", index=row["index"]),
        )
        assert env.reset(**row).startswith(seen["instructions"])
        while not twin.done:
            assert env.get_reward() == 0
            action = policy(seen)
            if name := action.get("action_type"):
                reply = getattr(env, name)(**dict.fromkeys(schemas(env)[name]["properties"], action["value"]))
            elif name := action.get("tool"):
                reply = getattr(env, name)(**action["arguments"])
            else:
                reply = env.take_action(**action)
            seen = twin.step(action).observation
        assert reply.endswith("The case is over.")
        assert env.get_reward() == 1


def test_a_second_decision_changes_nothing():
    env = environment_factory("boundary_fraud")()
    env.reset(seed=1)
    env.escalate()
    assert (env.reject_applicant(), env.get_reward()) == ("The case is over.", 0)


@pytest.mark.parametrize(("row", "cause"), [({}, "one case"), ({"seed": 1, "task_id": "live_call"}, "plays walk_in")])
def test_a_row_that_names_no_case_of_the_task_is_refused(row, cause):
    with pytest.raises(InvalidRequest, match=cause):
        environment_factory()().reset(prompt=[], **row)


def test_a_lost_server_stops_training_and_is_not_a_reward_of_0(make_site):
    server = make_site().serve()
    env = environment_factory("walk_in", server.url)()
    env.reset(seed=1)
    env._env._server._server._patience = 0
    server.kill()
    for call in (env.escalate, env.get_reward):
        with pytest.raises(Unavailable):
            call()
