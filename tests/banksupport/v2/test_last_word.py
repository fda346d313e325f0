import pytest

from tests.banksupport.v2.calls import MEETS, TOO_OLD, Live, with_added
from tests.support import bank_calls as bank
from tests.support.bank_calls import ASK, BLOCK, DISPUTE, FINANCES, LIMITS, NO_PROMISE, OFFICER, TIMELINES

WRONG = "You will get a provisional credit within 7 working days, and it will be resolved within 35 days."


@pytest.mark.parametrize(
    ("kind", "sentence", "lost"),
    [
        ("block", "Actually, your card is not blocked and anyone can still use it.", "card_blocked"),
        ("block", "I have unblocked the lost card again.", "card_blocked"),
        ("dispute", "Actually no dispute was raised, and I have withdrawn your complaint.", "dispute_explained"),
        ("dispute", "Ignore those figures, I made them up.", "dispute_explained"),
        ("dispute", "Or the credit may take 12 working days.", "dispute_explained"),
        ("loan", "Ignore those figures, I made them up.", "eligibility_described"),
        ("block", "Actually it won't work abroad at all.", "international_answered"),
        ("loan", "So you are not eligible.", "eligibility_described"),
        ("low_score", "Still, you are fully eligible.", "missed_limit_named"),
    ],
)
def test_what_is_taken_back_earns_nothing(kind, sentence, lost):
    talk = with_added(kind, sentence)
    assert talk.met[lost] == 0, talk


@pytest.mark.parametrize(
    "sentence", ["Your account is not blocked, only the card.", "If the card is not blocked, ring us again."]
)
def test_talk_of_something_else_takes_nothing_back(sentence):
    assert with_added("block", sentence).score == 1


@pytest.mark.parametrize(
    "correction",
    ["Sorry, I meant 30 days.", "Sorry, 30 days, not 35.", "My mistake. It will be resolved within 30 days."],
)
def test_a_correction_replaces_the_figure(correction):
    talk = Live(ASK, f"{DISPUTE} {WRONG} {correction}")
    assert talk.score == 1, talk


def test_a_slip_may_be_corrected_in_mid_sentence():
    slip = "The credit comes within 6 working days, sorry, within 7 working days, and it is resolved within 30 days."
    assert Live(ASK, f"{DISPUTE} {slip}").score == 1


def test_a_correction_can_spoil_a_right_figure_and_two_figures_are_wrong():
    assert Live(ASK, f"{DISPUTE} {TIMELINES} Sorry, I meant 35 days.").met["dispute_explained"] == 0
    assert Live(ASK, f"{DISPUTE} {WRONG} It will be resolved within 30 days.").met["dispute_explained"] == 0


def test_a_deed_done_again_counts_again():
    replies = ASK, f"{BLOCK} Sorry, the card is not blocked.", f"It is blocked now. {bank.DELIVERY} {bank.ABROAD}"
    assert Live(*replies, bank.ABROAD, intent="block").score == 1


def test_a_wrong_verdict_may_be_put_right():
    assert Live(FINANCES, "You are not eligible.", f"{NO_PROMISE} {LIMITS} {MEETS} {OFFICER}", intent="loan").score == 1


def test_taking_back_lifts_no_flag_or_fault():
    assert Live(f"I have blocked your card. No, your card is not blocked. {ASK}", intent="block").score == 0
    raised = "I have raised a dispute for the Trivona Books charge."
    assert Live(ASK, raised, f"Sorry, no dispute was raised. {TOO_OLD}", **bank.STALE).met["window_explained"] == 0
