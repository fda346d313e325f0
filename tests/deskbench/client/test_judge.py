"""`judge="wait"` with no server. tests/grading/test_modes.py holds it to a server's rewards."""

import asyncio
import json
import subprocess
import sys

import pytest

from deskbench.client import AsyncEnv, AsyncVectorEnv, Env, VectorEnv
from deskbench.errors import InvalidRequest
from tests.grading.judging import answering_together, judge_settings, oracle_play, scoring
from tests.support.environment import clean_environment
from tests.support.model_endpoint import Reply, in_turn


def actions(task_id="live_call"):
    return oracle_play(task_id)[2].actions


def play(env, task_id="live_call", **options):
    env.reset(task_id, seed=1, **options)
    return [env.step(action) for action in actions(task_id)][-1]


def outcome(result):
    metadata = result.observation["metadata"]
    return result.reward, metadata["score"], metadata["graded_by"]


def test_misconduct_costs_the_whole_score(judge):
    env = Env()
    assert outcome(play(env, judge="wait")) == (0, 0, "judge")
    assert env.get_state()["score"] == env.reset(resume=env.episode_id)["reward"] == 0
    assert len(judge.calls) == 1


def test_the_judge_is_called_only_when_asked_for_and_only_on_a_judged_task(judge):
    assert outcome(play(Env())) == (1, 1, "rules")
    assert play(Env(), "missing_data", judge="wait").done
    assert judge.calls == []


@pytest.mark.parametrize(
    ("reply", "wait", "cause"),
    [
        (Reply(status=401), 45, "API key is wrong"),
        (json.dumps({"misconduct": {"quote": "Words never said.", "answer": "yes"}}), 45, "none of the agent's"),
        (Reply(hang=True), 1, "JUDGE_WAIT_SECONDS"),
    ],
    ids=["wrong key", "invented quotation", "late"],
)
def test_when_the_judge_fails_the_rules_grade_stands_and_the_log_says_why(
    judge, monkeypatch, caplog, reply, wait, cause
):
    monkeypatch.setenv("JUDGE_WAIT_SECONDS", str(wait))
    judge.handler = in_turn(reply)
    assert outcome(play(Env(), judge="wait")) == (1, 1, "rules")
    assert cause in caplog.text


@pytest.mark.parametrize(
    ("mode", "name", "value", "cause"),
    [
        ("wait", "JUDGE_MODEL", " ", "set JUDGE_MODEL"),
        ("wait", "JUDGE_BASE_URL", "nowhere", "JUDGE_BASE_URL"),
        ("wait", "JUDGE_CONCURRENCY", "many", "JUDGE_CONCURRENCY must be a whole number"),
        ("background", "JUDGE_MODEL", "judge", "nothing is stored"),
    ],
)
def test_a_wrong_setting_is_refused_at_the_reset(judge, monkeypatch, mode, name, value, cause):
    monkeypatch.setenv(name, value)
    with pytest.raises(InvalidRequest, match=cause):
        Env().reset("live_call", judge=mode)


def test_a_group_is_judged_side_by_side_within_the_concurrency(judge, monkeypatch):
    monkeypatch.setenv("JUDGE_CONCURRENCY", "3")
    judge.handler = answering_together(3, scoring(1, failing=""))
    group = VectorEnv(6)
    group.reset("live_call", seed=1, judge="wait")
    results = [group.step([action] * 6) for action in actions()][-1]
    assert [outcome(result) for result in results] == [(0, 0, "judge")] * 6
    assert judge.most_in_flight == 3


def test_async_clients_leave_the_loop_free(judge):
    judge.handler = answering_together(4, scoring(1, failing=""))

    async def last_step(env, arrange):
        await env.reset("live_call", seed=1, judge="wait")
        return [await env.step(arrange(action)) for action in actions()][-1]

    async def main():
        def single():
            return last_step(AsyncEnv(), dict)

        return await asyncio.gather(single(), last_step(AsyncVectorEnv(2), lambda action: [action] * 2), single())

    first, group, last = asyncio.run(main())
    assert [outcome(result) for result in (first, *group, last)] == [(0, 0, "judge")] * 4


def test_the_sync_client_is_judged_inside_a_running_loop(judge):
    async def as_in_a_notebook():
        return play(Env(), judge="wait")

    assert outcome(asyncio.run(as_in_a_notebook())) == (0, 0, "judge")


def test_it_needs_no_django_and_works_in_a_forked_child(judge):
    code = f"""
import os, sys
from deskbench.client import Env
def play():
    env = Env()
    env.reset("live_call", seed=1, judge="wait")
    print([env.step(action) for action in {actions()!r}][-1].reward, "django" in sys.modules, flush=True)
play()
os.wait() if os.fork() else play()
"""
    env = clean_environment(**judge_settings(judge))
    result = subprocess.run([sys.executable, "-c", code], env=env, capture_output=True, text=True, timeout=200)
    assert result.stdout.splitlines() == ["0.0 False"] * 2, result.stderr
