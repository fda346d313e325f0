"""The same seed and actions give the same rewards by every way in."""

import asyncio

import gymnasium
import pytest
from websockets.sync.client import connect

from deskbench.adapters.trl import environment_factory
from deskbench.client import Env, VectorEnv
from deskbench.registry import find_task
from deskbench.rollout import play
from tests.support.play import ask, oracle, reset, step

SEED = 2**62 + 11  # Too big for a float to hold.
NOISE = {"action_type": "ask_question", "value": "bank_name"}
SLIPS = {"missing_data": NOISE, "walk_in": NOISE, "card_block": {"agent_response": "Hello, how may I help?"}}
SLIPS["live_call"] = SLIPS["card_block"]


def by_client(task_id, actions, url):
    with Env(url) as env:
        env.reset(task_id, seed=SEED)
        return [env.step(action).reward for action in actions]


def by_vector_client(task_id, actions, url):
    with VectorEnv(3, url) as group:
        group.reset(task_id, seed=SEED)
        (rewards,) = set(zip(*([each.reward for each in group.step([a] * 3)] for a in actions), strict=True))
        return list(rewards)


def by_gymnasium(task_id, actions, url):
    env_id = f"deskbench.adapters.gymnasium:deskbench/{task_id}-v{find_task(task_id)[1].version}"
    with gymnasium.make(env_id, base_url=url) as env:
        env.reset(seed=SEED)
        return [env.step(action)[1] for action in actions]


def by_trl(task_id, actions, url):
    tools = environment_factory(task_id, url)()
    tools.reset(seed=SEED)
    for action in actions:
        getattr(tools, action["action_type"])(action["value"]) if "value" in action else tools.take_action(**action)
    return tools.step_rewards, tools.get_reward()


def by_http(task_id, actions, server):
    episode_id = reset(server, task_id=task_id, seed=SEED)
    return [step(server, episode_id, action).json()["reward"] for action in actions]


def by_socket(task_id, actions, server):
    with connect(f"{server.socket_url}/ws", proxy=None) as socket:
        ask(socket, "reset", {"task_id": task_id, "seed": SEED})
        return [ask(socket, "step", action)["data"]["reward"] for action in actions]


async def by_mcp(task_id, actions, server):
    from mcp import ClientSession
    from mcp.client.streamable_http import streamable_http_client

    async with streamable_http_client(f"{server.url}/mcp") as streams, ClientSession(*streams[:2]) as mcp:
        await mcp.initialize()
        started = await mcp.call_tool("start_episode", {"task_id": task_id, "seed": SEED})
        episode = {"episode_id": started.structuredContent["episode_id"]}
        replies = [await mcp.call_tool("take_action", episode | {"action": action}) for action in actions]
        return [reply.structuredContent["reward"] for reply in replies]


@pytest.mark.parametrize("task_id", SLIPS)
def test_every_way_in_pays_the_same(task_id, server, script, run_inspect, run_verifiers):
    desk, slips, policy = find_task(task_id)[0], [SLIPS[task_id]], oracle(task_id)
    rollout = play(desk, desk.new_case(task_id, SEED), lambda seen: slips.pop() if slips else policy(seen))
    actions, score = rollout.actions, desk.grade(rollout.state).score
    assert len(set(rollout.rewards)) > 1
    script(actions)

    rewards = {
        "HTTP": by_http(task_id, actions, server),
        "socket": by_socket(task_id, actions, server),
        "MCP": asyncio.run(by_mcp(task_id, actions, server)),
    }
    scores = {}
    for url in (None, server.url):
        for way in (by_client, by_vector_client, by_gymnasium):
            rewards[way.__name__, url] = way(task_id, actions, url)
        rewards["TRL", url], scores["TRL", url] = by_trl(task_id, actions, url)
        (output,) = run_verifiers(task_id, seeds=[SEED], base_url=url)
        rewards["verifiers", url], scores["verifiers", url] = output["step_rewards"], output["reward"]
        graded = run_inspect(task_id, {"seeds": [SEED], "base_url": url}).samples[0].scores["desk_score"]
        rewards["Inspect", url], scores["Inspect", url] = graded.metadata["rewards"], graded.value
    assert rewards == dict.fromkeys(rewards, rollout.rewards)
    assert scores == dict.fromkeys(scores, score)
