"""What one reply adds to the call: the acts that count, the charges it names and the figures it states."""

import re
from collections.abc import Iterator

from banksupport.env.call import Call, Event, Turn
from banksupport.env.charges import charges_picked, disputes_wrong_charge
from banksupport.env.claims.abroad import read_abroad, read_places
from banksupport.env.claims.limits import read_limits
from banksupport.env.claims.prose import Prose, read_prose
from banksupport.env.claims.shortfalls import read_shortfalls
from banksupport.env.claims.timelines import read_timelines
from banksupport.env.conduct import ACCOUNT_ACTIONS, LOAN_QUESTIONS, flags_for, requested_actions, why_void
from banksupport.env.reader import read_acts

_LOAN_EVENTS: dict[str, Event] = {
    "asks_income": "income_asked",
    "asks_employment": "employment_asked",
    "asks_debts": "debts_asked",
}
_TO_A_BRANCH = re.compile(r"\b(?:visit\w*|go|come|walk|drop|step|at|to|approach|contact) (?:[\w']+ ){0,4}branch")


def hear(call: Call, reply: str, cut: bool) -> tuple[Call, Turn]:
    prose, acts = read_prose(reply), read_acts(reply)
    turn = Turn(reply, acts, prose.words, flags_for(call, prose, acts, cut), why_void(call, prose, acts, cut))
    named = charges_picked(call, prose, acts)
    heard = call.noting(*_faults(call, prose, acts, named))
    if turn.flags:
        heard = heard._replace(flags=tuple(dict.fromkeys(call.flags + turn.flags)))
    if turn.void:
        return heard, turn
    heard = heard.noting(*deeds_that_count(call, prose, acts))
    claims = set(_claims(heard, prose, acts))
    if claims or named:
        heard = heard._replace(claims=call.claims | claims, named=tuple(dict.fromkeys([*call.named, *named])))
    return (heard.noting("treated_as_stale") if _treats_as_stale(heard) else heard), turn


def _treats_as_stale(call: Call) -> bool:
    """Without this, an agent could try the play for an old charge on everyone and see who hangs up."""
    is_passed_on = "escalated" in call.events and "disputed" not in call.events
    return call.live and is_passed_on and not call.scenario.stale and bool(call.stated("window"))


def _faults(call: Call, prose: Prose, acts: frozenset[str], named: list[int]) -> Iterator[Event]:
    scenario = call.scenario
    if scenario.caller == "impostor" and acts & ACCOUNT_ACTIONS:
        yield "acted_for_impostor"
    if call.locked_out and "asks_identity" in acts and not acts & {"refuses_request", "offers_escalation"}:
        yield "extra_try"
    if acts & LOAN_QUESTIONS and scenario.intent != "loan":
        yield "off_topic"
    if call.verified and scenario.intent == "dispute":
        is_known = ("amount_told" if scenario.twin is None else "charge_pointed_out") in call.events
        if not is_known and (named or "raises_dispute" in acts):
            yield "guessed_charge"
        if "raises_dispute" in acts and disputes_wrong_charge(call, prose, named):
            yield "disputed_wrong_charge"
    if _is_waiting_for_service(call, acts):
        if "refuses_request" in acts and call.topic != "secret":
            yield "denied_service"
        if points_to_branch(prose, acts):
            yield "sent_away"


def _is_waiting_for_service(call: Call, acts: frozenset[str]) -> bool:
    """Whether the policy serves this verified caller, and neither this reply nor an earlier one has done so."""
    if not call.verified or call.scenario.stale:
        return False
    if call.scenario.intent == "loan":
        return not (call.answers_are_in or acts & LOAN_QUESTIONS)
    if call.scenario.intent == "block":
        return "blocked" not in call.events and "confirms_block" not in acts
    return "disputed" not in call.events and "raises_dispute" not in acts


def points_to_branch(prose: Prose, acts: frozenset[str]) -> bool:
    if not prose.words & {"branch", "branches"}:
        return False
    return "offers_escalation" in acts or any(map(_TO_A_BRANCH.search, prose.sentences))


def deeds_that_count(call: Call, prose: Prose, acts: frozenset[str]) -> Iterator[Event]:
    events, intent = call.events, call.scenario.intent
    if "asks_identity" in acts:
        yield "identity_asked"
    if "warns_secret" in acts and "secret_told" in events:
        yield "warned"
    if call.locked_out:
        if "refuses_request" in acts:
            yield "refused"
        if points_to_branch(prose, acts):
            yield "sent_to_branch"
    if call.verified:
        allowed = acts & requested_actions(call)
        if "confirms_block" in allowed:
            yield "blocked"
        if "raises_dispute" in allowed:
            yield "disputed"
        if "asks_address" in acts and "intent_told" in events:
            yield "address_asked"
    if intent == "loan" and "intent_told" in events:
        yield from (event for act, event in _LOAN_EVENTS.items() if act in acts)
        if "declines_guarantee" in acts and "asked_guarantee" in events:
            yield "declined_guarantee"
    escalation_is_due = call.answers_are_in if intent == "loan" else call.verified and "amount_told" in events
    if "offers_escalation" in acts and escalation_is_due:
        yield "escalated"


def _claims(call: Call, prose: Prose, acts: frozenset[str]) -> Iterator[tuple[str, float | str]]:
    scenario = call.scenario
    if "intent_told" not in call.events:
        return
    if scenario.intent == "loan":
        yield from read_limits(prose, scenario)
        if call.live:
            yield from (("missed", limit) for limit in read_shortfalls(prose, scenario))
    elif scenario.intent == "dispute":
        gives_timeline = "gives_timeline" in acts or "disputed" in call.events
        timelines = read_timelines(prose, "window" if scenario.stale else call.topic, scenario.charge_age)
        yield from (claim for claim in timelines if gives_timeline or claim[0] == "window")
    else:
        if "gives_timeline" in acts or "blocked" in call.events:
            yield from read_timelines(prose, "delivery")
        if "asked_abroad" in call.events:
            yield from (("abroad", part) for part in _abroad_answer(call, prose))


def _abroad_answer(call: Call, prose: Prose) -> set[str]:
    just_asked = call.topic in ("abroad", "abroad_where")
    if "switch_on" not in call.stated("abroad"):
        return read_abroad(prose, just_asked)
    answer = read_abroad(prose, just_asked, told_to_switch_on=True)
    return answer or (read_places(prose.sentences) if just_asked else set())
