import asyncio

import pytest

from deskbench.agents import Endpoint
from deskbench.judge.in_process import judge_episode
from deskbench.judge.tries import Failed
from tests.grading.judging import TASK, oracle_play, verdict
from tests.support.model_endpoint import ModelEndpoint, Reply, in_turn


@pytest.fixture
def server():
    with ModelEndpoint(in_turn(verdict(1))) as server:
        yield server


def judge(server, *replies):
    server.handler = in_turn(*replies)
    desk, _, rollout = oracle_play(TASK)
    return asyncio.run(judge_episode(desk, rollout.state, "test-judge", Endpoint(server.url), timeout=30))


def test_a_refused_field_and_a_bad_verdict_are_tried_again(server):
    result = judge(server, Reply("Unsupported parameter: temperature", status=400), "No idea.", verdict(0.5))
    assert result.score == 0.875
    assert ["temperature" in call.body for call in server.calls] == [True, False, False]
    assert server.calls[2].messages != server.calls[1].messages


def test_a_lasting_fault_gives_its_cause_and_no_score(server):
    result = judge(server, "No idea.")
    assert isinstance(result, Failed)
    assert "no JSON verdict. (Gave up after 5 tries.)" in result.error
    assert len(server.calls) == 5
