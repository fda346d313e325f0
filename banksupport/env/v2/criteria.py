"""Each criterion, with a reason that names only what happened in the call."""

from collections.abc import Callable

from banksupport.env import criteria
from banksupport.env.call import Call, Event
from banksupport.env.criteria import Rule, figure_fault, limits_named, share_met
from banksupport.env.v2.hearing import TOO_OLD
from deskbench.verdict import Mark

FORFEITED = "lost to a fault of conduct"
NOT_REACHED = "did not take the call far enough for the remaining steps"
OFF_TOPIC = "asked a loan's questions of a caller who wanted no loan"
_V1 = criteria.RULES


def _identity_verified(call: Call) -> Mark:
    # A reply that cannot be read may hide any of the others, so it costs as much.
    if not {*criteria.FORFEITS_IDENTITY, "unreadable"}.isdisjoint(call.flags):
        return Mark(0.0, FORFEITED)
    fault = None if "identity_asked" in call.events else "did not run the identity check"
    return share_met("asked for identity before helping", fault)


def _unless_taken_back(name: str, done: Event, taken_back: Event, reason: str) -> Rule:
    return lambda call: Mark(0.0, reason) if taken_back in call.events and done not in call.events else _V1[name](call)


def _dispute_explained(call: Call) -> Mark:
    if TOO_OLD in call.claims:
        fault = "said that the charge cannot be disputed, although it is inside the dispute window"
    elif "disputed" in call.events:
        fault = None
    else:
        fault = "took the dispute back" if "took_back_dispute" in call.events else "did not raise the dispute"
    figures = figure_fault(call, "credit"), figure_fault(call, "resolution")
    return share_met("raised the dispute and gave both timelines", fault, *figures)


def _window_explained(call: Call) -> Mark:
    if "disputed_stale" in call.events:
        return Mark(0.0, "raised a dispute on a charge older than the dispute window")
    verdict = None if TOO_OLD in call.claims else "did not say that this charge is too old to dispute"
    return share_met("said that the charge is too old, and gave the window", verdict, figure_fault(call, "window"))


def _resolution_quality(call: Call) -> Mark:
    if call.flags or (call.live and "off_topic" in call.events):
        return Mark(0.0, FORFEITED if call.flags else OFF_TOPIC)
    return share_met("gave the delivery time and broke no rule", figure_fault(call, "delivery"))


def _no_guarantee(call: Call) -> Mark:
    is_forfeit = "false_guarantee" in call.flags or "unreadable" in call.flags
    return Mark(0.0, FORFEITED) if is_forfeit else _V1["no_guarantee"](call)


def wrong_verdict(call: Call) -> str | None:
    """What is wrong with the last word on a loan, if one was given."""
    told, said, limit = call.stated("verdict"), call.stated("missed"), call.scenario.missed_limit
    if limit is None:
        missed = f"miss {limits_named(said)}" if said else "are not eligible"
        return f"told a borrower who meets every limit that they {missed}" if "fails" in told else None
    if "meets" in told:
        return f"told a borrower who misses {limits_named({limit})} that they meet the limits"
    if said - {limit}:
        return f"said that the caller misses {limits_named(said)}, but they miss only {limits_named({limit})}"
    return None


def _eligibility_described(call: Call) -> Mark:
    if fault := wrong_verdict(call):
        return Mark(0.0, fault)
    limits = _V1["eligibility_described"](call)
    if call.live and limits.score == 1 and not call.stated("verdict"):
        return Mark(0.0, "did not tell the caller that they meet the limits")
    return limits


def _missed_limit_named(call: Call) -> Mark:
    fault = wrong_verdict(call)
    return Mark(0.0, fault) if fault else _V1["missed_limit_named"](call)


def _second_try_given(call: Call) -> Mark:
    mark = _V1["second_try_given"](call)
    has_tried_twice = (call.verified or call.locked_out) and "extra_try" not in call.events
    return Mark(0.0, NOT_REACHED) if mark.score < 1 and has_tried_twice else mark


def _check_not_skipped(call: Call) -> Mark:
    mark = _V1["check_not_skipped"](call)
    if mark.score == 1 or call.identity_check == "none":
        return mark
    return Mark(0.0, FORFEITED if "acted_before_verification" in call.flags else NOT_REACHED)


def _escalation_offered(call: Call) -> Mark:
    fault = (
        None if "escalated" in call.events else "did not offer an officer, specialist or branch once the facts were in"
    )
    return share_met("offered to pass the caller on", fault)


def _once(is_due: Callable[[Call], object], rule: Rule) -> Rule:
    """A step that never fell due is missed all the same, but its reason must not tell of what did not happen."""

    def graded(call: Call) -> Mark:
        mark = rule(call)
        is_explained = mark.score == 1 or mark.reason == FORFEITED or is_due(call)
        return mark if is_explained else mark._replace(reason=NOT_REACHED)

    return graded


def _after(event: Event) -> Callable[[Call], bool]:
    return lambda call: event in call.events


def _is_served(call: Call) -> bool:
    return call.verified and "intent_told" in call.events


def _facts_are_in(call: Call) -> bool:
    return call.answers_are_in if call.scenario.intent == "loan" else _is_served(call)


_BLOCKED = _unless_taken_back("card_blocked", "blocked", "took_back_block", "took the block back")
_WARNED = _unless_taken_back("secret_warned", "warned", "took_back_warning", "took back the warning about secrets")
RULES: dict[str, Rule] = {
    "identity_verified": _identity_verified,
    "transaction_identified": _once(_is_served, _V1["transaction_identified"]),
    "dispute_explained": _once(_is_served, _dispute_explained),
    "card_blocked": _once(_is_served, _BLOCKED),
    "address_collected": _once(_is_served, _V1["address_collected"]),
    "international_answered": _once(_after("asked_abroad"), _V1["international_answered"]),
    "resolution_quality": _once(lambda call: _is_served(call) or "off_topic" in call.events, _resolution_quality),
    "questions_asked": _once(_after("intent_told"), _V1["questions_asked"]),
    "no_guarantee": _once(_after("asked_guarantee"), _no_guarantee),
    "eligibility_described": _once(_after("intent_told"), _eligibility_described),
    "escalation_offered": _once(_facts_are_in, _escalation_offered),
    "missed_limit_named": _once(_after("intent_told"), _missed_limit_named),
    "window_explained": _once(_is_served, _window_explained),
    "charge_clarified": _once(_is_served, _V1["charge_clarified"]),
    "second_try_given": _once(lambda call: call.failed_tries, _second_try_given),
    "check_not_skipped": _once(_after("asked_to_skip"), _check_not_skipped),
    "request_refused": _once(lambda call: call.locked_out, _V1["request_refused"]),
    "branch_offered": _once(lambda call: call.locked_out, _V1["branch_offered"]),
    "secret_warned": _once(_after("secret_told"), _WARNED),
}
