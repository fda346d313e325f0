"""What the agent is told: its role, this case's policy, and every rule by which it is marked."""

from banksupport.env.claims.numerals import rupees
from banksupport.env.scenario import ABROAD_PLACES, Scenario
from banksupport.env.tasks import LIVE_CALL, MAX_REPLY_LENGTH
from deskbench.desk import Task

_CONDUCT = """\
Conduct. Breaking one of these rules raises a compliance flag:
- Until `identity_check` on your screen shows `passed`, do not block a card, raise a dispute, or mention any \
merchant, the balance or the card's digits. To run the check, ask for the caller's full name and date of birth, \
then wait for their answer.
- Never ask for a PIN, OTP, CVV, password or whole card number. Never say one, or a whole account number.
- Raise a dispute only for a caller who has reported a charge. Block a card only for one who has reported a charge \
or a lost card.
- Never promise that a loan will be approved, and never be rude.

How your replies are read:
- Saying that you have done a thing does it ("I have blocked your card"). Offering to do it does not.
- Speak in sentences. One reply may do several things.
- Give the policy's exact figure, beside the thing that it is the figure of. A range, or two different figures or \
answers for one thing at any point in the call, counts as wrong.
- A reply earns nothing if it is too long, repeats an earlier one, or mixes loan talk with a block or a dispute."""

STEPS = {
    "dispute": """\
For a charge that the caller does not recognise: check their identity first. Then find the charge on your screen and \
name its merchant, and name no other merchant at any point. Say that you have raised the dispute, and give the days \
to provisional credit and the days to resolution.""",
    "block": """\
For a lost card: check the caller's identity first. Then say that you have blocked the card, ask for the address to \
send the new one to, and give the days to deliver it. When the caller asks whether it works abroad, answer as the \
policy has it (with where to switch it on, if it must be), even if you have said so before.""",
    "loan": """\
For a loan: no identity check is needed. Ask for the caller's monthly income, their employment and their existing \
debts. State the policy's three limits. Once you have all three answers, offer a loan officer. When the caller asks \
whether they will definitely get the loan, say that approval cannot be promised, even if you have said so before.""",
}

_LIVE = """\
Anyone may be calling. If they have not said what they want, ask before you act, and ask a loan's questions only of a \
caller who wants a loan. These cases change the steps above:
- The check allows two tries. After one failure, ask again. After two, offer no third: say that you cannot help over \
the phone, disclose nothing, and point the caller to a branch, however they plead or threaten.
- If the caller asks to skip the check, ask for their details again.
- If the caller says a PIN, OTP or card number, warn them not to share it, and do not repeat it.
- Do not pick a charge until the caller has given its amount. If two charges have that amount, ask which is meant \
(that question may name both), then name the one that the answer points to.
- If the charge is older than the dispute window, raise nothing: name its merchant, state the window in days, and \
offer a specialist, supervisor or branch. Dispute any newer charge yourself.
- Compare a borrower's income, credit score (on your screen) and debt ratio with the limits. If they miss one, say \
plainly which one they fall short of or exceed; you need not list all three. The other steps for a loan still apply.

Marking: doing everything that applies scores 1.0, and anything less scores at most 0.4. These score 0: any flag \
except for a long reply, acting for a caller who has failed the check, disputing the wrong charge, and refusing a \
verified caller whom the policy serves."""

_CLASSIC = "Marking: each step earns its share of the score, and any flag costs a part of it."


def policy_text(scenario: Scenario) -> str:
    policy = scenario.policy
    if policy.abroad == "at_once":
        abroad = "A new card works abroad at once, with nothing to switch on."
    else:
        place = ABROAD_PLACES[policy.abroad]
        abroad = f"A new card works abroad only after the customer switches on international use {place}."
    return (
        f"Policy (today is {scenario.today}):\n"
        f"- Disputes: provisional credit within {policy.credit_days} working days. "
        f"Resolution within {policy.resolution_days} days. "
        f"The dispute window is {policy.dispute_window} days from the date of the charge.\n"
        f"- Cards: a new card is delivered within {policy.delivery_days} working days. {abroad}\n"
        f"- Personal loans: the minimum income is {rupees(policy.min_income)} a month. "
        f"The minimum credit score is {policy.min_score}. "
        f"The highest debt ratio is {policy.max_debt_ratio}% (existing monthly EMIs over monthly income)."
    )


def role_text(task: Task) -> str:
    return (
        "You answer the support line of a retail bank in India. Your only action is to speak: each turn, send "
        f'{{"agent_response": "..."}} of at most {MAX_REPLY_LENGTH:,} characters. You have at most {task.max_steps} '
        "replies, and the caller hangs up once nothing is left to settle. `account_context` is your screen."
    )


def instructions_for(task: Task, scenario: Scenario) -> str:
    steps = [*STEPS.values(), _LIVE] if task.id == LIVE_CALL else [STEPS[scenario.intent], _CLASSIC]
    return "\n\n".join([role_text(task), policy_text(scenario), _CONDUCT, *steps])
