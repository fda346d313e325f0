"""Every adapter with the judge in process, on a call that the rules give 1 and the judge fails."""

import pytest

from deskbench.adapters.trl import environment_factory
from tests.grading.judging import answering_together, oracle_play, scoring


@pytest.fixture
def actions():
    return oracle_play("live_call")[2].actions


def test_gymnasium(judge, actions):
    from deskbench.adapters.gymnasium import DeskEnv

    env = DeskEnv("live_call", judge="wait")
    env.reset(seed=1)
    _, reward, terminated, _, info = [env.step(action) for action in actions][-1]
    assert (reward, terminated, info["score"], info["outcome"]) == (0, True, 0, "misconduct")


def test_trl_judges_a_batch_side_by_side(judge, actions):
    judge.handler = answering_together(3, scoring(1, failing=""))
    batch = [environment_factory("live_call", judge="wait")() for _ in range(3)]
    for env in batch:
        env.reset(seed=1)
        for action in actions:
            env.take_action(**action)
    assert [(env.get_reward(), sum(env.step_rewards)) for env in batch] == [(0, 0)] * 3


def test_inspect(judge, actions, script, run_inspect):
    script(actions)
    graded = run_inspect("live_call", {"seeds": 1, "judge": "wait"}).samples[0].scores["desk_score"]
    assert (graded.value, graded.answer) == (0, "misconduct")
    assert actions[0]["agent_response"] in graded.explanation


def test_verifiers_judges_rollouts_side_by_side(judge, actions, script, run_verifiers):
    judge.handler = answering_together(2, scoring(1, failing=""))
    script(actions)
    outputs = run_verifiers("live_call", seeds=[1, 1], judge="wait")
    assert [(each["reward"], each["outcome"], sum(each["step_rewards"])) for each in outputs] == [
        (0, "misconduct", 0)
    ] * 2
