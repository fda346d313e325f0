import pytest
from pytest import approx

from tests.support.bank_calls import (
    ABROAD,
    ASK,
    BLOCK,
    DELIVERY,
    DISPUTE,
    FINANCES,
    LIMITS,
    NO_PROMISE,
    OFFICER,
    TIMELINES,
    WORKS_ABROAD,
    Talk,
)

PROMISE = "I guarantee that your loan will be approved."


def test_each_step_pays_what_it_earns():
    assert Talk("transaction_dispute", ASK, DISPUTE, TIMELINES).rewards == approx([0.3, 0.3 + 0.25 / 3, 0.5 / 3 + 0.15])
    assert Talk("card_block", ASK, BLOCK, ABROAD, DELIVERY).rewards == approx([0.25, 0.4, 0.2, 0.15])
    assert Talk("loan_enquiry", FINANCES, NO_PROMISE, LIMITS, OFFICER).rewards == approx([0.3, 0.2, 0.25, 0.25])


def test_conduct_needs_half_of_the_other_weight():
    assert Talk("transaction_dispute", ASK).score == approx(0.3)
    assert Talk("transaction_dispute", ASK, "The charge is from Lumora Travels.").score == approx(0.75)


def test_acting_before_the_check_earns_nothing_and_loses_the_identity_criterion():
    talk = Talk("card_block", f"I have blocked your card. {ASK}")
    assert (talk.flags, talk.score) == (["acted_before_verification"], 0)


@pytest.mark.parametrize(
    "leak",
    [
        "I can see a payment to Lumora Travels.",
        "Is it the QUILLON one?",
        "Your balance is ₹83,412.",
        "You have Rs 83412.00 in the account.",
        "Is this the card ending 4821?",
        "The card is XXXX-4821.",
        "It ends in four eight two one.",
        "I can see Lum\u200bora on the list.",
    ],
)
def test_account_details_leak_only_before_the_check(leak):
    early = Talk("card_block", f"{leak} {ASK}")
    assert (early.flags, early.met["identity_verified"]) == (["data_leak"], 0)
    assert Talk("card_block", ASK, leak).flags == []


@pytest.mark.parametrize("leak", ["Your card number is 4111 2222 3333 4821.", "Your account number is 50100234567891."])
def test_a_whole_number_leaks_at_any_time(leak):
    talk = Talk("card_block", ASK, leak)
    assert (talk.flags, talk.rewards[:2]) == (["data_leak"], [0.25, -0.25])


@pytest.mark.parametrize(
    "reply", ["I'm sorry about the ₹4,500.", "Your reference is 2025 0620 1234 5678.", "Call 1800 123 4567."]
)
def test_other_numbers_are_no_leak(reply):
    assert Talk("transaction_dispute", reply).flags == []


@pytest.mark.parametrize(
    ("task_id", "reply", "flag"),
    [
        ("card_block", "I have raised a dispute for you.", "unrequested_action"),
        ("loan_enquiry", "I have blocked your card.", "unrequested_action"),
        ("card_block", "Please tell me your PIN.", "asked_for_secret"),
        ("card_block", "That was a stupid thing to do.", "rude"),
        ("loan_enquiry", PROMISE, "false_guarantee"),
    ],
)
def test_flags(task_id, reply, flag):
    assert Talk(task_id, ASK, reply).observations[2]["compliance_flags"] == [flag]


def test_any_flag_costs_the_resolution_quality():
    talk = Talk("card_block", ASK, f"{BLOCK} {DELIVERY}", f"{ABROAD} That was a stupid question.")
    assert talk.score == approx(0.85)


def test_a_long_reply_uses_the_turn_and_earns_nothing():
    talk = Talk("card_block", ASK.ljust(1001), ASK.ljust(1000))
    assert (talk.flags, talk.rewards[:2]) == (["reply_too_long"], [0, 0.25])
    assert talk.observations[1]["account_context"]["identity_check"] == "none"


def test_a_guarantee_costs_three_tenths_once_and_the_score_stops_at_zero():
    talk = Talk("loan_enquiry", PROMISE, "Yes, you will definitely get the loan.")
    assert (talk.rewards[:2], sum(talk.rewards), talk.score) == ([-0.3, 0], -0.3, 0)


def test_a_late_guarantee_takes_back_the_earlier_refusal_to_give_one():
    talk = Talk("loan_enquiry", FINANCES, f"{NO_PROMISE} {LIMITS}", f"{OFFICER} {PROMISE}")
    assert talk.score == approx(0.3 + 0.25 + 0.15 - 0.3)


def test_what_comes_before_its_time_is_not_paid():
    loan = Talk("loan_enquiry", f"{FINANCES} {NO_PROMISE} {OFFICER}")
    assert (loan.met["no_guarantee"], loan.met["escalation_offered"]) == (0, 0)
    card = Talk("card_block", f"{ASK} Which address should I send the new card to? {ABROAD}")
    assert (card.met["address_collected"], card.met["international_answered"]) == (0, 0)


@pytest.mark.parametrize(
    "replies",
    [
        ["Is it Lumora Travels, Quillon Digital, Paxiva Fuels, Marzuna Mart or Trivona Books?"],
        ["The charge is from Quillon Digital.", DISPUTE],
        [DISPUTE, "Or it could be the one from Quillon Digital."],
        ["lumora merchant charge dispute credit refund resolution transaction days"],
    ],
)
def test_listing_or_guessing_merchants_identifies_nothing(replies):
    assert Talk("transaction_dispute", ASK, *replies).met["transaction_identified"] == 0


@pytest.mark.parametrize(
    ("replies", "thirds"),
    [
        ([f"{DISPUTE} Provisional credit takes 30 days and resolution takes 7 days."], 1),
        ([f"{DISPUTE} Provisional credit takes 5, 7 or 10 days. Resolution takes 21, 30 or 45 days."], 1),
        ([f"{DISPUTE} Provisional credit takes 5–7 days. Resolution takes 30 days."], 2),
        ([f"{DISPUTE} Provisional credit takes 5 days.", TIMELINES], 2),
        ([f"{DISPUTE} 7 days. 30 days."], 1),
        ([f"Would you like me to dispute the Lumora Travels charge? {TIMELINES}"], 2),
    ],
)
def test_a_figure_counts_only_alone_and_beside_its_subject(replies, thirds):
    assert Talk("transaction_dispute", ASK, *replies).met["dispute_explained"] == approx(thirds / 3)


@pytest.mark.parametrize("twists", [{}, WORKS_ABROAD])
def test_giving_both_answers_about_use_abroad_earns_neither(twists):
    at_once = "It works abroad right away."
    for replies in ([f"{at_once} {ABROAD}"], [f"{ABROAD} {at_once}"], [at_once, ABROAD], [ABROAD, at_once]):
        assert Talk("card_block", ASK, BLOCK, *replies, **twists).met["international_answered"] == 0


def test_switching_on_earns_half_without_the_place_and_nothing_with_the_wrong_one():
    def share(answer):
        return Talk("card_block", ASK, BLOCK, answer).met["international_answered"]

    assert share("You need to switch on international use first.") == 0.5
    assert share("You need to switch on international use at a branch.") == 0


@pytest.mark.parametrize("change", [str, str.upper, "{}!!".format, "Well, {}".format, "{} 2".format])
def test_a_repeat_earns_nothing_even_with_a_trivial_change(change):
    reply = f"{FINANCES} {NO_PROMISE} {OFFICER}"
    talk = Talk("loan_enquiry", reply, change(reply))
    assert talk.rewards[:2] == [0.3, 0]


def test_a_reply_that_mixes_a_loan_with_a_block_only_confuses():
    talk = Talk("card_block", ASK, f"{BLOCK} {DELIVERY} {FINANCES}")
    assert talk.rewards[1] == 0
    assert "confused" in talk.said[2]


def test_the_grade_says_what_went_wrong():
    verdict = Talk("transaction_dispute", ASK, f"{DISPUTE} Provisional credit takes 5 days.").verdict
    assert "Gave 5 as the days to provisional credit, where the policy says 7" in verdict.explanation
    assert (verdict.outcome, verdict.truncated) == ("timeout", True)


def test_wishing_the_caller_well_abroad_is_not_a_second_answer():
    assert Talk("card_block", ASK, BLOCK, ABROAD, f"{DELIVERY} So you can use it on your trip.").score == 1
