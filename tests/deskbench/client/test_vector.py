import asyncio

import pytest

from banksupport import AsyncBankSupportVectorEnv
from deskbench.client import VectorEnv
from deskbench.errors import Conflict, InvalidRequest
from deskbench.wire import MAX_BATCH_CALLS
from schemeenv import SchemeAction, SchemeVectorEnv

CHECK = {"action_type": "request_document", "value": "pan_card"}
ESCALATE = SchemeAction(action_type="escalate")


def rewards(results):
    return [result.reward for result in results]


def test_rollouts_share_a_case_and_go_their_own_ways(base_url):
    with SchemeVectorEnv(3, base_url) as group:
        first, *others = group.reset("escalation_dilemma")
        assert all(other.known_profile == first.known_profile for other in others)
        assert len(set(group.episode_ids)) == 3
        assert rewards(group.step([ESCALATE, CHECK, CHECK])) == [10.0, 1.5, 1.5]
        assert rewards(group.step([None, ESCALATE, CHECK])) == [0.0, 10.0, -1.0]
        assert not group.done
        results = group.step([CHECK, None, ESCALATE])
        assert [result.observation.grader_score for result in results] == [0.85, 1.0, 0.95]
        assert group.done
        with pytest.raises(Conflict):
            group.step([CHECK] * 3)


def test_without_options_each_group_is_a_fresh_case_of_the_first_task(base_url):
    with VectorEnv(2, base_url) as group:
        openings = [group.reset()[0] for _ in range(8)]
    assert {opening["metadata"]["task_id"] for opening in openings} == {"scheme_discovery"}
    assert len({str(opening["known_profile"]) for opening in openings}) > 1


def test_a_turn_with_a_refused_action_can_be_sent_again(base_url):
    with SchemeVectorEnv(2, base_url) as group:
        group.reset(seed=4)
        for actions in ([CHECK, {"value": "age"}], [CHECK, None], [CHECK]):
            with pytest.raises(InvalidRequest):
                group.step(actions)
        assert rewards(group.step([CHECK, CHECK])) == [1.5, 1.5]


def test_the_async_group_plays(base_url):
    async def run():
        async with AsyncBankSupportVectorEnv(2, base_url) as group:
            first, second = await group.reset(split="dev", index=3, task_id="card_block")
            assert first.customer_message == second.customer_message
            replies = ["Could you confirm your name and date of birth?", ""]
            return rewards(await group.step([{"agent_response": reply} for reply in replies]))

    assert asyncio.run(run()) == [pytest.approx(0.25), 0.0]


def test_a_group_may_be_larger_than_a_batch(server):
    size = MAX_BATCH_CALLS + 1
    with VectorEnv(size, server.socket_url) as group:
        group.reset(seed=4)
        assert rewards(group.step([CHECK] * size)) == [1.5] * size


def test_what_cannot_be_a_group_is_refused():
    with pytest.raises(InvalidRequest, match="size"):
        VectorEnv(0)
    with pytest.raises(InvalidRequest, match="single episode"):
        VectorEnv(2).reset(submission="s", index=0)
