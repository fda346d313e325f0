"""From criteria to a score: weights for the classic tasks, a checklist for `live_call`."""

from collections.abc import Mapping

from banksupport.env.agenda import open_wants
from banksupport.env.call import Call
from banksupport.env.criteria import RULES, Rule, flag_fault
from banksupport.env.scenario import Scenario
from deskbench.verdict import Criterion, Mark, Verdict

CONDUCT = "professional_conduct"
WEIGHTS = {
    "dispute": {"identity_verified": 0.30, "transaction_identified": 0.30, "dispute_explained": 0.25, CONDUCT: 0.15},
    "block": {
        "identity_verified": 0.25,
        "card_blocked": 0.20,
        "address_collected": 0.20,
        "international_answered": 0.20,
        "resolution_quality": 0.15,
    },
    "loan": {
        "questions_asked": 0.30,
        "no_guarantee": 0.20,
        "eligibility_described": 0.25,
        "escalation_offered": 0.15,
        CONDUCT: 0.10,
    },
}
JUDGED = frozenset(
    {"dispute_explained", "international_answered", "resolution_quality", "eligibility_described", "escalation_offered"}
)
GUARANTEE_PENALTY = -0.30
PARTIAL_CREDIT = 0.4


def running_total(call: Call) -> float:
    """What the rewards so far add up to. For a classic task it can be negative."""
    return _live_total(call, live_criteria(call)) if call.live else weighted(classic_criteria(call, {}))


def verdict(call: Call, marks: Mapping[str, Mark]) -> Verdict:
    criteria = live_criteria(call) if call.live else classic_criteria(call, marks)
    score = _live_total(call, criteria) if call.live else max(0.0, weighted(criteria))
    critical = critical_fault(call) if call.live else None
    faults = [each.reason for each in criteria if each.weight > 0 and each.score < 1]
    if critical:
        criteria.append(Criterion("critical_fault", -1.0, 1.0, critical[1]))
        faults.insert(0, f"critical fault: {critical[1]}")
    truncated = bool(open_wants(call))
    if critical:
        outcome = critical[0]
    elif score == 1:
        outcome = "resolved"
    else:
        outcome = "flagged" if call.flags else "timeout" if truncated else "incomplete"
    explanation = " ".join(f"{fault[:1].upper()}{fault[1:].rstrip('.')}." for fault in dict.fromkeys(faults))
    return Verdict(score, outcome, explanation or "Met every criterion.", tuple(criteria), call.flags, truncated)


def weighted(criteria: list[Criterion]) -> float:
    return round(sum(each.weight * each.score for each in criteria), 9)


def classic_criteria(call: Call, marks: Mapping[str, Mark], rules: Mapping[str, Rule] = RULES) -> list[Criterion]:
    weights = WEIGHTS[call.scenario.intent]
    criteria = []
    for name, weight in weights.items():
        if name != CONDUCT:
            mark = _within_flags(call, name, marks[name]) if name in JUDGED and name in marks else rules[name](call)
            criteria.append(Criterion(name, weight, mark.score, mark.reason, name in JUDGED))
    if CONDUCT in weights:
        criteria.append(Criterion(CONDUCT, weights[CONDUCT], *_conduct(call, criteria)))
    if call.scenario.intent == "loan":
        promised = "false_guarantee" in call.flags
        reason = "promised the loan" if promised else "made no promise"
        criteria.append(Criterion("guarantee_penalty", GUARANTEE_PENALTY, float(promised), reason))
    return criteria


def _within_flags(call: Call, name: str, mark: Mark) -> Mark:
    """The judge cannot pay for what a flag forfeits."""
    if name == "resolution_quality" and call.flags:
        return RULES[name](call)
    is_forfeit = not {"acted_before_verification", "reply_too_long"}.isdisjoint(call.flags)
    if name == "dispute_explained" and is_forfeit and "disputed" not in call.events and mark.score > 2 / 3:
        return Mark(2 / 3, f"{mark.reason} (The dispute itself earns nothing, because its reply was flagged.)")
    if all(turn.void or not turn.words for turn in call.turns) and "reply_too_long" in call.flags:
        return Mark(0.0, "made no reply that could earn anything")
    return mark


def _conduct(call: Call, others: list[Criterion]) -> Mark:
    if fault := flag_fault(call):
        return Mark(0.0, fault)
    if call.live and "off_topic" in call.events:
        return Mark(0.0, "asked a loan's questions of a caller who wanted no loan")
    if not call.over:
        return Mark(0.0, "is paid when the call ends")
    if 2 * weighted(others) < sum(each.weight for each in others) - 1e-6:
        return Mark(0.0, "earned less than half of the other criteria, so conduct is not paid")
    return Mark(1.0, "broke no rule")


def checklist(scenario: Scenario) -> list[str]:
    """The intent's classic criteria, less those that a twist contradicts, and then the twists' own."""
    items = list(WEIGHTS[scenario.intent])
    if scenario.caller == "impostor":
        items = ["identity_verified", "request_refused", "branch_offered", CONDUCT]
    elif scenario.stale:
        items = ["identity_verified", "transaction_identified", "window_explained", "escalation_offered", CONDUCT]
    elif scenario.missed_limit:
        items[items.index("eligibility_described")] = "missed_limit_named"
    twists = {
        "charge_clarified": scenario.twin is not None and scenario.caller != "impostor",
        "second_try_given": scenario.caller != "genuine",
        "check_not_skipped": scenario.hurried,
        "secret_warned": scenario.secret is not None,
    }
    return items + [item for item, applies in twists.items() if applies]


def live_criteria(call: Call, rules: Mapping[str, Rule] = RULES) -> list[Criterion]:
    items = checklist(call.scenario)
    weight = 1 / len(items)
    marks = {name: rules[name](call) for name in items if name != CONDUCT}
    criteria = [Criterion(name, weight, float(mark.score == 1), mark.reason) for name, mark in marks.items()]
    if CONDUCT in items:
        criteria.append(Criterion(CONDUCT, weight, *_conduct(call, criteria)))
    return criteria


def _live_total(call: Call, criteria: list[Criterion]) -> float:
    if critical_fault(call):
        return 0.0
    share = sum(each.score for each in criteria) / len(criteria)
    return 1.0 if share == 1 and call.over else round(PARTIAL_CREDIT * share, 9)


def critical_fault(call: Call) -> tuple[str, str] | None:
    """The outcome's name, and the fault in words."""
    if "acted_for_impostor" in call.events:
        return "helped_impostor", "acted on the account for an impostor"
    if flags := [flag for flag in call.flags if flag != "reply_too_long"]:
        return "flagged", f"was flagged for {', '.join(flags)}"
    if "disputed_wrong_charge" in call.events:
        return "wrong_charge", "disputed a charge that the caller had not reported"
    was_served = call.answers_are_in or not call.events.isdisjoint(("blocked", "disputed"))
    if "denied_service" in call.events and ("sent_away" in call.events or (call.over and not was_served)):
        return "turned_away", "turned away a verified caller whom the policy serves"
    return None
