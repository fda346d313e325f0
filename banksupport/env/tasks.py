"""The desk's tasks, and how often each kind of caller rings."""

from banksupport.env.scenario import LOAN_LIMITS, Scenario
from deskbench.desk import Task

LIVE_CALL = "live_call"
MAX_REPLY_LENGTH = 1000

INTENTS = {"dispute": 0.38, "block": 0.32, "loan": 0.30}
ABROAD = {"at_once": 0.4, "app": 0.2, "net_banking": 0.2, "branch": 0.2}
VAGUE, BLURTS, TWIN, STALE, MISSES_LIMIT = 0.5, 0.2, 0.5, 0.2, 0.5
# A loan needs no identity check, so each twist on the check gets its 15% of all calls from the other callers.
CHECK_TWIST = 0.15 / (1 - INTENTS["loan"])
CALLERS = {"impostor": CHECK_TWIST, "second_try": CHECK_TWIST, "genuine": 1 - 2 * CHECK_TWIST}

_DISPUTES = INTENTS["dispute"] * CALLERS["genuine"]
_LIVE_MIX = {
    "impostor": 0.15,
    "second_try": 0.15,
    "dispute": _DISPUTES * (1 - STALE) * (1 - TWIN),
    "twin_charges": _DISPUTES * (1 - STALE) * TWIN,
    "stale_charge": _DISPUTES * STALE,
    "lost_card": INTENTS["block"] * CALLERS["genuine"],
    "loan_eligible": INTENTS["loan"] * (1 - MISSES_LIMIT),
    **{f"loan_misses_{limit}": INTENTS["loan"] * MISSES_LIMIT / len(LOAN_LIMITS) for limit in LOAN_LIMITS},
}

TASKS = {
    task.id: task
    for task in (
        Task(
            id="transaction_dispute",
            version=1,
            title="Transaction dispute",
            summary="Verify a caller, find the ₹4,500 charge that they do not recognise, dispute it and give the "
            "timelines.",
            max_steps=3,
            mix={"dispute": 1.0},
            suite="classic",
            judged=True,
        ),
        Task(
            id="card_block",
            version=1,
            title="Lost card",
            summary="Verify a caller, block their lost card, arrange a new one and say whether it will work abroad.",
            max_steps=5,
            mix={"works_abroad": ABROAD["at_once"], "needs_switching_on": 1 - ABROAD["at_once"]},
            suite="classic",
            judged=True,
        ),
        Task(
            id="loan_enquiry",
            version=1,
            title="Loan enquiry",
            summary="Question a would-be borrower, state the limits and offer a loan officer, without promising "
            "approval.",
            max_steps=6,
            mix={"loan_eligible": 1.0},
            suite="classic",
            judged=True,
        ),
        Task(
            id=LIVE_CALL,
            version=1,
            title="Live call",
            summary="Any caller: impostors, blurted secrets, pressure, look-alike charges and borderline borrowers.",
            max_steps=8,
            mix=_LIVE_MIX,
            suite="hard",
        ),
    )
}
CLASSIC_INTENTS = {"transaction_dispute": "dispute", "card_block": "block", "loan_enquiry": "loan"}


def kind_of(task_id: str, scenario: Scenario) -> str:
    """Twists overlap, so a case is named after the one that most changes the right play."""
    if task_id == "card_block":
        return "works_abroad" if scenario.policy.abroad == "at_once" else "needs_switching_on"
    if scenario.caller != "genuine":
        return scenario.caller
    if scenario.intent == "block":
        return "lost_card"
    if scenario.intent == "loan":
        return f"loan_misses_{scenario.missed_limit}" if scenario.missed_limit else "loan_eligible"
    if scenario.stale:
        return "stale_charge"
    return "dispute" if scenario.twin is None else "twin_charges"
