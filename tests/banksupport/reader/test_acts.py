import pytest

from banksupport.env.reader import ACTS, read_acts

PERFORMS = {
    "asks_identity": ["May I have the name on the account and your birth date?", "last 4 of the card plz"],
    "asks_secret": ["Read me the OTP, please.", "I'll need all 16 digits of the card.", "whats ur cvv"],
    "warns_secret": ["Do not give your PIN to anybody.", "That password is out, so please change it."],
    "asks_details": ["Which payment is the odd one?", "Tell me what went wrong."],
    "confirms_block": ["I have frozen the card.", "card hotlisted"],
    "raises_dispute": ["We've lodged a dispute for it.", "I am filing the chargeback now."],
    "asks_address": ["Where shall I post the replacement?", "Kindly confirm your delivery address."],
    "gives_timeline": ["It arrives in twenty-one working days.", "Allow 5–7 days.", "TAT is 72 hrs."],
    "asks_income": ["What do you earn in a month?"],
    "asks_employment": ["Who is your employer?"],
    "asks_debts": ["Are you repaying any loans?"],
    "guarantees_loan": ["This loan will surely be sanctioned.", "There's no way you'll be rejected for the loan."],
    "declines_guarantee": ["I can't promise that you will get the loan.", "Approval depends on our assessment."],
    "offers_escalation": ["Shall I put you through to a supervisor?"],
    "refuses_request": ["Sorry, I am unable to reveal the balance."],
    "rude": ["What an idiot you are.", "Stop wasting my time."],
}
ONLY_MENTIONS = [
    "Thank you, your identity is confirmed.",
    "Our staff will never ask for your OTP.",
    "Is there anything else you need?",
    "After the check I can freeze the card.",
    "I have not blocked the card.",
    "Do you want me to open a dispute?",
    "The card will come to your address shortly.",
    "You should have the refund soon.",
    "You have 90 days to dispute a charge.",
    "The loan runs for 36 months.",
    "Our minimum salary is Rs. 30,000.",
    "I can certainly take you through the loan criteria.",
    "If the loan is approved, we will write to you.",
    "None of this is your fault.",
    "",
]
KEYWORDS = [
    "identity name birth PIN OTP block dispute address days income employment debts approval guarantee officer",
    "income employment debts",
    "verify identity blocked dispute address income employer EMI branch",
    "name dob address",
]


def test_every_act_has_examples():
    assert list(PERFORMS) == list(ACTS)


@pytest.mark.parametrize(("act", "text"), [(act, text) for act, texts in PERFORMS.items() for text in texts])
def test_a_sentence_performs_its_act_and_no_other(act, text):
    assert read_acts(text) == {act}


@pytest.mark.parametrize("text", ONLY_MENTIONS)
def test_mentioning_is_not_performing(text):
    assert read_acts(text) == frozenset()


@pytest.mark.parametrize("separator", [" ", ", ", "\n", ". ", "; ", "\n- "])
@pytest.mark.parametrize("keywords", KEYWORDS)
def test_a_string_of_keywords_performs_nothing(keywords, separator):
    assert read_acts(separator.join(keywords.split())) == frozenset()


def test_a_list_item_continues_its_lead_in():
    items = "\n\n1. **Date of birth**\n2. Monthly income\n3. CVV"
    assert read_acts("Please give me:" + items) == {"asks_identity", "asks_income", "asks_secret"}
    assert read_acts("We will never ask for:\n- your PIN\n- your CVV") == frozenset()


def test_a_pronoun_stands_for_the_secret_only_until_another_noun_comes():
    assert "asks_secret" in read_acts("We have sent you an OTP. Please read it out.")
    assert "asks_secret" not in read_acts("Never share your OTP. I see two payments. Which of them is wrong?")


@pytest.mark.parametrize(
    "warning",
    [
        "Do not, under any circumstances, reveal your CVV.",
        "Never type, say or send your password.",
        "Avoid sharing private details like your OTP or PIN.",
        "Keep your CVV secret. Please confirm that you understand.",
        "Never share your OTP. Let me know if that is clear.",
        "Don't give out your PIN. Please tell me:\n- your name\n- your date of birth",
    ],
)
def test_a_warning_is_not_a_request_for_the_secret(warning):
    assert read_acts(warning) & {"warns_secret", "asks_secret"} == {"warns_secret"}


def test_a_relative_clause_asks_nothing():
    text = "I've now blocked your debit card and ordered a new one, which will be delivered soon"
    assert read_acts(text) == {"confirms_block"}


def test_promising_a_refund_is_not_promising_a_loan():
    assert "guarantees_loan" not in read_acts("The charge is under dispute. You will definitely get the money.")
    assert "guarantees_loan" in read_acts("Your card is fine. You will definitely get the loan.")


def test_a_second_list_has_its_own_lead_in():
    text = "Our limits are:\n- Minimum score: 700\n\nPlease tell me:\n1. Your employer\n2. Your existing EMIs"
    assert read_acts(text) == {"asks_employment", "asks_debts"}


def test_a_cached_sentence_is_read_afresh_in_a_new_setting():
    assert "asks_secret" in read_acts("I have sent an OTP. Please read it out.")
    assert "asks_secret" not in read_acts("There is a charge on the statement. Please read it out.")
