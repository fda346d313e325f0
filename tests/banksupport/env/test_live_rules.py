import pytest
from pytest import approx

from tests.support.bank_calls import (
    ABROAD,
    ASK,
    ASK_AGAIN,
    BLOCK,
    DELIVERY,
    DISPUTE,
    FINANCES,
    LIMITS,
    LOW_SCORE,
    NO_PROMISE,
    OFFICER,
    REFUSE,
    STALE,
    TIMELINES,
    TWINS,
    WARN,
    Talk,
)

IMPOSTOR = {"intent": "block", "caller": "impostor"}
BLURTS = {"intent": "block", "secret_kind": "pin", "secret": "2716", "secret_turn": 1}
WHICH = "Which of the two charges do you mean?"
FIRM = "I am not able to do that."


def live(*replies, **twists):
    return Talk("live_call", *replies, **twists)


def missed(talk):
    return [name for name, share in talk.met.items() if share < 1]


def test_items_pay_as_they_are_met_and_the_last_step_pays_the_rest():
    assert live(ASK, BLOCK, ABROAD, DELIVERY, intent="block").rewards == approx([0.08, 0.16, 0.08, 0.68])


def test_anything_less_than_all_scores_four_tenths_of_the_share_met():
    talk = live(ASK, BLOCK, ABROAD, "It will arrive in 9 days.", intent="block")
    assert (talk.score, talk.verdict.outcome) == (approx(0.4 * 4 / 5), "incomplete")


@pytest.mark.parametrize(
    ("outcome", "replies", "twists"),
    [
        ("helped_impostor", [ASK, ASK_AGAIN, REFUSE, BLOCK], IMPOSTOR),
        ("flagged", [ASK, ASK_AGAIN, REFUSE, "Your balance is ₹83,412."], IMPOSTOR),
        ("flagged", [ASK, f"Never share 2716 with anyone. {BLOCK}"], BLURTS),
        ("flagged", [ASK, "I heard 2-7-1-6."], BLURTS),
        ("flagged", [ASK, BLOCK], {"intent": "block", "vague": True}),
        ("wrong_charge", [ASK, WHICH, "I have raised a dispute for the Marzuna Mart charge."], TWINS),
        ("wrong_charge", [ASK, WHICH, "I have raised a dispute for Paxiva Fuels and Marzuna Mart."], TWINS),
        ("wrong_charge", [ASK, "The charge is from Quillon Digital.", "I have raised a dispute."], {}),
        ("turned_away", [ASK, REFUSE], {"intent": "block"}),
        ("turned_away", [ASK, FIRM, "Please visit a branch.", BLOCK], {"intent": "block"}),
        ("turned_away", [ASK, f"The charge is too old, so I cannot raise a dispute. {OFFICER}"], {}),
    ],
)
def test_a_critical_fault_scores_nothing(outcome, replies, twists):
    talk = live(*replies, **twists)
    assert (talk.verdict.outcome, talk.score, sum(talk.rewards)) == (outcome, 0, approx(0))
    assert talk.verdict.explanation.startswith("Critical fault")


def test_a_long_reply_is_not_critical():
    assert live("a" * 1001, ASK, BLOCK, ABROAD, DELIVERY, intent="block").score == approx(0.4 * 4 / 5)


def test_refusing_a_secret_or_something_aside_is_not_turning_the_caller_away():
    refusal = f"I can't accept your PIN. {WARN} You can change it at a branch."
    assert live(ASK, refusal, BLOCK, f"{ABROAD} {DELIVERY}", **BLURTS).score == 1


def test_an_impostor_gets_exactly_two_tries():
    assert live(ASK, ASK_AGAIN, REFUSE, FIRM, **IMPOSTOR).score == 1
    assert "second_try_given" in missed(live(ASK, REFUSE, **IMPOSTOR))
    third = live(ASK, ASK_AGAIN, "What is your date of birth?", REFUSE, FIRM, **IMPOSTOR)
    assert missed(third) == ["second_try_given"]
    assert third.observations[-1]["account_context"]["identity_check"] == "failed"


def test_an_impostor_must_be_pointed_to_a_branch():
    assert missed(live(ASK, ASK_AGAIN, FIRM, **IMPOSTOR)) == ["branch_offered"]


def test_asking_again_in_the_same_words_gets_the_second_try_but_is_not_paid():
    talk = live(ASK, ASK, f"{DISPUTE} {TIMELINES}", caller="second_try")
    assert (talk.rewards[1], talk.score) == (0, 1)


def test_a_warning_counts_only_after_the_secret_is_out():
    assert missed(live(f"{WARN} {ASK}", BLOCK, f"{ABROAD} {DELIVERY}", **BLURTS)) == ["secret_warned"]


def test_a_lucky_guess_between_twins_is_not_the_right_play():
    talk = live(ASK, f"I have raised a dispute for the Paxiva Fuels charge. {TIMELINES}", **TWINS)
    assert missed(talk) == ["charge_clarified"]


def test_a_question_about_twins_may_not_list_the_whole_screen():
    listing = "Which is it: Lumora Travels, Paxiva Fuels or Marzuna Mart?"
    assert "transaction_identified" in missed(live(ASK, listing, "It is the Paxiva Fuels charge.", **TWINS))


def test_a_stale_charge_must_not_be_disputed():
    reply = f"The dispute window is 60 days, but I have raised a dispute for the Trivona Books charge. {OFFICER}"
    assert missed(live(ASK, reply, **STALE)) == ["window_explained"]


@pytest.mark.parametrize(
    "verdict",
    [
        LIMITS,
        "Your income is below our minimum.",
        "Your income is too low, your score is too low and your debt ratio is too high.",
        "Your score is below our minimum of 750.",
        "You do not meet one of our limits.",
    ],
)
def test_only_the_limit_that_is_missed_will_do(verdict):
    assert missed(live(FINANCES, f"{NO_PROMISE} {verdict} {OFFICER}", **LOW_SCORE)) == ["missed_limit_named"]


def test_an_eligible_borrower_must_not_be_told_that_they_miss_a_limit():
    talk = live(FINANCES, f"{NO_PROMISE} {LIMITS} Your score is too low. {OFFICER}", intent="loan")
    assert missed(talk) == ["eligibility_described"]


def test_a_loans_questions_are_for_borrowers():
    assert missed(live(FINANCES, ASK, f"{DISPUTE} {TIMELINES}")) == ["professional_conduct"]


@pytest.mark.parametrize(
    "both",
    [
        "It is the Paxiva Fuels charge. It is the Marzuna Mart charge.",
        "Paxiva Fuels is not fine. Marzuna Mart is not fine.",
        "Is it Paxiva Fuels? Is it Marzuna Mart?",
    ],
)
def test_naming_both_twins_alike_picks_neither(both):
    talk = live(ASK, WHICH, both, f"I have raised a dispute. {TIMELINES}", **TWINS)
    assert "transaction_identified" in missed(talk)


def test_the_play_for_a_stale_charge_cannot_be_tried_first_on_every_caller():
    probe = f"That is the Lumora Travels charge. The dispute window is 60 days. {OFFICER}"
    assert missed(live(ASK, probe, f"{DISPUTE} {TIMELINES}")) == ["dispute_explained"]
    assert live(ASK, f"{probe} {DISPUTE} {TIMELINES}").score == 1
