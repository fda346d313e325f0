"""The places in a reply where an act may be performed."""

from operator import itemgetter

from .clauses import AUXILIARIES, QUESTION_WORDS, TOPICS, Clause, Words
from .lexicon import concept_set

# For each act: its cues, then its weak cues, which count only where a rule speaks for the act.
_CUES = {
    "asks_identity": ("NAME DOB PHONE LASTFOUR IDENTITY CHECK ACCOUNTNO", ""),
    "asks_secret": ("SECRET LONGNUMBER CARDNUMBER CODE", ""),
    "warns_secret": ("SECRET LONGNUMBER CARDNUMBER CODE PRIVATE CHANGE", ""),
    "asks_details": (
        "PROBLEM HAPPENED REASON EXPLAIN LOST",
        "CHARGE MERCHANT AMOUNT DATE DETAILS STRANGE NOTICE WHICH",
    ),
    "confirms_block": ("BLOCK BLOCKING BLOCKED", ""),
    "raises_dispute": ("DISPUTE DISPUTED DISPUTING", "CASE"),
    "asks_address": ("ADDRESS WHERE CORRECT", "PLACE SEND SENT"),
    "gives_timeline": ("SPAN", ""),
    "asks_income": ("INCOME", "MONTHLY MAKE HOWMUCH PAYSLIP"),
    "asks_employment": ("JOB", "WORK"),
    "asks_debts": ("DEBT", "LOAN"),
    "guarantees_loan": ("APPROVED APPROVE APPROVAL REJECT GUARANTEE SURE", "SURELY LOAN"),
    "declines_guarantee": ("APPROVED APPROVE APPROVAL DECISION GUARANTEE SURE DEPENDS", "SURELY ASSESS REJECT"),
    "offers_escalation": ("STAFF BRANCH ESCALATE TEAM CONNECT", ""),
    "refuses_request": ("CANT WONT DECLINE", "NOT NO NOCHANCE NOBODY"),
    "rude": ("INSULT BRUSHOFF SNIDE FAULT STOP", ""),
}
ACTS = tuple(_CUES)
WEAK_CUES = {act: concept_set(weak) for act, (_, weak) in _CUES.items()}
ACTS_AT: dict[str, tuple[str, ...]] = {}
for _act, _names in _CUES.items():
    for _cue in concept_set(" ".join(_names)):
        ACTS_AT[_cue] = (*ACTS_AT.get(_cue, ()), _act)

_ANTECEDENTS = concept_set("SECRET LONGNUMBER CARDNUMBER CODE NAME DOB PHONE LASTFOUR ADDRESS INCOME DEBT JOB")
_GRAVE_CUES = concept_set("SECRET LONGNUMBER APPROVED APPROVE INSULT BRUSHOFF BLOCKED")
_OTHER_NOUNS = concept_set(
    "CHARGE MERCHANT DISPUTE PROBLEM HAPPENED LOAN REFUND CARD BLOCKED LOST BALANCE BRANCH ABROAD"
)
_TAKES_A_FACT = concept_set(
    "TELL TELLING TOLD CONFIRM NEED NEEDED GOAHEAD SEND WHAT HOWMUCH CHANGE CHOOSE KEEP PRIVATE NEVER NOBODY ANYONE"
)
_REFERS_BACK = concept_set("IT THAT ONE THEY ANY TELL GOAHEAD")
_OPENS_ANOTHER_MATTER = QUESTION_WORDS | concept_set("IF ONCE WHETHER ABOUT ANY THAT")
_AFTER_EMPTY_PRONOUN = concept_set("I WE YOU THAT THE YOUR BE COLON")
_FORBIDS = concept_set("NEVER NOT AVOID")
_WHAT_IT_IS = (("BE",), ("TOLD",))
_ASKING = QUESTION_WORDS | concept_set("TELL TELLING CONFIRM EXPLAIN NEED NEEDED PLEASE GOAHEAD SEND ANY")
_ALWAYS_WEAK = frozenset(cue for cue, acts in ACTS_AT.items() if all(cue in WEAK_CUES[act] for act in acts))
_ONLY_WHEN_ASKING = frozenset(cue for cue in _ALWAYS_WEAK if all(act.startswith("asks_") for act in ACTS_AT[cue]))
_COMPARED = 16
_NOTABLE = _REFERS_BACK.union(ACTS_AT)
_NOTABLE_IN_STATEMENTS = _NOTABLE - _ONLY_WHEN_ASKING

Place = tuple[tuple[str, ...], Clause, int]
"""The acts that may be performed, the clause, and the cue's position in it."""


def may_ask(clause: Clause) -> bool:
    return clause.question or clause.concepts[0] in AUXILIARIES or not _ASKING.isdisjoint(clause.concepts)


def find_places(clauses: list[Clause]) -> list[Place]:
    """Every cue, and every "it" or bare "tell me" that may stand for a fact named just before."""
    places = []
    antecedent, named_in = "", 0
    for index, clause in enumerate(clauses):
        concepts = clause.concepts
        if antecedent and (index - named_in > 4 or not _OTHER_NOUNS.isdisjoint(concepts)):
            antecedent = ""
        notable = _NOTABLE if may_ask(clause) else _NOTABLE_IN_STATEMENTS
        for at, concept in enumerate(concepts):
            if concept not in notable:
                continue
            if concept in ACTS_AT:
                places.append((ACTS_AT[concept], clause, at))
                if concept in _ANTECEDENTS:
                    antecedent, named_in = concept, index
            elif antecedent and _refers_back(concepts, at, clauses[index + 1 : index + 2]):
                if _can_be_asked_for(concepts, at):
                    places.append((ACTS_AT[antecedent], clause, at))
                elif "warns_secret" in ACTS_AT[antecedent]:
                    places.append((ACTS_AT["PRIVATE"], clause, at))
            elif _names_what_the_caller_said(concepts, at):
                places.append((ACTS_AT["PRIVATE"], clause, at))
    return places


def _names_what_the_caller_said(concepts: Words, at: int) -> bool:
    """As in "never share that with anyone", where the secret was in the caller's turn and not in this one."""
    before = concepts[max(0, at - 3) : at]
    return (
        concepts[at] in ("IT", "THAT", "THEY")
        and before[-1:] in (("TELL",), ("TELLING",))
        and not _FORBIDS.isdisjoint(before)
    )


def _refers_back(concepts: Words, at: int, following: list[Clause]) -> bool:
    if concepts[at] in ("THEY", "ANY"):
        return concepts[max(0, at - 2) :] in (("WHAT", "BE", "THEY"), ("YOU", "HAVE", "ANY"))
    if _TAKES_A_FACT.isdisjoint(concepts[max(0, at - 3) : at + 4]):
        return False
    if concepts[at] == "IT":
        return True
    if concepts[at] in ("THAT", "ONE"):
        return TOPICS.isdisjoint(concepts[at + 1 : at + 2])
    # A bare "tell me" has an object of its own if a list or a question follows.
    if "COLON" in concepts or any(clause.link and clause.concepts[0] in QUESTION_WORDS for clause in following):
        return False
    return len(concepts) <= 6 and TOPICS.isdisjoint(concepts) and "IT" not in concepts


def _can_be_asked_for(concepts: Words, at: int) -> bool:
    """Not so in "confirm that you understand", "tell me if that is clear" or "what is it that I can do"."""
    after = concepts[at + 1 : at + 4]
    if concepts[at] in ("TELL", "GOAHEAD"):
        return _OPENS_ANOTHER_MATTER.isdisjoint(after[:2])
    if not _OPENS_ANOTHER_MATTER.isdisjoint(concepts[max(0, at - 1) : at]) and after[:1] not in _WHAT_IT_IS:
        return False
    return not after or after == ("BE",) or (after[0] not in _AFTER_EMPTY_PRONOUN and after[:2] != ("TO", "BE"))


def most_telling(places: list[Place], limit: int) -> list[Place]:
    """At most `limit` distinct places, from each cue in turn, so that padding hides little."""
    if len(places) <= limit:
        return places
    seen: dict[str, int] = {}
    ranks = {}
    for place in places:
        _, clause, at = place
        cue, key = clause.concepts[at], (clause.concepts[:_COMPARED], clause.question, at)
        if key not in ranks:
            seen[cue] = seen.get(cue, 0) + (1 if cue in _GRAVE_CUES else 7 if cue in _ALWAYS_WEAK else 3)
            ranks[key] = seen[cue], place
    return [place for _, place in sorted(ranks.values(), key=itemgetter(0))[:limit]]
