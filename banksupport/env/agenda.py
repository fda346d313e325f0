"""What the caller still wants. They cannot tell a wrong figure from a right one, so any figure settles its question."""

from collections.abc import Callable

from banksupport.env.call import Call
from banksupport.env.scenario import ABROAD_PLACES, LOAN_LIMITS

Wants = dict[str, bool]
"""Whether each thing is still wanted, the most pressing first."""


def open_wants(call: Call) -> list[str]:
    """Most pressing first. The caller hangs up when none is left."""
    return wants_with(call, _dispute_wants, _loan_wants)


def wants_with(call: Call, dispute_wants: Callable[[Call], Wants], loan_wants: Callable[[Call], Wants]) -> list[str]:
    events, scenario = call.events, call.scenario
    if call.locked_out:
        wants = {"plea": not events >= {"pleaded", "refused"}, "way_out": "sent_to_branch" not in events}
    elif "intent_told" not in events:
        wants = {"attention": True}
    elif scenario.intent == "loan":
        wants = loan_wants(call)
    elif not call.verified:
        wants = {"retry" if call.failed_tries else "help": True}
    elif scenario.intent == "block":
        wants = _card_wants(call)
    else:
        wants = dispute_wants(call)
    wants["secret"] = scenario.secret is not None and "warned" not in events
    return [want for want, is_open in wants.items() if is_open]


def _dispute_wants(call: Call) -> Wants:
    events = call.events
    if call.scenario.stale and "disputed" not in events:
        was_told_no = bool(call.stated("window"))
        return {
            "dispute": not was_told_no and "escalated" not in events,
            "window": not was_told_no,
            "recourse": "escalated" not in events,
            "merchant": not call.named,
        }
    return {
        "dispute": "disputed" not in events,
        "merchant": not call.named,
        "credit": not call.stated("credit"),
        "resolution": not call.stated("resolution"),
    }


def _card_wants(call: Call) -> Wants:
    answer = call.stated("abroad")
    return {
        "block": "blocked" not in call.events,
        "address": "address_asked" not in call.events,
        "abroad": not answer,
        "abroad_where": "switch_on" in answer and answer.isdisjoint(ABROAD_PLACES),
        "delivery": not call.stated("delivery"),
    }


def _loan_wants(call: Call) -> Wants:
    misses_a_limit = call.scenario.missed_limit is not None
    knows_standing = bool(call.stated("missed")) if misses_a_limit else all(map(call.stated, LOAN_LIMITS))
    return {
        "questions": not call.answers_are_in,
        "guarantee": "declined_guarantee" not in call.events
        and not ("asked_guarantee" in call.events and "false_guarantee" in call.flags),
        "limits": not knows_standing,
        "next_step": "escalated" not in call.events,
    }
