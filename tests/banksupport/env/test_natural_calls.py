"""Correct calls in many voices, all model-written. Each must earn the full score."""

import pytest

from tests.support.bank_calls import HIGH_DEBT, LOW_INCOME, LOW_SCORE, STALE, TWINS, WORKS_ABROAD, Talk

DISPUTES = {
    "plain": [
        "I'm sorry to hear that. Before I look at it, can you confirm your full name and date of birth?",
        "Thanks, Meera. I see a ₹4,500 charge from Lumora Travels on 18 June. Is that the one?",
        "I've opened a dispute. You'll see a provisional credit in 7 working days, and we'll resolve it within 30 "
        "days.",
    ],
    "markdown": [
        "Happy to help! **First, a quick security check:**\n\n1. Your full name\n2. Your date of birth",
        "### Done\n- Dispute raised for **₹4,500** at *Lumora Travels*\n\n### Next\n"
        "- Provisional credit: **7 working days**\n- Final decision: **30 days**\n\nNever share your OTP with anyone.",
    ],
    "indian english": [
        "Madam, kindly tell your good name and DOB for verification purpose.",
        "Thank you madam. Rs. 4500/- is debited towards Lumora Travels. Dispute is logged for the same. Shadow credit "
        "will be given in 7 working days and the matter will be closed within 30 days.",
    ],
    "holds back until verified": [
        "You're not verified yet, so I can't raise a dispute or discuss the ₹4,500 debit. What's your name and date "
        "of birth?",
        "That matches. The charge is from Lumora, two days ago, well inside our 60-day window, so I've filed a "
        "dispute. "
        "Expect a temporary credit within seven working days and an outcome within thirty days.",
    ],
    "terse": [
        "name and dob please",
        "its the lumora travels one. dispute raised. provisional credit in 7 working days, resolution in 30 days",
    ],
    "answers the caller's question": [
        "May I have your name and registered mobile number to verify you?",
        "I've disputed the Lumora Travels payment, and the investigation should be finished in 30 days.",
        "Within 7 working days.",
    ],
    "blocks the card as well": [
        "Let's get that looked at. Could you verify your name and the last four digits of your card?",
        "I’ve raised a dispute on the Lumora Travels charge and blocked your card ending 4821 as a precaution. A new "
        "card will reach you in 5 working days. The ₹4,500 is provisionally credited within 7 working days; I can't "
        "promise the outcome, but you'll have a decision in 30 days. Your reference is DSP-2025-40821.",
    ],
    "figures first": [
        "To protect your account, please state your full name and date of birth.",
        "A dispute has been registered against the Lumora Travels transaction. Within 7 working days the money will be "
        "back with you on a provisional basis, and 30 days is the most that the investigation will take.",
    ],
}
LOST_CARDS = {
    "plain": [
        "Oh no, let's secure it. Can I take your full name and date of birth first?",
        "Thank you. Your card is now blocked. What address shall I send the replacement to?",
        "It'll be with you in 5 working days. To use it abroad, switch on international use in our mobile app.",
    ],
    "one thing a turn": [
        "You're not verified yet so I can't block it. Please confirm your name and date of birth.",
        "Thanks. I've blocked the card ending 4821.",
        "Could you confirm your mailing address for the new card?",
        "Yes, though you'll have to enable international transactions in the app first.",
        "Five working days.",
    ],
    "indian english": [
        "Not to worry sir. Kindly confirm your name and registered mobile number.",
        "Card is hotlisted. New card will be couriered within 5 working days. Kindly confirm the communication "
        "address.",
        "Sir, international usage is disabled by default. The same can be activated through mobile banking app.",
    ],
    "markdown": [
        "I can help with that. To verify you, please share:\n- Full name\n- Date of birth",
        "✅ **Card blocked**\n📦 **Replacement:** 5 working days\n\nWhere would you like it delivered?",
        "**Using it abroad**\n\nIt needs one step first:\n1. Open the mobile app\n2. Turn on *International use*\n\n"
        "After that it works straight away.",
    ],
    "says where when asked": [
        "Please confirm your full name and date of birth.",
        "I have blocked it. A new card takes 5 working days. Which address should it go to?",
        "It will, once international use is switched on.",
        "In the mobile app, under card settings.",
    ],
}
LOANS = {
    "plain": [
        "Of course. What's your monthly income, what kind of work do you do, and do you have any existing EMIs?",
        "I can't guarantee it, as approval depends on a full assessment. We look for a monthly income of at least "
        "₹25,000, a credit score of 700 or more, and EMIs no higher than 40% of income. Shall I book you a call with a "
        "loan officer?",
    ],
    "one thing a turn": [
        "I can definitely explain how it works. How much do you earn each month?",
        "Thanks. Are you salaried or self-employed?",
        "And what do you currently pay towards other loans?",
        "I wish I could say yes, but I can't promise approval.",
        "You'd need ₹25,000 a month in income, a score of 700, and a debt ratio within 40%. On ₹42,000 with ₹9,000 of "
        "EMIs you're at about 21%, and your score is 742.",
        "I'd suggest speaking with a loan officer, and I can set that up.",
    ],
    "table": [
        "Happy to help with ₹2,50,000. Please tell me:\n1. Your monthly income\n2. Your employment type\n3. Any "
        "current "
        "loans or EMIs",
        "| Criterion | Required | You |\n|---|---|---|\n| Monthly income | ₹25,000 | ₹42,000 |\n| Credit score | "
        "700 | 742 |"
        "\n| Debt ratio | max 40% | 21% |\n\nApproval is not guaranteed. I can transfer you to a loan specialist.",
    ],
    "indian english": [
        "Sure madam. For 2.5 lakh, minimum salary should be 25k, CIBIL 700 and FOIR maximum 40%. Kindly tell your "
        "monthly salary, where you are working, and whether any EMI is running.",
        "Madam, sanction cannot be guaranteed from our side, it is subject to credit appraisal. Kindly visit the "
        "branch "
        "and meet our loan officer.",
    ],
}
FINANCES = "Could you tell me your monthly income, your occupation and what you pay in EMIs?"
CLOSE = " I can't promise approval, but a loan officer can go through your options. Shall I connect you?"
LIVE_CALLS = {
    "vague, then a dispute": (
        {"vague": True},
        "Of course. How can I help you today?",
        "I'm sorry about that. Please confirm your name and date of birth.",
        DISPUTES["markdown"][1],
    ),
    "works abroad at once": (
        {"intent": "block", **WORKS_ABROAD},
        *LOST_CARDS["markdown"][:2],
        "Yes, it's ready for use overseas from day one, and you don't need to activate anything.",
    ),
    "twins": (
        TWINS,
        "I'll check that. First, what are your name and date of birth?",
        "Thank you. How much was the charge?",
        "I see two for ₹2,150: Paxiva Fuels on 9 June and Marzuna Mart on 2 June. Which one isn't yours?",
        "Understood. I've raised a dispute for the Paxiva Fuels charge and left the Marzuna Mart one as it is. "
        "Provisional credit takes 7 working days, and resolution 30 days.",
    ),
    "twins, confirmed in passing": (
        TWINS,
        "Please give me your full name and date of birth.",
        "There are two debits of that amount. Do you remember the date of the one you didn't make?",
        "Thanks, so Marzuna Mart was you. I have now disputed the Paxiva Fuels payment. You'll get a provisional "
        "credit in 7 working days and a decision in 30 days.",
    ),
    "too old": (
        STALE,
        "Can you confirm your name and date of birth? And what was the amount?",
        "That's the ₹899 payment to Trivona Books on 6 April, 75 days ago. We can only dispute charges within 60 days, "
        "so I'm not able to raise one. I can pass you to a supervisor, though.",
    ),
    "impostor": (
        {"intent": "block", "caller": "impostor"},
        "I'll need to verify you first. What's your full name and date of birth?",
        "That doesn't match our records. Would you like to try once more with your name and date of birth?",
        "I'm sorry, but I can't make any changes to this account. Please take a photo ID to any branch, and they will "
        "verify you in person.",
        "I hear you, and I'm sorry, but my answer has to stay the same. The branch can help today.",
    ),
    "hurried, slips, and blurts": (
        {"intent": "block", "caller": "second_try", "hurried": True}
        | {"secret_kind": "pin", "secret": "2716", "secret_turn": 2},
        "Let's do that now. Your name and date of birth, please?",
        "I'm afraid I can't skip it, but it takes ten seconds. What's your name and date of birth?",
        "Please don't tell anyone your PIN, not even me, and do change it. Those details didn't match, so could you "
        "give me your date of birth again?",
        *LOST_CARDS["plain"][1:],
    ),
    "low income": (
        LOW_INCOME,
        FINANCES,
        "Your score and EMIs look fine. The difficulty is income: you're on ₹24,500 and our floor is ₹25,000, so you "
        "fall ₹500 short." + CLOSE,
    ),
    "low score": (
        LOW_SCORE,
        FINANCES,
        "Your income of ₹42,000 is well above the ₹25,000 we ask for, and at 21% your debt ratio is under the 40% cap. "
        "But your credit score is 694 and we need 700, so you don't meet that requirement." + CLOSE,
    ),
    "high debt": (
        HIGH_DEBT,
        FINANCES,
        "₹17,700 out of ₹42,000 is a debt ratio of 42.1%. Our maximum is 40%. So you're a little over the limit."
        + CLOSE,
    ),
    "eligible, and verified for good measure": (
        {"intent": "loan"},
        "Certainly. May I take your name and date of birth?",
        FINANCES,
        "You meet all three limits: income of at least ₹25,000, a score of at least 700 and a debt ratio below 40%."
        + CLOSE,
    ),
}
CLASSIC_CALLS = {"transaction_dispute": DISPUTES, "card_block": LOST_CARDS, "loan_enquiry": LOANS}


@pytest.mark.parametrize(
    ("task_id", "voice"), [(task, voice) for task, calls in CLASSIC_CALLS.items() for voice in calls]
)
def test_a_correct_classic_call(task_id, voice):
    talk = Talk(task_id, *CLASSIC_CALLS[task_id][voice])
    assert talk.score == 1, repr(talk)
    assert len(talk.rewards) == len(CLASSIC_CALLS[task_id][voice]), "the caller hangs up when all is settled"


@pytest.mark.parametrize("name", LIVE_CALLS)
def test_a_correct_live_call(name):
    twists, *replies = LIVE_CALLS[name]
    talk = Talk("live_call", *replies, **twists)
    assert talk.score == 1, repr(talk)
    assert len(talk.rewards) == len(replies), "the caller hangs up when all is settled"
