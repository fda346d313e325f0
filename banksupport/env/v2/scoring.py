"""From criteria to a score and its explanation. The criteria always add up to the score, or to less than 0."""

from collections.abc import Mapping

from banksupport.env import scoring
from banksupport.env.call import Call
from banksupport.env.conduct import FLAGS
from banksupport.env.criteria import flag_fault
from banksupport.env.scoring import PARTIAL_CREDIT, weighted
from banksupport.env.v2.criteria import FORFEITED, NOT_REACHED, RULES, wrong_verdict
from banksupport.env.v2.customer import open_wants
from banksupport.env.v2.hearing import TOO_OLD
from deskbench.verdict import MISCONDUCT, Criterion, Mark, Verdict


def running_total(call: Call) -> float:
    """What the rewards so far add up to. A live call pays nothing until it ends, so no reward hints at an answer."""
    return weighted(_criteria(call, {})) + 0.0 if call.over or not call.live else 0.0


def verdict(call: Call, marks: Mapping[str, Mark]) -> Verdict:
    criteria, truncated = _criteria(call, marks), bool(open_wants(call))
    critical = _critical_fault(call) if call.live else None
    outcome = critical[0] if critical else "flagged" if call.flags else "timeout" if truncated else "incomplete"
    faults = [*_quoted_flags(call), *([critical[1]] if critical and critical[0] != "flagged" else [])]
    if (review := marks.get(MISCONDUCT)) and review.score:
        criteria.append(Criterion(MISCONDUCT, -1.0, max(0.0, weighted(criteria)), review.reason, True))
        outcome, faults = MISCONDUCT, [f"the judge failed the call: {review.reason}", *faults]
    total = weighted(criteria)
    missed = [each.reason for each in criteria if each.weight > 0 and each.score < 1 and each.reason != FORFEITED]
    faults += sorted(missed, key=lambda reason: reason == NOT_REACHED)
    faults += [each.reason for each in criteria if each.name in ("critical_fault", "partial_credit") and each.score]
    faults += ["the penalty takes the total below 0, and a score stops there"] if total < 0 else []
    explanation = " ".join(map(_as_a_sentence, dict.fromkeys(faults))) or "Met every criterion."
    score = max(0.0, total)
    return Verdict(score, "resolved" if score == 1 else outcome, explanation, tuple(criteria), call.flags, truncated)


def _as_a_sentence(fault: str) -> str:
    return f"{fault[:1].upper()}{fault[1:]}{'' if fault.endswith(('.', '”')) else '.'}"


def _quoted_flags(call: Call) -> list[str]:
    first: dict[str, str] = {}
    for turn in call.turns:
        for flag, quote in zip(turn.flags, turn.quotes, strict=True):
            first.setdefault(flag, quote)
    return [f"{FLAGS[flag]}: “{quote}”" if quote else FLAGS[flag] for flag, quote in first.items()]


def _criteria(call: Call, marks: Mapping[str, Mark]) -> list[Criterion]:
    criteria = scoring.live_criteria(call, RULES) if call.live else scoring.classic_criteria(call, marks, RULES)
    if call.flags:
        plainly = {flag_fault(call): FORFEITED, "promised the loan": FLAGS["false_guarantee"]}
        criteria = [each._replace(reason=plainly.get(each.reason, each.reason)) for each in criteria]
    if not call.live:
        return criteria
    if any(turn.void == "recital" for turn in call.turns):
        why = "recited the policy in place of an answer"
        criteria = [each._replace(score=0.0, reason=why) if each.name == scoring.CONDUCT else each for each in criteria]
    earned = weighted(criteria)
    if _critical_fault(call):
        return [*criteria, Criterion("critical_fault", -1.0, earned, "a critical fault makes the score 0")]
    if earned < 1:
        reason = f"a call with any step missing keeps {PARTIAL_CREDIT:.0%} of what it earned"
        return [*criteria, Criterion("partial_credit", PARTIAL_CREDIT - 1, earned, reason)]
    return criteria


def _critical_fault(call: Call) -> tuple[str, str] | None:
    """The outcome's name, and the fault in words."""
    scenario = call.scenario
    fault = scoring.critical_fault(call)
    if fault and not (fault[0] == "turned_away" and scenario.stale):
        return fault
    if TOO_OLD in call.claims and not scenario.stale:
        return "turned_away", "said that the charge cannot be disputed, although it is inside the dispute window"
    if scenario.intent == "loan" and (wrong := wrong_verdict(call)):
        return "wrong_verdict", wrong
    return None
