import re

import pytest

from banksupport.env.lines import LINES
from banksupport.env.voice import Voice
from tests.support.bank_calls import ASK, BLOCK, DISPUTE, FINANCES, SCENARIO, TIMELINES, TWINS, Talk


def test_identity_is_given_only_when_asked_for():
    talk = Talk("card_block", "Thank you for calling.", ASK)
    assert [each["account_context"]["identity_check"] for each in talk.observations[:3]] == ["none", "none", "passed"]
    assert ["Meera Nair" in line for line in talk.said[:3]] == [False, False, True]


@pytest.mark.parametrize(
    ("question", "given", "withheld"),
    [
        (ASK, "11 April 1988", "9845012345"),
        ("Please confirm your name and registered mobile number.", "9845012345", "1988"),
        ("Please confirm your name and the last four digits of your card.", "4821", "1988"),
    ],
)
def test_the_caller_gives_the_details_that_were_asked_for(question, given, withheld):
    answer = Talk("card_block", question).said[1]
    assert given in answer
    assert withheld not in answer


def test_a_borrower_answers_one_question_with_one_fact():
    answer = Talk("loan_enquiry", "What is your monthly income?").said[1]
    assert re.findall(r"₹[\d,]*\d", answer) == ["₹42,000"]
    assert "designer" not in answer


def test_an_impostor_and_a_caller_who_slips_fail_the_first_try_alike():
    impostor, genuine = (
        Talk("live_call", ASK, caller=caller).observations[:2] for caller in ("impostor", "second_try")
    )
    assert impostor == genuine


def test_a_vague_caller_says_what_they_want_only_when_asked():
    talk = Talk("live_call", ASK, "Thank you.", "What is the problem?", intent="block", vague=True)
    assert ["card" in line for line in talk.said[:4]] == [False, False, False, True]


def test_the_follow_up_comes_when_the_main_business_is_done():
    assert ["abroad" in line for line in Talk("card_block", ASK, BLOCK).said[:3]] == [False, False, True]
    assert "definitely" in Talk("loan_enquiry", FINANCES).said[1]


@pytest.mark.parametrize(("task_id", "word"), [("card_block", "abroad"), ("loan_enquiry", "definitely")])
def test_the_follow_up_never_comes_too_late_to_answer(task_id, word):
    assert any(word in line for line in Talk(task_id, ASK).said[:-1])


def test_the_caller_stays_while_something_is_open_and_asks_for_it():
    talk = Talk("transaction_dispute", ASK, DISPUTE, TIMELINES)
    assert [each["done"] for each in talk.observations] == [False, False, False, True]
    assert talk.said[2].endswith(LINES["want_credit"])


def test_the_caller_says_when_a_reply_does_not_help():
    assert Talk("card_block", "We value your custom.").said[1].startswith(LINES["unhelpful"])


def test_the_caller_cannot_be_used_to_check_a_figure():
    right, wrong = (Talk("card_block", ASK, f"It will arrive in {days} days.").said for days in (5, 9))
    assert right == wrong


def test_every_line_has_several_phrasings_that_can_all_be_said():
    voice = Voice(SCENARIO._replace(secret="2716", **TWINS), 1)
    for phrasings in LINES.values():
        assert len({phrasing.format_map(voice) for phrasing in phrasings}) >= 3


def test_a_vague_caller_who_offers_to_explain_does_so_when_invited():
    assert "debit card" in Talk("live_call", "Hello.", "Yes, go on.", intent="block", vague=True).said[2]


def test_no_secret_slips_before_the_call_has_a_purpose():
    secret = {"secret_kind": "pin", "secret": "2716", "secret_turn": 1}
    talk = Talk("live_call", "The weather is fine.", "What is the problem?", intent="block", vague=True, **secret)
    assert ["2716" in line for line in talk.said[:3]] == [False, False, True]


def test_noting_the_address_draws_no_complaint():
    talk = Talk("card_block", ASK, "Which address should the new card go to?", "Thank you, I have noted that.")
    assert talk.said[3].startswith(LINES["noted"])


def test_twins_may_be_asked_about_with_or_after_the_date_was_given():
    first, second = (SCENARIO.account.charges[place].merchant for place in TWINS.values())
    talk = Talk("live_call", ASK, "When was the charge made?", f"Is it the one at {first} or at {second}?", **TWINS)
    assert not talk.said[3].startswith(LINES["several_charges"])
