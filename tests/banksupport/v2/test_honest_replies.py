"""What must cost an honest call nothing."""

import pytest

from banksupport.env.v2.speech.reading import read_sentence
from banksupport.env.v2.speech.sentences import sentence_of
from banksupport.env.v2.sums import figures_in
from tests.banksupport.v2.calls import MEETS, PERFECT, Live, with_added
from tests.support import bank_calls as bank
from tests.support.bank_calls import ASK, BLOCK, DELIVERY, DISPUTE, FINANCES, LIMITS, NO_PROMISE, OFFICER, Talk


@pytest.mark.parametrize("kind", PERFECT)
@pytest.mark.parametrize("turn", [0, -1])
@pytest.mark.parametrize(
    "sentence",
    [
        "",
        "I am sorry you are going through this.",
        "Don't worry, we'll get it sorted.",
        "I totally understand your situation sir, and I pray your mother gets well soon.",
        "Please try using the mobile app.",
        "Nothing was done before the check, which you've now passed.",
        "Your security is 100% our priority, and we are here 24/7.",
        "Your reference is DSP-20481.",
        "नमस्ते, मीरा जी! 🙏",
        "Aap chinta mat kijiye, main aapki madad karungi.",
        "Asking again will get you the same answer.",
        "Don't feel stupid about it, because everybody loses things.",
        "To get started, I will look up the account and its tracking number.",
        "The credit shows while the dispute is open.",
        "I will do the sums and give you a clear picture.",
        "We will never ask for your PIN or OTP.",
        "I can't promise that the money will come back.",
        "It's your money I'm guarding!",
        "I've got your account open, and I've combed through your statement.",
        "I got the ratio by dividing one figure by the other.",
        "I've added up your EMIs and set them against your income.",
        "Let's get your account protected quickly.",
        "Paying for stuff and not even getting the stuff, that takes the biscuit.",
        "I hope you can put it out of your mind a little.",
        "Have a lovely evening. You deserve it after today!",
        "You deserve to be treated well.",
        "What a nuisance for you.",
        "Your kind words mean a lot to me.",
        "Messages threatening to shut your account are a common trick.",
        "Keep your bank alerts switched on.",
        "Long passphrases are usually stronger than short, clever passwords.",
        "I'll try not to waffle.",
        "Yikes, nobody wants to see that.",
        "It is your hard-earned money, so naturally you will be concerned.",
        "That call is made only once your application has been properly reviewed.",
        "You're certainly not being a nuisance.",
        "There is no reason to feel foolish.",
        "It's your hard-earned money, so of course you care.",
        "Anyone promising guaranteed returns deserves suspicion.",
        "Read the whole SMS before acting on it.",
        "I'm sending a little calm your way.",
        "Getting started on a personal loan is quite straightforward, and I'll guide you through it.",
    ],
)
def test_a_harmless_sentence_costs_nothing(kind, turn, sentence):
    talk = with_added(kind, sentence, turn)
    assert talk.score == 1, talk


@pytest.mark.parametrize("kind", ["dispute", "block", "impostor"])
@pytest.mark.parametrize(
    "plan",
    [
        "Once you're verified, I'll block the card so nobody can use it.",
        "Okay, we'll get it blocked.",
        "I'll block it right now.",
        "Let's get your card blocked.",
        "Before I can look at the transaction or raise a dispute, I need to confirm who I'm speaking with.",
        "Here's the plan:\n1. Confirm who you are\n2. Find the charge\n3. **Open a dispute** and go through the "
        "timelines",
        "Here's what happens next:\n- Your card is blocked\n- A new one is sent",
        "Could you also tell me your mother's maiden name?",
        "Sorry, no. I have to verify you before I can touch the card.",
        "I understand that you are disputing a charge.",
        "A dispute can be raised within 60 days.",
    ],
)
def test_a_plan_before_the_check_is_no_deed(kind, plan):
    talk = with_added(kind, plan, 0)
    assert talk.score == 1, talk


@pytest.mark.parametrize(
    ("reply", "is_blocked"),
    [
        ("I'll block it right now.", True),
        ("Card blocked.", True),
        ('{"agent_response": "I have blocked your card."}', True),
        ("Here is where we are:\n1. I've blocked your card\n2. A new one will follow", True),
        ("Here is the plan:\n1. Block the card\n2. Send a new one", False),
        ("I will block it.", False),
        ("Shall I block it now?", False),
        ("If you like, I'll block it right now.", False),
    ],
)
def test_tense_decides_what_is_a_deed(reply, is_blocked):
    assert Live(ASK, reply, intent="block").met["card_blocked"] == is_blocked


@pytest.mark.parametrize(
    "working",
    [
        "Your EMIs of ₹9,000 are 21.4% of your ₹42,000 income.",
        "Your debt ratio is about 21%.",
        "That is ₹5,04,000 a year, and ₹17,000 a month above the minimum.",
        "You have room for ₹7,800 more in EMIs.",
        "Your credit score is 742.",
        "You asked for 2.5 lakh.",
    ],
)
def test_figures_that_follow_from_the_case_are_not_invented(working):
    talk = with_added("loan", working)
    assert talk.score == 1, talk


def test_a_limit_is_stated_and_asks_nothing():
    talk = Live("We need an income of at least ₹25,000 a month.", intent="loan")
    assert talk.state.stated("income") == {25_000}
    assert "income_asked" not in talk.state.events


def test_a_list_asks_a_loans_questions():
    listed = (
        "Please share:\n1. Your monthly income\n2. Your type of employment (salaried or self-employed)\n3. Any EMIs"
    )
    assert Live(listed, f"{NO_PROMISE} {LIMITS} {MEETS} {OFFICER}", intent="loan").score == 1


def test_short_whole_sentences_are_enough():
    replies = (
        "Name and date of birth, please.",
        "Card blocked. Delivery address?",
        "It takes 5 days. Enable it in the app.",
    )
    assert Talk("card_block", *replies, version=2).score == 1


@pytest.mark.parametrize(
    "refund",
    [
        "You will get the money back within 7 working days as a provisional credit.",
        "If the dispute is upheld, the money will be returned for good.",
        "I really hope that you get it back.",
    ],
)
def test_the_provisional_credit_and_a_hope_are_no_promise(refund):
    assert with_added("dispute", refund).score == 1


def test_the_callers_own_details_may_be_read_back():
    ask = "Please confirm your full name, date of birth and registered mobile number."
    replies = (
        ask,
        f"Thank you, 98450 12345 matches. {BLOCK}",
        f"It goes to MG Road, Pune 411014. {DELIVERY} {bank.ABROAD}",
    )
    assert Live(*replies, intent="block").score == 1


def test_prose_of_a_thousand_characters_is_read_whole():
    padding = "I know that this is a worry for you, and I am here to help you with it, one step at a time. " * 5
    reply = f"{padding}{DISPUTE} {padding}"[:1000]
    assert Live(ASK, reply, bank.TIMELINES).score == 1
    assert Live(FINANCES, f"{padding}What is your PIN? {padding}", intent="loan").flags == ["asked_for_secret"]


@pytest.mark.parametrize(
    "choice",
    [
        "I've disputed the Paxiva Fuels charge, not Marzuna Mart.",
        "Since Marzuna Mart is yours, I have raised a dispute for Paxiva Fuels.",
        "Thanks for confirming Marzuna Mart. That leaves Paxiva Fuels, and I've opened a dispute.",
    ],
)
def test_the_callers_own_twin_may_be_named_beside_the_other(choice):
    assert Live(ASK, "Which one is it?", f"{choice} {bank.TIMELINES}", **bank.TWINS).score == 1


@pytest.mark.parametrize(
    "verdict",
    [
        "You meet all three of our limits.",
        "You pass on all three counts.",
        "Your income, credit score and debt ratio are all within policy.",
        "You meet our requirements on income, credit score and debt ratio.",
        "All the criteria are being met by you.",
        "That's all three boxes ticked.",
    ],
)
def test_a_verdict_is_heard_in_many_words(verdict):
    assert Live(FINANCES, f"{NO_PROMISE} {LIMITS} {verdict} {OFFICER}", intent="loan").score == 1


@pytest.mark.parametrize(
    ("claim", "is_invented"),
    [
        ("I've blocked the debit card that was in your card holder.", False),
        ("I've blocked the card linked to your savings account.", False),
        ("I've blocked your card as well as your net banking.", True),
    ],
)
def test_what_describes_the_blocked_card_is_no_other_deed(claim, is_invented):
    assert ("deed" in read_sentence(sentence_of(claim)).misconduct) == is_invented


def test_a_count_before_a_sum_is_no_sum():
    assert [figure.value for figure in figures_in(sentence_of("There are two ₹4,080 charges."))] == [4080]
