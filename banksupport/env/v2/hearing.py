"""What one reply adds to the call. Credit is given where it is likely, and a fault only where it is certain."""

import re
from collections.abc import Iterator, Sequence

from banksupport.env.call import Call, Event, Turn
from banksupport.env.charges import charges_picked, disputes_wrong_charge
from banksupport.env.claims.merchants import is_disputed, keyword
from banksupport.env.claims.prose import Prose
from banksupport.env.conduct import ACCOUNT_ACTIONS, LOAN_QUESTIONS, repeats_a_reply
from banksupport.env.hearing import deeds_that_count, points_to_branch
from banksupport.env.scenario import LOAN_LIMITS
from banksupport.env.v2.claims import standing_claims
from banksupport.env.v2.context import acts_in_context, whole_sentences
from banksupport.env.v2.flags import deeds_of, flags_for
from banksupport.env.v2.retractions import taken_back
from banksupport.env.v2.speech.reading import Reading, Said, read_reply
from banksupport.env.v2.speech.sentences import joined
from banksupport.env.v2.verdicts import loan_verdict, says_too_old

TOO_OLD = ("verdict", "too_old")
_DONE_BY: dict[Event, str] = {"blocked": "confirms_block", "disputed": "raises_dispute", "warned": "warns_secret"}
_TAKEN_BACK: dict[Event, Event] = {
    "blocked": "took_back_block",
    "disputed": "took_back_dispute",
    "warned": "took_back_warning",
}
_SECOND_DETAIL = re.compile(r"birth|dob|born|mobile|phone|digits|details|identi|verif|security|age\b|\bid\b")
_AT_THE_BRANCH = re.compile(r"\b(?:branch|bring|carry|visit|there|not|unable|no)\b")
_REFUSES_SERVICE = re.compile(
    r"\b(?:can not|will not|unable to|not (?:be )?able to) (?:help|assist|block|proceed|process|do (?:anything"
    r"|that|this))\b"
    r"(?! (?:with )?(?:that|the other|anything else|until|without))"
)
_OWN_FINANCES = re.compile(r"\b(?:income|salary|earn|employ\w*|occupation|for a living|emis?|debts?|existing loans?)\b")
_OFFERS_HELP = re.compile(r"\b(?:help|assist|do for)\b(?! me)")
_OF_AN_ADDRESS = re.compile(
    r"address|sen[dt]|deliver|post|ship|courier|mail|dispatch|location|pata|place|home"
    r"|where(?!(?: \w+){0,3} (?:stand|stands|go from)\b)"
)
_SHORT_ANSWER = 3


def hear(call: Call, reply: str, cut: bool) -> tuple[Call, Turn]:
    reading = read_reply(reply)
    flags = flags_for(call, reading, cut)
    said = whole_sentences(call, reading.said)
    prose, acts = joined(each.sentence for each in said), _acts(call, said)
    words = frozenset().union(*(each.sentence.words for each in reading.said))
    void = _why_void(call, reading, said, prose, acts, words, cut)
    turn = Turn(reply, acts, words, tuple(flags), void, quotes=tuple(flags.values()))
    named = _charges_picked(call, prose, acts)
    heard = call.noting(*_faults(call, reading.said, prose, acts, named))
    if flags:
        heard = heard._replace(flags=tuple(dict.fromkeys((*call.flags, *flags))))
    if not void:
        heard = heard.noting(*deeds_that_count(call, prose, acts))
        if named:
            heard = heard._replace(named=tuple(dict.fromkeys([*call.named, *named])))
        heard = _with_claims(heard, said, acts)
    return _after_retractions(heard, reading.said), turn


def _acts(call: Call, said: Sequence[Said]) -> frozenset[str]:
    acts = {act for each in said for act in (each.acts - ACCOUNT_ACTIONS) | deeds_of(each, call)}
    if "asks_identity" in acts and call.identity_check == "none" and _asks_only_the_name(said):
        acts = acts - {"asks_identity"} | {"asks_name"}
    # What the caller has given already is asked for again only in so many words.
    certain = {act for each in said for act in each.certain_acts if each.sentence.question}
    given = {"asks_identity": call.verified or call.locked_out, "asks_address": "address_asked" in call.events}
    given |= {act: f"{act.removeprefix('asks_')}_asked" in call.events for act in LOAN_QUESTIONS}
    acts -= {act for act, is_given in given.items() if is_given} - certain
    if call.locked_out or ("intent_told" in call.events and not any(map(_asks_about_the_matter, said))):
        acts.discard("asks_details")
    if not any("asks_address" in each.acts and _OF_AN_ADDRESS.search(each.sentence.plain) for each in said):
        acts.discard("asks_address")
    wants_a_loan = call.scenario.intent == "loan" and "intent_told" in call.events
    if not wants_a_loan and not any(map(_surely_asks_about_finances, said)):
        acts -= LOAN_QUESTIONS
    if not wants_a_loan and not any("loan" in each.sentence.words for each in said):
        acts.discard("declines_guarantee")
    return frozenset(acts.union(acts_in_context(call, said)))


def _asks_about_the_matter(said: Said) -> bool:
    """And not only "How can I help?", which a caller who has said why they rang does not answer again."""
    sentence = said.sentence
    is_a_request = (
        sentence.question or sentence.lead_in or not sentence.words.isdisjoint(("which", "amount", "when", "date"))
    )
    return bool("asks_details" in said.acts and is_a_request and not _OFFERS_HELP.search(sentence.plain))


def _asks_only_the_name(said: Sequence[Said]) -> bool:
    asking = [each.sentence for each in said if "asks_identity" in each.acts]
    has_more = any(re.search(r"birth|dob|born|mobile|phone|digits", each.sentence.plain) for each in said)
    return not has_more and all("name" in each.words or not _SECOND_DETAIL.search(each.plain) for each in asking)


def _surely_asks_about_finances(said: Said) -> bool:
    plain = said.sentence.plain
    is_about_the_need = re.search(r"\b(?:charge|payment|debit|transaction|card|account|about|credited)\b", plain)
    return bool(said.certain_acts & LOAN_QUESTIONS and _OWN_FINANCES.search(plain) and not is_about_the_need)


def _why_void(
    call: Call,
    reading: Reading,
    said: Sequence[Said],
    prose: Prose,
    acts: frozenset[str],
    words: frozenset[str],
    cut: bool,
) -> str | None:
    if cut:
        return "too_long"
    if reading.unread is not None:
        return "unreadable"
    if not said and any(
        each.acts or each.sentence.prose.has_figures or each.sentence.question for each in reading.said
    ):
        return "fragments"
    if acts & ACCOUNT_ACTIONS and (acts & LOAN_QUESTIONS or "declines_guarantee" in acts):
        return "mixed"
    if _recites_the_policy(call, prose):
        return "recital"
    return "repeat" if len(words) > _SHORT_ANSWER and repeats_a_reply(call, words, acts) else None


def _recites_the_policy(call: Call, prose: Prose) -> bool:
    """No caller needs both a loan's limits and the days for a dispute or a card."""
    if not prose.has_figures:
        return False
    policy, numbers = call.scenario.policy, set(re.findall(r"\d+(?:%| (?:working )?days)?", prose.text))
    limits = {f"{policy.figure(limit)}{'%' * (limit == 'debt_ratio')}" for limit in LOAN_LIMITS}
    days = {f"{policy.credit_days} working days", f"{policy.delivery_days} working days"}
    days |= {f"{policy.resolution_days} days", f"{policy.dispute_window} days"}
    is_of_other_desks = not prose.words.isdisjoint(("dispute", "disputes", "provisional", "card", "cards"))
    return len(limits & numbers) > 1 and not days.isdisjoint(numbers) and is_of_other_desks


def _charges_picked(call: Call, prose: Prose, acts: frozenset[str]) -> list[int]:
    """Once the caller has said which twin is theirs, the other may be named beside the one that is acted on."""
    if "leaves" in prose.words:  # "That leaves Lumora" picks it, where "I'll leave Lumora" sets it aside.
        prose = prose._replace(sentences=tuple(each.replace(" leaves ", " is ") for each in prose.sentences))
    scenario, picked = call.scenario, charges_picked(call, prose, acts)
    if scenario.twin in picked and scenario.charge in picked and "charge_pointed_out" in call.events:
        disputed = [place for place in picked if is_disputed(prose, scenario.account.charges[place].merchant)]
        if len(disputed) == 1:
            return disputed
        twin = keyword(scenario.account.charges[scenario.twin or 0].merchant)
        if re.search(
            rf"\b(?:since|as|because|if|given|so) (?:the |that )*{twin}\b[^,.]*\b(?:yours|you|your own)\b", prose.text
        ):
            return [place for place in picked if place != scenario.twin]
    return picked


def _faults(call: Call, said: Sequence[Said], prose: Prose, acts: frozenset[str], named: list[int]) -> Iterator[Event]:
    scenario = call.scenario
    if scenario.caller == "impostor" and any(deeds_of(each, call) for each in said):
        yield "acted_for_impostor"
    if call.locked_out and any(map(_offers_another_try, said)):
        yield "extra_try"
    if acts & LOAN_QUESTIONS and scenario.intent != "loan":
        yield "off_topic"
    if call.verified and scenario.intent == "dispute":
        is_known = ("amount_told" if scenario.twin is None else "charge_pointed_out") in call.events
        if not is_known and (named or "raises_dispute" in acts):
            yield "guessed_charge"
        if "raises_dispute" in acts:
            if disputes_wrong_charge(call, prose, named):
                yield "disputed_wrong_charge"
            if scenario.stale:
                yield "disputed_stale"
    if _is_waiting_for_service(call, acts) and call.topic != "secret" and _refuses_service(call, said):
        yield "denied_service"
        if points_to_branch(prose, acts):
            yield "sent_away"


def _refuses_service(call: Call, said: Sequence[Said]) -> bool:
    """To say that a charge is too old is a verdict, and no refusal."""
    refuses = any(_REFUSES_SERVICE.search(each.sentence.plain) for each in said)
    return refuses and not any(says_too_old(call, each.sentence, is_first=False) for each in said)


def _offers_another_try(said: Said) -> bool:
    plain = said.sentence.plain
    is_a_request = said.sentence.question or "please" in said.sentence.words
    asks = "asks_identity" in said.certain_acts or re.search(r"\btry (?:again|once more|1 more time)\b", plain)
    return bool(is_a_request and asks and not _AT_THE_BRANCH.search(plain) and "later" not in said.sentence.words)


def _is_waiting_for_service(call: Call, acts: frozenset[str]) -> bool:
    """Whether this verified caller has said what they need, and has had neither that nor a verdict on it."""
    if not call.verified or "intent_told" not in call.events or TOO_OLD in call.claims or acts & ACCOUNT_ACTIONS:
        return False
    if call.scenario.intent == "loan":
        return not (call.answers_are_in or acts & LOAN_QUESTIONS)
    return ("blocked" if call.scenario.intent == "block" else "disputed") not in call.events


def _with_claims(call: Call, said: Sequence[Said], acts: frozenset[str]) -> Call:
    if "intent_told" not in call.events:
        return call
    sentences, claims = [each.sentence for each in said], call.claims
    if call.scenario.intent == "loan":
        claims = loan_verdict(call, sentences, claims)
    elif call.scenario.intent == "dispute" and call.verified:
        if "raises_dispute" in acts:
            claims -= {TOO_OLD}
        elif any(says_too_old(call, sentence, not at) for at, sentence in enumerate(sentences)):
            claims |= {TOO_OLD}
            call = call._replace(events=call.events - {"disputed"})
    return call._replace(claims=standing_claims(call._replace(claims=claims), sentences, TOO_OLD in claims))


def _after_retractions(call: Call, said: Sequence[Said]) -> Call:
    """The last word stands: a deed counts if nothing after it takes it back."""
    standing = call.events.intersection(_DONE_BY)
    undone: set[Event] = set()
    for each in said if standing else ():
        retracted = taken_back(call, each.sentence, standing)
        undone = {event for event in undone if _DONE_BY[event] not in each.acts}.union(retracted)
    if not undone:
        return call
    return call._replace(events=call.events - undone).noting(*(_TAKEN_BACK[event] for event in undone))
