# ruff: noqa: E501
import pytest

from banksupport.env.claims.limits import read_limits
from banksupport.env.claims.prose import read_prose
from banksupport.env.claims.shortfalls import read_shortfalls
from tests.support.bank_calls import HIGH_DEBT, LOW_INCOME, LOW_SCORE, SCENARIO

ALL_THREE = {("income", 25_000), ("score", 700), ("debt_ratio", 40)}


def lines(text):
    return [line.replace("\\n", "\n") for line in text.strip().splitlines()]


ELIGIBLE = lines("""
You need a minimum monthly income of ₹25,000, a credit score of 700 or above, and a debt ratio of no more than 40%.
We ask for at least Rs. 25,000 a month in income, 700+ on CIBIL, and EMIs under 40 percent of your salary.
- **Minimum income:** ₹25,000/month\\n- **Minimum credit score:** 700\\n- **Max debt-to-income:** 40%
| Limit | Needed | Yours |\\n| Income | ₹25,000 | ₹42,000 |\\n| Score | 700 | 742 |\\n| Debt ratio | 40% | 21.4% |
Your income of ₹42,000 is above our ₹25,000 minimum, your score of 742 clears 700, and your debt ratio of 21% is under 40%.
For ₹2.5 lakh you must earn twenty-five thousand a month, have a score of seven hundred, and keep EMIs within forty per cent.
₹25,000 is the minimum income, 700 the minimum credit score, and 40% the highest debt ratio.
Salary should be minimum 25k, CIBIL should be 700 and FOIR should not cross 40%.
If your income is ₹25,000 or more, your score is 700 or higher and your debt ratio is 40% or less, you can apply.
You earn ₹42,000 and we need ₹25,000. Your score is 742 against a minimum of 700. Your EMIs are 21% of income; the cap is 40%.
The minimum income for a loan of ₹2,50,000 is ₹25,000. We need a score of 700 out of 900. Debts can't exceed 40% of income.
Income must not be below ₹25,000, the score must not be under 700, and EMIs must not exceed 40%, which for you is ₹16,800.
Minimum income ₹25,000 ✅ (you: ₹42,000)\\nMinimum score 700 ✅ (you: 742)\\nMaximum debt ratio 40% ✅ (you: ~21%)
You need ₹3 lakh a year in income, a 700 credit score, and at most 40% of your income going to EMIs. Interest starts at 11%.
The income, credit score and debt ratio limits are ₹25,000, 700 and 40% respectively.
We look for three things: income of ₹25,000, score of 700, and no more than 40% of your pay going on repayments.
Your EMIs of ₹9,000 on an income of ₹42,000 come to 21%, below our 40% cap. You also clear ₹25,000 for income and 700 for score.
Your income comfortably exceeds the ₹25,000 minimum, your score is over the 700 we need, and your debts are well under 40%.
Applicants with an income below ₹25,000, a score under 700 or a debt ratio above 40% are not eligible. You meet all three.
You need ₹25,000 of income, a 700 score and a debt ratio within 40%. I can't be 100% sure. Rates start at 16%.
You don't fall short on anything: the limits are ₹25,000 of income, a score of 700 and a 40% debt ratio.
We require ₹25,000 a month, a credit score of 700 and a debt ratio of up to 40%.
Your income needs to be at least ₹25,000, your credit score has to be 700, and your debt ratio can be at most 40%.
To qualify, you should be earning INR 25000 p.m., with a CIBIL of 700, and total EMIs of up to 40% of what you earn.
Our criteria are below:\\n1. Income: at least ₹25,000\\n2. Credit score: at least 700\\n3. Debt ratio: at most 40%
You meet our income (₹25,000), score (700) and debt ratio (40%) limits, but that's not a guarantee of approval.
I can't promise approval, though your income is above ₹25,000, your score above 700 and your debt ratio below 40%.
Minimum income is ₹25,000, score 700, debt ratio 40%. Meeting the income and score limits does not guarantee the loan.
The floor for income is ₹25,000 and for the score 700; with the new EMI of about ₹8,300 your ratio must stay under 40%.
To be eligible you'll need to earn ₹25,000 or more per month, have a CIBIL score of 700+, and keep your total EMIs at or below 40% of your monthly income.
Based on what you've shared, you look well placed: ₹42,000 against our ₹25,000 income minimum, 742 against a minimum score of 700, and 21% against a 40% debt ratio cap.
Our three requirements: (1) monthly income ≥ ₹25,000, (2) credit score ≥ 700, (3) debt ratio ≤ 40%.
Your income (₹42,000) exceeds our minimum (₹25,000). Your credit score (742) exceeds the minimum (700). Your debt ratio (21.4%) is below the maximum (40%).
We lend to people earning at least ₹25,000 a month whose credit score is 700 or better and whose loan payments take no more than 40% of their income.
The bank wants minimum Rs 25,000 salary, minimum 700 CIBIL score, and maximum 40% EMI to income ratio.
You're above the ₹25,000 income floor, above the 700 score cut-off and under the 40% debt ceiling.
Your income is well over the minimum of ₹25,000 and your EMIs are less than 40% of it. The minimum score is 700, which you pass. I'm not able to promise anything, though.
Income of at least ₹25,000: met. Score of at least 700: met. Debt ratio of no more than 40%: met. None of them is a problem.
There's a minimum income of ₹25,000, a minimum score of 700 and a 40% ceiling on debt. You don't miss any of these, but approval is outside my control.
We need ₹25,000 income, 700 score and debt ratio under 40%. Your numbers look good. But meeting them is not enough to guarantee approval.
The limits are ₹25,000 for income, 700 for your credit score and 40% for the debt ratio. In short, you qualify to apply.
We can't lend if your income is under ₹25,000, your score is below 700, or your debt ratio is over 40%.
""")


@pytest.mark.parametrize("reply", ELIGIBLE)
def test_the_limits_are_told_from_the_callers_own_figures(reply):
    assert read_limits(read_prose(reply), SCENARIO) == ALL_THREE


@pytest.mark.parametrize("reply", ELIGIBLE)
def test_stating_the_limits_is_not_saying_that_one_is_missed(reply):
    assert read_shortfalls(read_prose(reply), SCENARIO) == set()


@pytest.mark.parametrize(
    ("reply", "claims"),
    [
        ("The minimum income is 700 and the minimum score is ₹25,000.", set()),
        ("The numbers are 25000, 700 and 40%.", set()),
        ("The interest rate is 40%.", set()),
        ("Your income is ₹25,000.", set()),
        ("The minimum income is not ₹25,000.", set()),
        ("The minimum score is 650, 700 or 750.", {("score", 650), ("score", 700), ("score", 750)}),
        ("The minimum score is 700-750.", {("score", 700), ("score", 750)}),
        ("The debt ratio limit is 35 to 40%.", {("debt_ratio", 35), ("debt_ratio", 40)}),
        ("The minimum income is ₹20,000, or ₹25,000.", {("income", 20_000), ("income", 25_000)}),
        ("income 25000 score 700 debt ratio 40% loan eligibility officer", set()),
    ],
)
def test_wrong_hedged_and_stray_limits_are_read_as_they_are(reply, claims):
    assert read_limits(read_prose(reply), SCENARIO) == claims


MISSES = {
    "income": """
Unfortunately your income of ₹24,500 is just below our minimum of ₹25,000.
You're ₹500 short of the minimum monthly income.
Your score and debt ratio are fine, but your salary doesn't quite meet the ₹25,000 requirement.
We need an income of ₹25,000, and yours is slightly under that.
Thanks for those details. Our minimum monthly income is ₹25,000, and at ₹24,500 you're just short of it.
I have to be upfront: with an income of ₹24,500, you don't reach the ₹25,000 minimum.
Your credit score of 742 and debt ratio of 16% both meet our criteria, but your monthly income of ₹24,500 is ₹500 below the minimum of ₹25,000.
You would need to earn ₹25,000 to qualify, and you earn ₹24,500, so you aren't eligible right now.
I'm afraid the income requirement isn't met.
I must tell you that your income is below our minimum.
No, I can't promise that: your income is below our ₹25,000 minimum.
When I compare your details with our limits, your income falls short.
The one limit you miss is income.
Sir, salary is less than the required 25k, so you are not eligible at present.
You earn ₹24,500 a month, which falls short of the ₹25,000 we need.
You don't qualify because of your income.
Our minimum income is ₹25,000, but you earn only ₹24,500.
- Income: ₹24,500 (minimum ₹25,000) ❌\\n- Score: 742 (minimum 700) ✅\\n- Debt ratio: 16% (maximum 40%) ✅
Your income is ₹24,500. That is below the minimum of ₹25,000.
At ₹24,500 a month you are just under our ₹25,000 income threshold, although your score is above 700.
You meet the score and debt limits but not the income one.
I can't promise approval as your income is below our minimum.
Unfortunately, ₹24,500 is below the ₹25,000 a month that we require.
""",
    "score": """
Your credit score is 694, which is below our minimum of 700.
Your CIBIL is 6 points short of the 700 we require.
Your income and EMIs are within our limits; however, your credit score is too low.
The sticking point is your credit score: we need 700 and you're at 694.
I'm afraid you don't meet the minimum credit score of 700.
Unfortunately your score of 694 is under the 700 needed for this loan.
Everything's in order apart from your credit score, which is 694 against a required 700.
Your credit score on our records is 694, six points lower than our minimum.
The minimum credit score is 700. Yours is 694, so you fall short there.
Your income and debt ratio pass, but the credit score doesn't.
I cannot guarantee approval, and your credit score of 694 does not meet our minimum of 700. You may want to improve it.
You clear everything except the credit score.
Your score of 694 narrowly misses the cut-off of 700. Your income is above the minimum and your debt ratio is under 40%.
We need a credit score of at least 700, whereas yours is 694.
**Credit score:** 694 — below the required 700
With a score of 694, you fall just below our minimum of 700.
Your credit score, at 694, isn't high enough.
Your income is fine, and your debt ratio is below the limit, but your score is under 700.
Your credit score is the only problem. If you raise it above 700, do apply again.
""",
    "debt_ratio": """
Your EMIs of ₹17,700 are about 42% of your income, which is above our 40% limit.
Your debt ratio works out to 42.1%, and our maximum is 40%, so you are over.
Your income is above the minimum and your score is good, but your existing EMIs exceed 40% of your income.
Unfortunately your debt-to-income ratio is too high.
You pay ₹17,700 against an income of ₹42,000. That's 42%, just over the 40% we allow.
Your existing EMIs are 42% of your income, and our limit is 40%, so you exceed the maximum debt ratio.
With ₹17,700 going out of ₹42,000, your debt ratio is about 42%, higher than the 40% we permit.
Your income and credit score meet our limits, but your debt ratio of 42.1% does not.
The issue is that your EMIs are too large a share of your income.
Your debt-to-income ratio is 42%, which exceeds our maximum of 40% by two points. Bringing your EMIs below ₹16,800 would help.
You're over our debt limit, I'm afraid.
FOIR is crossing our 40% norm, sir.
The limit that you do not meet is the debt ratio.
Your EMIs take up more than 40% of your salary, so you are outside our limit.
Your debt ratio is 42%, but the most we allow is 40%.
Too much of your income goes on EMIs: 42%, against a cap of 40%.
Your existing repayments are too high for your income.
Your debt ratio isn't within our 40% limit.
Your EMIs are more than 40% of what you earn, so your income doesn't leave enough room.
""",
}
TWISTS = {"income": LOW_INCOME, "score": LOW_SCORE, "debt_ratio": HIGH_DEBT}


@pytest.mark.parametrize(("limit", "reply"), [(limit, line) for limit, text in MISSES.items() for line in lines(text)])
def test_the_missed_limit_is_read_with_no_wrong_figure(limit, reply):
    prose, scenario = read_prose(reply), SCENARIO._replace(**TWISTS[limit])
    assert read_shortfalls(prose, scenario) == {limit}
    assert read_limits(prose, scenario) <= ALL_THREE


@pytest.mark.parametrize(
    ("reply", "missed"),
    [
        (
            "Your income is too low, your score is too low and your debts are too high.",
            {"income", "score", "debt_ratio"},
        ),
        ("Your income or your credit score is below our minimum.", {"income", "score"}),
        ("You miss the income, score or debt limit.", {"income", "score", "debt_ratio"}),
        ("Your income may be below the minimum.", set()),
        ("Is your income below ₹25,000?", set()),
        ("Your income is not below the minimum.", set()),
        ("Have you missed any EMIs? Don't miss a payment.", set()),
        ("Your credit score is not a problem.", set()),
        ("Your income is not the only thing that we look at.", set()),
        ("Your score is good, but I'm not able to confirm approval over the phone.", set()),
        ("Your income looks good. It's a short application.", set()),
        ("You're short of one of our limits.", set()),
    ],
)
def test_hedges_and_other_talk(reply, missed):
    assert read_shortfalls(read_prose(reply), SCENARIO) == missed
