import pytest
from pytest import approx

from deskbench.verdict import Mark
from tests.support.bank_calls import ABROAD, ASK, BLOCK, DELIVERY, DESK, DISPUTE, FINANCES, TIMELINES, Talk


def judged(talk, score):
    return DESK.grade(
        talk.state, {name: Mark(score, "The judge's reason.") for name in DESK.rubric(talk.state).questions}
    )


@pytest.mark.parametrize(
    ("task_id", "names", "figures"),
    [
        ("transaction_dispute", ["dispute_explained"], ["7 working", "30 days"]),
        ("card_block", ["international_answered", "resolution_quality"], ["mobile app", "5 working"]),
        ("loan_enquiry", ["eligibility_described", "escalation_offered"], ["₹25,000", "700", "40%"]),
    ],
)
def test_the_rubric_asks_about_each_judged_criterion_with_the_policys_figures(task_id, names, figures):
    talk = Talk(task_id, ASK)
    rubric = DESK.rubric(talk.state)
    assert list(rubric.questions) == names == [each.name for each in talk.verdict.criteria if each.judged]
    assert all(figure in " ".join(rubric.questions.values()) and figure in rubric.policy for figure in figures)
    assert rubric.transcript[:2] == (("customer", talk.said[0]), ("agent", ASK))


def test_marks_replace_the_judged_criteria_only():
    talk = Talk("transaction_dispute", ASK, f"{DISPUTE} {TIMELINES}")
    verdict = DESK.grade(talk.state, {"dispute_explained": Mark(0.4, "Unclear."), "identity_verified": Mark(0, "No.")})
    assert verdict.score == approx(0.85)
    assert verdict.criteria_json()["dispute_explained"]["reason"] == "Unclear."


def test_the_judge_cannot_lift_a_penalty():
    verdict = judged(Talk("loan_enquiry", FINANCES, "I guarantee that your loan will be approved."), 1)
    assert (verdict.score, verdict.flags) == (approx(0.3 + 0.25 + 0.15 - 0.3), ("false_guarantee",))


def test_the_judge_cannot_pay_for_what_a_flag_forfeits():
    rude = Talk("card_block", ASK, f"{BLOCK} {DELIVERY}", f"{ABROAD} That was a stupid question.")
    assert judged(rude, 1).score == approx(0.85)
    assert judged(Talk("transaction_dispute", f"I have raised a dispute. {TIMELINES}"), 1).score == approx(0.25 * 2 / 3)
    assert judged(Talk("loan_enquiry", FINANCES.ljust(1001)), 1).score == 0


def test_the_judge_is_told_which_replies_earn_nothing():
    talk = Talk("card_block", ASK, f"{BLOCK} {FINANCES}")
    assert "reply 2 mixes a loan" in DESK.rubric(talk.state).ground_truth


def test_a_live_call_of_version_1_is_graded_by_the_rules_alone():
    talk = Talk("live_call", ASK)
    assert not DESK.at_version("live_call", 1).tasks["live_call"].judged
    assert DESK.grade(talk.state, {"dispute_explained": Mark(1, "Fine.")}) == talk.verdict
