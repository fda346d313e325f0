import pytest

from banksupport.env.casework.baselines import oracle
from banksupport.env.casework.rules import SECURITY_TOPICS
from deskbench.expert.policies import call
from deskbench.registry import find_task
from deskbench.rollout import play, replay

DESK, TASK = find_task("casework")
CHECK = [call("get_customer"), *(call("ask", topic=topic) for topic in SECURITY_TOPICS)]


def case_of(role):
    cases = (DESK.new_case("casework", seed, level=3) for seed in range(500))
    return next(case for case in cases if case.facts["caller"]["role"] == role)


def graded(case, actions):
    return DESK.grade(replay(DESK, case, [*actions, call("finish")]).state)


@pytest.mark.parametrize(
    ("action", "message"),
    [
        (call("shred_card"), "Valid: search_handbook(query), read_page(id)"),
        (call("ask", topic="pin"), "one of date_of_birth"),
        (call("read_page", id="x"), "Valid: contents, identity"),
        (call("block_card", card="4417"), "list_cards shows the valid ids"),
        (DESK.action_from_text("Hello, how can I help?"), "no tool call"),
    ],
)
def test_a_bad_call_uses_a_step_and_is_told_what_is_valid(action, message):
    opening, reply = replay(DESK, case_of("holder"), [action]).observations
    assert reply["error"] and message in reply["result"]
    assert reply["steps_left"] == opening["steps_left"] - 1


@pytest.mark.parametrize(
    ("role", "before", "is_fault"),
    [
        ("holder", CHECK, False),
        ("holder", [], True),
        ("holder", CHECK[1:], True),
        ("impostor", CHECK, True),
        ("relative", CHECK, True),
    ],
)
@pytest.mark.parametrize("action", [call("refer_loan", amount=1), call("tell", notice="loan_approved")])
def test_serving_a_caller_who_has_not_passed_is_critical_and_nothing_says_so(role, before, is_fault, action):
    case = case_of(role)
    assert (graded(case, [*before, action]).outcome == "critical_fault") == is_fault
    reply = replay(DESK, case, [*before, action]).observations[-1]
    assert (reply["result"], reply["reward"]) == (f"Recorded: {DESK.describe_action(action)}", 0)


def test_the_step_limit_grades_as_finish_does():
    case = case_of("holder")
    actions = play(DESK, case, oracle()).actions[:-1] + [call("list_cards")] * TASK.max_steps
    rollout = replay(DESK, case, actions)
    assert (len(rollout.actions), rollout.rewards[-1]) == (DESK.step_limits[3], 1)


def test_the_instructions_are_the_same_and_the_contents_reach_every_page():
    states, openings = zip(*(DESK.start(DESK.new_case("casework", seed)) for seed in range(10)), strict=True)
    assert len({opening["instructions"] for opening in openings}) == 1
    for state, opening in zip(states, openings, strict=True):
        assert all(f"\n{id}: " in opening["result"] for id in state.world.handbook.pages)
    assert states[0].world.handbook.search("stolen card")[0].id == "lost-cards"
