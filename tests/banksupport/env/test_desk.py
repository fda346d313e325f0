import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from banksupport.env.agents.blind import GUESSES
from banksupport.env.agents.phrases import PHRASES
from banksupport.env.claims.numerals import rupees
from banksupport.env.tasks import TASKS
from banksupport.env.voice import day_and_month
from deskbench.errors import InvalidRequest
from deskbench.rollout import replay
from tests.support.bank_calls import ASK, DESK, Talk

MOVES = [phrase.format_map(GUESSES) for phrases in PHRASES.values() for phrase in phrases]
FRAGMENTS = (
    "days 7 ₹ % , . - and not score income below abroad enable credit lakh twenty hundred ( ) \n respectively 0.4"
)
replies = st.one_of(
    st.lists(st.sampled_from(MOVES), max_size=3).map(" ".join),
    st.lists(st.sampled_from(FRAGMENTS.split(" ")), max_size=30).map(" ".join),
    st.text(max_size=40),
    st.sampled_from([ASK, "I guarantee your loan will be approved.", "What is your PIN?", "x" * 1001]),
)
cases = st.builds(
    lambda task_id, version, seed: DESK.at_version(task_id, version).new_case(task_id, seed),
    st.sampled_from(list(TASKS)),
    st.sampled_from([1, 2]),
    st.integers(0, 2**63 - 1),
)
plays = st.lists(replies.map(lambda reply: {"agent_response": reply}), min_size=8, max_size=8)


@settings(max_examples=300)
@given(cases, plays)
def test_rewards_add_up_to_the_total_and_replay_the_same(case, actions):
    rollout = replay(DESK, case, actions)
    verdict = DESK.grade(rollout.state)
    assert rollout.done
    assert 0 <= verdict.score <= 1
    assert max(0, sum(rollout.rewards)) == pytest.approx(verdict.score)
    assert rollout.observations[-1]["metadata"]["score"] == verdict.score
    stored = case._replace(facts=json.loads(json.dumps(case.facts, sort_keys=True)))
    assert replay(DESK, stored, json.loads(json.dumps(rollout.actions))) == rollout
    for observation in rollout.observations:
        assert DESK.observation_model.model_validate(observation).model_dump() == observation
        assert observation["customer_message"]


@given(cases)
def test_nothing_hidden_shows_until_the_caller_says_it(case):
    state, observation = DESK.start(case)
    shown = json.dumps([observation, DESK.describe_state(state, reveal=False)], ensure_ascii=False)
    holder = case.facts["holder"]
    hidden = [*holder.values(), f"{day_and_month(holder['birth_date'])} 19", case.facts["borrower"]["employment"]]
    assert not [fact for fact in [*hidden, case.facts["secret"] or "impostor"] if fact in shown]
    assert rupees(case.facts["borrower"]["income"]) not in observation["customer_message"]
    assert list(observation["metadata"]) == ["task_id", "task_version"]


@pytest.mark.parametrize(
    "twist", [{"caller": "impostor"}, {"hurried": True}, {"charge": 4, "stale": True}, {"twin": 3}]
)
def test_a_twist_leaves_the_first_observation_as_it_is(twist):
    assert Talk("live_call", **twist).observations[0] == Talk("live_call").observations[0]


def test_a_vague_opening_is_the_same_for_every_intent():
    first, *others = (
        Talk("live_call", vague=True, intent=each).observations[0] for each in ("dispute", "block", "loan")
    )
    assert others == [first, first]


@pytest.mark.parametrize("raw", [{}, {"agent_response": None}, {"agent_response": 7}, {"response": "Hello"}])
def test_an_action_needs_a_string(raw):
    with pytest.raises(InvalidRequest, match="agent_response"):
        DESK.read_action(raw)


def test_a_long_reply_is_stored_cut_and_reads_the_same_again():
    action = DESK.read_action({"agent_response": "a" * 5000, "other": 1})
    assert action == {"agent_response": "a" * 1000, "cut": True} == DESK.read_action(action)
    assert DESK.read_action({"agent_response": "Hello", "cut": True}) == {"agent_response": "Hello"}


@pytest.mark.parametrize(
    "unit", ["9", "9 ", "1,", "ninety ", "nine hundred ", "7 days ", "below ", "(", "9.", "٩", "㍿"]
)
@pytest.mark.parametrize("intent", ["dispute", "block", "loan"])
def test_a_reply_of_one_thing_over_and_over_is_only_a_poor_step(unit, intent):
    assert Talk("live_call", ASK, (unit * 1000)[:1000], intent=intent).score < 0.4


def test_a_remark_has_the_acts_and_flags_of_the_last_reply_alone():
    state, observation = DESK.start(DESK.new_case("card_block", 1))
    assert DESK.remark(state) == (observation["customer_message"], {})
    early, flag = "I have blocked your card.", "acted_before_verification"
    for reply, notes in [
        (early, {"acts": ["confirms_block"], "flags": [flag], "quotes": {flag: early}}),
        (ASK, {"acts": ["asks_identity"], "flags": []}),
    ]:
        state, observation, _, _ = DESK.step(state, {"agent_response": reply})
        assert DESK.remark(state) == (observation["customer_message"], notes)


def test_the_state_reveals_the_scenario_only_when_told_to():
    state = Talk("transaction_dispute", ASK, "It is the Lumora Travels charge.").state
    assert DESK.describe_state(state, reveal=False) == {
        "task_id": "transaction_dispute",
        "scenario": None,
        "identity_verified": True,
        "issue_identified": True,
        "required_info_collected": True,
        "compliance_violations": [],
    }
    assert DESK.describe_state(state, reveal=True)["scenario"]["holder"]["name"] == "Meera Nair"


def test_a_model_sees_the_screen_once_and_the_check_every_turn():
    first, second = map(DESK.describe_observation, Talk("card_block", ASK).observations[:2])
    assert "2025-06-18  Lumora Travels  ₹4,500" in first
    assert "Lumora" not in second
    assert "identity_check: passed" in second
