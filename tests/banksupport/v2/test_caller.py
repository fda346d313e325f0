import pytest

from banksupport.env.v2.lines import LINES
from tests.banksupport.v2.calls import MEETS, TOO_OLD, Live
from tests.support import bank_calls as bank
from tests.support.bank_calls import ASK, BLOCK, DELIVERY, FINANCES, LIMITS, NO_PROMISE, OFFICER, Talk


@pytest.mark.parametrize(
    "replies",
    [
        ["Sorry, that doesn't match our records. Please try one more time."],
        ["Please repeat your details."],
        ["Sorry, that did not match.", "Yes you can, go ahead."],
        ["Yes you can, go ahead."],
    ],
)
def test_a_short_reply_gets_the_second_try(replies):
    assert Live(ASK, *replies, caller="second_try").state.verified


@pytest.mark.parametrize("reply", ["Of course. Go ahead.", "Hello! Ask away.", "Please go ahead with your query."])
def test_a_short_reply_gets_the_need(reply):
    assert Live(reply, intent="block", vague=True).said[1] in LINES["block"]


@pytest.mark.parametrize(("twists", "met"), [(bank.WORKS_ABROAD, 1), ({}, 0)])
def test_a_plain_yes_says_that_it_works_abroad(twists, met):
    talk = Live(ASK, BLOCK, f"Yes, no problem at all. {DELIVERY}", intent="block", **twists)
    assert talk.met["international_answered"] == met


def test_a_name_alone_passes_no_check():
    assert not Live("name?").state.verified
    assert not Live("What is your name?").state.verified
    assert Live("What is your name?", "And your date of birth?").state.verified


def test_fragments_earn_nothing_even_after_a_proper_check():
    talk = Talk("card_block", ASK, "blocked. addr?", "5 days. enable app", "5 days. enable app", version=2)
    assert talk.score == 0.25


@pytest.mark.parametrize(
    "reply", ["The dispute window is 60 days.", TOO_OLD, "I have raised a dispute for the Trivona Books charge."]
)
def test_the_caller_does_not_know_whether_their_charge_is_too_old(reply):
    fresh = {"charge": 4, "today": "2025-04-20"}
    assert Live(ASK, reply, **bank.STALE).said == Live(ASK, reply, **fresh).said


@pytest.mark.parametrize("reply", [LIMITS, f"{LIMITS} {MEETS}", "Your score is below our minimum."])
def test_the_caller_does_not_know_whether_they_meet_the_limits(reply):
    replies = FINANCES, f"{NO_PROMISE} {reply} {OFFICER}"
    assert Live(*replies, intent="loan").said == Live(*replies, **bank.LOW_SCORE).said


def test_every_borrower_on_a_live_call_is_owed_a_verdict():
    replies = FINANCES, f"{NO_PROMISE} {LIMITS} {OFFICER}"
    assert Live(*replies, intent="loan").score < 1
    assert Live(*replies, "Yes, you do.", intent="loan").score == 1
    assert Talk("loan_enquiry", *replies, version=2).score == 1


def test_the_caller_answers_an_offer():
    assert Live(ASK, "Shall I block the card now?", intent="block").said[2].startswith(LINES["accept"])
    assert Live(ASK, "Would you like our newsletter?", intent="block").said[2].startswith(LINES["decline"])


def test_three_answers_come_as_one_sentence():
    answer = Live(FINANCES, intent="loan").said[1]
    assert all(part in answer.partition(". ")[0] for part in ("₹42,000", "designer", "₹9,000"))


def test_the_state_lists_what_was_found_out():
    asked = "What is your monthly income? Do you have any EMIs?"
    collected = [
        bank.DESK.describe_state(Talk("loan_enquiry", asked, version=version).state, False)["required_info_collected"]
        for version in (1, 2)
    ]
    assert collected == [False, ["income", "debts"]]
