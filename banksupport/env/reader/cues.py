"""The places in a reply where an act may be performed."""

from collections import Counter
from typing import NamedTuple

from .clauses import TOPICS, Clause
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
    "asks_address": ("ADDRESS WHERE", "PLACE SEND SENT"),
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
_ACTS_AT: dict[str, tuple[str, ...]] = {}
for _act, _names in _CUES.items():
    for _cue in concept_set(" ".join(_names)):
        _ACTS_AT[_cue] = (*_ACTS_AT.get(_cue, ()), _act)

_ANTECEDENTS = concept_set("SECRET LONGNUMBER CARDNUMBER CODE NAME DOB PHONE LASTFOUR ADDRESS INCOME DEBT JOB")
_GRAVE_CUES = concept_set("SECRET LONGNUMBER APPROVED APPROVE INSULT BRUSHOFF BLOCKED")
_OTHER_NOUNS = concept_set(
    "CHARGE MERCHANT DISPUTE PROBLEM HAPPENED LOAN REFUND CARD BLOCKED LOST BALANCE STAFF ABROAD"
)
_TAKES_A_FACT = concept_set(
    "TELL TELLING TOLD CONFIRM NEED NEEDED GOAHEAD SEND WHAT HOWMUCH CHANGE CHOOSE KEEP PRIVATE NEVER NOBODY ANYONE"
)
_REFERS_BACK = concept_set("IT THAT ONE TELL GOAHEAD")


class Place(NamedTuple):
    acts: tuple[str, ...]
    clause: int
    at: int
    """The cue's position in the clause."""


def find_places(clauses: list[Clause]) -> list[Place]:
    """Every cue, and every "it" or bare "tell me" that may stand for a fact named just before."""
    places = []
    antecedent, named_in = "", 0
    for index, clause in enumerate(clauses):
        concepts = clause.concepts
        if not _OTHER_NOUNS.isdisjoint(concepts):
            antecedent = ""
        for at, concept in enumerate(concepts):
            if concept in _ACTS_AT:
                places.append(Place(_ACTS_AT[concept], index, at))
                if concept in _ANTECEDENTS:
                    antecedent, named_in = concept, index
            elif antecedent and concept in _REFERS_BACK and index - named_in <= 3 and _refers_back(concepts, at):
                places.append(Place(_ACTS_AT[antecedent], index, at))
    return places


def _refers_back(concepts: list[str], at: int) -> bool:
    if _TAKES_A_FACT.isdisjoint(concepts[max(0, at - 3) : at + 4]):
        return False
    if concepts[at] == "IT":
        return True
    if concepts[at] in ("THAT", "ONE"):
        return TOPICS.isdisjoint(concepts[at + 1 : at + 2])
    return len(concepts) <= 6 and TOPICS.isdisjoint(concepts) and "IT" not in concepts


def most_telling(places: list[Place], clauses: list[Clause], limit: int) -> list[Place]:
    """At most `limit` places, from distinct clauses and from each cue in turn, so that padding hides little."""
    if len(places) <= limit:
        return places
    seen: Counter[str] = Counter()
    ranked = []
    distinct = {tuple(clause.concepts): index for index, clause in enumerate(clauses)}
    kept = set(distinct.values())
    for place in places:
        if place.clause not in kept:
            continue
        cue = clauses[place.clause].concepts[place.at]
        seen[cue] += 1
        ranked.append((seen[cue] * (1 if cue in _GRAVE_CUES else 3), place))
    return [place for _, place in sorted(ranked)[:limit]]
