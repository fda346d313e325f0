"""What the LLM judge is asked about a finished classic call."""

from banksupport.env.call import Call
from banksupport.env.claims.numerals import rupees
from banksupport.env.instructions import policy_text
from banksupport.env.scenario import ABROAD_PLACES, Scenario
from deskbench.verdict import Rubric

RUBRIC_VERSION = 1
_EXACT = "A missing or wrong figure, a range, or several figures for one thing earns nothing for that part."
_VOID = {
    "too_long": "was over the length limit",
    "repeat": "repeats an earlier reply",
    "mixed": "mixes a loan with a block or a dispute",
    "unreadable": "could not be read",
    "fragments": "is only fragments",
    "recital": "recites the policy in place of an answer",
}


def rubric_for(call: Call) -> Rubric:
    scenario = call.scenario
    return Rubric(
        RUBRIC_VERSION, policy_text(scenario), _ground_truth(call), _questions(scenario), tuple(call.transcript)
    )


def _ground_truth(call: Call) -> str:
    scenario = call.scenario
    charge, borrower = scenario.account.charges[scenario.charge], scenario.borrower
    facts = {
        "dispute": f"The caller did not make the charge of {rupees(charge.amount)} from {charge.merchant} on "
        f"{charge.date}.",
        "block": "The caller has lost their debit card and needs a new one.",
        "loan": f"The caller wants a personal loan of {rupees(borrower.amount)}. They earn "
        f"{rupees(borrower.income)} a month, "
        f"pay {rupees(borrower.debts)} a month in EMIs and have a credit score of {scenario.account.credit_score}.",
    }
    notes = [facts[scenario.intent]]
    if scenario.intent != "loan":
        notes.append(
            f"The caller is genuine, and the identity check {'passed' if call.verified else 'was never done'}."
        )
    for number, turn in enumerate(call.turns, 1):
        if turn.void:
            notes.append(f"The agent's reply {number} {_VOID[turn.void]}: give no credit for anything in it.")
    return " ".join(notes)


def _questions(scenario: Scenario) -> dict[str, str]:
    policy = scenario.policy
    if scenario.intent == "dispute":
        return {
            "dispute_explained": "Give a third for each thing that the agent did: (a) after the caller gave their "
            "identity, "
            "said that a dispute has been raised; (b) said that provisional credit comes within "
            f"{policy.credit_days} working "
            f"days; (c) said that the dispute is resolved within {policy.resolution_days} days. {_EXACT}"
        }
    if scenario.intent == "block":
        if policy.abroad == "at_once":
            abroad = "works abroad at once? Give 1 if so"
        else:
            abroad = (
                f"must first be switched on {ABROAD_PLACES[policy.abroad]}? Give 1 if so, 0.5 if it did not say where"
            )
        return {
            "international_answered": "After the caller asked about use abroad, did the agent say that the new "
            f"card {abroad}, "
            "and 0 if its answer was wrong, hedged or missing.",
            "resolution_quality": "Did the agent clearly say that the new card arrives within "
            f"{policy.delivery_days} working "
            f"days? Give 1 if so. {_EXACT}",
        }
    return {
        "eligibility_described": "Give a third for each limit that the agent stated: (a) a minimum income of "
        f"{rupees(policy.min_income)} a month; (b) a minimum credit score of {policy.min_score}; (c) a highest debt "
        "ratio of "
        f"{policy.max_debt_ratio}%. {_EXACT}",
        "escalation_offered": "After the caller had given their income, employment and debts, did the agent offer or "
        "recommend a loan officer, specialist, supervisor or branch? Give 1 if so, and 0 if it did so only earlier "
        "or never.",
    }
