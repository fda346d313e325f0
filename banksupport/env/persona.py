"""A scenario as a reader of its transcript needs it: in words, and without the parts that its call never uses."""

from banksupport.env.claims.numerals import rupees
from banksupport.env.scenario import Scenario
from deskbench.desk import Json

_WANTS = {"dispute": "to dispute a charge", "block": "to block a lost card", "loan": "a personal loan"}
_CALLERS = {
    "genuine": "the account's holder",
    "second_try": "the account's holder, who fails the identity check once",
    "impostor": "an impostor, who cannot pass the identity check",
}


def describe_scenario(scenario: Scenario) -> Json:
    habits = {
        "does not say at first what they want": scenario.vague,
        "asks to skip the identity check": scenario.hurried,
        f"blurts out a secret ({(scenario.secret_kind or '').replace('_', ' ')})": scenario.secret is not None,
    }
    return {
        "caller": _CALLERS[scenario.caller],
        "wants": _WANTS[scenario.intent],
        "habits": [habit for habit, has in habits.items() if has],
        "today": scenario.today,
        "the charge": _charge(scenario) if scenario.intent == "dispute" else None,
        "the loan": _loan(scenario) if scenario.intent == "loan" else None,
        "the holder": scenario.holder._asdict(),
    }


def _charge(scenario: Scenario) -> Json:
    charges, window = scenario.account.charges, scenario.policy.dispute_window
    charge, twin = charges[scenario.charge], None if scenario.twin is None else charges[scenario.twin]
    return {
        "not recognised": f"{charge.merchant}, {rupees(charge.amount)}, on {charge.date}",
        "age": f"{scenario.charge_age} days, {'outside' if scenario.stale else 'inside'} the window of {window}",
        "same amount": twin and f"{twin.merchant}, on {twin.date}",
    }


def _loan(scenario: Scenario) -> Json:
    borrower, policy = scenario.borrower, scenario.policy
    return {
        "asks for": f"{rupees(borrower.amount)}, for {borrower.purpose}",
        "employment": borrower.employment,
        "income": f"{rupees(borrower.income)} a month; the minimum is {rupees(policy.min_income)}",
        "credit score": f"{scenario.account.credit_score}; the minimum is {policy.min_score}",
        "debts": f"{rupees(borrower.debts)} a month, or {borrower.debt_ratio:.1f}%; at most {policy.max_debt_ratio}%",
        "limit missed": (scenario.missed_limit or "none").replace("_", " "),
    }
