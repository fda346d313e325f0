import asyncio
import subprocess
import sys

import numpy as np
import pytest

from banksupport import AsyncBankSupportEnv, BankSupportAction, BankSupportEnv
from deskbench.client import AsyncEnv, Env
from deskbench.errors import Conflict, InvalidRequest, NotFound, Unauthorized
from deskbench.registry import all_tasks
from deskbench.rollout import play
from schemeenv import AsyncSchemeEnv, SchemeAction, SchemeEnv

ASK = {"action_type": "ask_question", "value": "occupation"}
ESCALATE = {"action_type": "escalate"}


def without_id(observation):
    observation["metadata"].pop("episode_id", None)
    return observation


@pytest.mark.parametrize("agent", ["oracle", "random"])
def test_every_task_plays_as_on_the_bare_desk(base_url, agent):
    with Env(base_url) as env:
        for desk, task in all_tasks().values():
            bare = play(desk, desk.new_case(task.id, 5), desk.baselines[agent].make(1))
            opening = env.reset(task.id, seed=5)
            results = [env.step(action) for action in bare.actions]
            observations = [opening, *(result.observation for result in results)]
            assert [without_id(observation) for observation in observations] == bare.observations
            assert [result.reward for result in results] == bare.rewards
            assert results[-1].done and env.done


def test_the_scheme_client_is_typed(base_url):
    with SchemeEnv(base_url=base_url) as env:
        assert env.reset(seed=2, episode_id="mine").missing_data == ["occupation", "has_aadhaar"]
        result = env.step(SchemeAction(**ASK))
        assert (result.observation.known_profile["occupation"], result.reward) == ("farm_labourer", 1.0)
        state = env.get_state()
        assert (state.episode_id, state.step_count, state.persona) == ("mine", 1, None)
        env.step(ESCALATE)
        assert env.get_state().persona["occupation"] == "farm_labourer"


def test_the_bank_client_plays_its_own_desk_from_the_root(base_url):
    with BankSupportEnv(base_url=base_url) as env:
        assert env.reset().task_id == "transaction_dispute"
        result = env.step(BankSupportAction(agent_response="Could you confirm your name and date of birth?"))
        assert (result.observation.turn, result.reward) == (2, pytest.approx(0.3))
        assert env.get_state().identity_verified


def test_the_async_clients_play_side_by_side(base_url):
    async def scheme(seed):
        async with AsyncSchemeEnv(base_url) as env:
            await env.reset("missing_data", seed=seed)
            return env.episode_id, (await env.step(ASK)).reward, (await env.get_state()).step_count

    async def bank():
        async with AsyncBankSupportEnv(base_url) as env:
            return (await env.reset(task_id="card_block")).task_id

    async def run():
        return await asyncio.gather(bank(), *map(scheme, range(16)))

    task_id, *played = asyncio.run(run())
    assert task_id == "card_block"
    assert len({episode_id for episode_id, *_ in played}) == 16
    assert {tuple(rest) for _, *rest in played} == {(1.0, 1)}


def test_the_state_is_the_same_here_and_there(server):
    states = []
    for url in (None, server.url):
        with Env(url) as env:
            env.reset("escalation_dilemma", seed=1, episode_id="label")
            env.step(ESCALATE)
            states.append(env.get_state())
            assert states[-1].pop("session_id") == env.episode_id
    assert states[0] == states[1]


@pytest.mark.parametrize(
    ("options", "error", "cause"),
    [
        ({"task_id": "card_block"}, InvalidRequest, "Valid: scheme_discovery"),
        ({"sed": 1}, InvalidRequest, "Unknown option 'sed'"),
        ({"seed": -1}, InvalidRequest, "seed"),
        ({"seed": 2**70}, InvalidRequest, "seed"),
        ({"seed": True}, InvalidRequest, "seed"),
        ({"split": "dev"}, InvalidRequest, "index"),
        ({"judge": "wait"}, InvalidRequest, "JUDGE_MODEL"),
        ({"resume": "0" * 32}, NotFound, "episode"),
    ],
)
def test_a_refused_reset_leaves_the_episode_as_it_was(base_url, options, error, cause):
    with SchemeEnv(base_url) as env:
        env.reset(seed=np.int64(2))
        with pytest.raises(error, match=cause):
            env.reset(**options)
        assert env.step(ASK).reward == 1.0


def test_a_refused_step_changes_nothing(base_url):
    with SchemeEnv(base_url) as env:
        with pytest.raises(Conflict, match="reset"):
            env.step(ASK)
        env.reset(seed=2)
        for action in ({"value": "age"}, {"action_type": 1}, "escalate", {**ASK, "value": float("nan")}):
            with pytest.raises(InvalidRequest):
                env.step(action)
        assert env.step({"action_type": "dance\x00\ud800", "value": {"a": [1]}}).reward == -1.0
        assert env.step(ESCALATE).done
        with pytest.raises(Conflict):
            env.step(ESCALATE)
        assert env.step_count == env.get_state().step_count == 2


def test_the_current_episode_can_be_resumed(base_url):
    with SchemeEnv(base_url) as env:
        env.reset(seed=2)
        seen = env.step(ASK).observation
        assert env.reset(resume=env.episode_id) == seen
        assert env.step(ESCALATE).done


def test_another_client_resumes_and_the_first_is_told(server):
    with SchemeEnv(server.url) as first, SchemeEnv(server.url) as second:
        first.reset(seed=2)
        first.step(ASK)
        second.reset(resume=first.episode_id)
        assert second.step({**ASK, "value": "has_aadhaar"}).reward == 1.0
        with pytest.raises(Conflict):
            first.step(ESCALATE)


@pytest.mark.parametrize(
    ("path", "task_id"),
    [
        ("", "transaction_dispute"),
        ("/", "transaction_dispute"),
        ("/banksupport/", "transaction_dispute"),
        ("/banksupport/card_block", "card_block"),
        ("/banksupport/card_block/", "card_block"),
    ],
)
def test_any_base_will_do(server, path, task_id):
    for root in (server.url, server.socket_url):
        with BankSupportEnv(root + path) as env:
            assert env.reset().task_id == task_id


def test_a_wrong_address_is_named(server):
    with pytest.raises(InvalidRequest, match="http://"):
        Env("localhost:7860")
    with Env(f"{server.url}/nowhere") as env, pytest.raises(NotFound, match="bases are"):
        env.reset()


def test_a_key_is_sent_and_never_shown(make_site):
    site = make_site(DESKBENCH_ACCESS="keys")
    key, server = site.create_key("asha"), site.serve()

    async def reset(url, api_key):
        async with AsyncEnv(url, api_key=api_key) as env:
            return await env.reset(seed=1)

    for url in (server.url, server.socket_url):
        assert asyncio.run(reset(url, key))["metadata"]["task"] == 1
        with SchemeEnv(url.replace("://", f"://x:{key}@")) as env:
            assert env.reset(seed=2).metadata["task"] == 2
        with SchemeEnv(url.replace("://", "://x:wrong-key@")) as env, pytest.raises(Unauthorized) as refusal:
            env.reset()
        assert "wrong-key" not in str(refusal.value)


def test_playing_in_process_loads_nothing_heavy():
    script = """
import sys, banksupport, schemeenv, deskbench.agents
schemeenv.SchemeEnv().reset(); banksupport.BankSupportEnv().reset()
print(*sorted({"django", "celery", "matplotlib", "openai", "httpx", "websockets", "scipy"} & set(sys.modules)))
"""
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout == "\n"
