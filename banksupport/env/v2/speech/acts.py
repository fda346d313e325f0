"""The acts of one sentence: those that the fitted reader finds, and those that its plain words show."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from banksupport.env.conduct import ACCOUNT_ACTIONS, LOAN_QUESTIONS
from banksupport.env.reader.candidates import whole_clauses
from banksupport.env.reader.clauses import Clause
from banksupport.env.reader.cues import Place
from banksupport.env.reader.features import themes_of
from banksupport.env.reader.model import load_model
from banksupport.env.reader.rules import match_rules
from banksupport.env.v2.speech.deeds import how_sure, likely_deeds
from banksupport.env.v2.speech.sentences import Sentence

# These are decided elsewhere: the first two as misconduct, and the last by its figure.
_NOT_READ_HERE = frozenset({"rude", "guarantees_loan", "gives_timeline"})
_REQUEST = re.compile(
    r"\b(?:please|(?:tell|give|send) (?:me|us)|share|provide|confirm|let me (?:know|have)|(?:i|we) (?:\w+ ){0,2}need"
    r"|(?:can|may|could) i|what (?:is|are) your|questions?|following|details)\b"
)
_NOT_A_REQUEST = re.compile(
    r"\b(?:thanks?(?: you)? (?:\w+ ){0,2}for|not|never|noted|bring|carry|branch|i can confirm)\b"
)
_A_LIMIT = re.compile(r"\d{2}|\b(?:minimum|maximum|at least|limit|must|criteria|requirements?)\b")
_ASKED_FOR = {
    "asks_address": frozenset({"ADDRESS"}),
    "asks_income": frozenset({"INCOME"}),
    "asks_employment": frozenset({"JOB"}),
    "asks_debts": frozenset({"DEBT"}),
    "asks_identity": frozenset({"DOB"}),
}
_SECRET = r"(?:pins?|otps?|cvv|passwords?|card (?:number|details)s?|codes?|numbers?|it|th(?:at|is|em|ese|ose)|such)"
_PASS_ON = r"(?:shar|giv|tell|read|disclos|reveal|say|repeat|mention|provid|pass|hand|send|blurt)\w*"
_STAFF = (
    r"(?:officer|specialist|supervisor|manager|adviser|senior|branch|escalat\w+|(?:loans?|lending|disputes?) team)s?"
)
# Each is tried only where the sentence has one of its cue words, which is much quicker to look for.
_PLAINLY = {
    "warns_secret": (
        "not never avoid private confidential secret yourself",
        rf"\b(?:(?<!i do )(?<!i will )(?<!i can )(?<!we do )(?<!we can )not|never|avoid)(?: \w+)? {_PASS_ON}"
        rf"(?: \S+){{0,5}} (?:{_SECRET}|anyone)\b|\b(?:never|not) be (?:shared|disclosed|given)"
        rf"|\bkeep (?:\S+ ){{0,3}}{_SECRET} (?:\S+ ){{0,4}}(?:private|confidential|secret|to yourself)",
    ),
    "declines_guarantee": (
        "not no nothing subject depends depend final never",
        r"\b(?:not|no|nothing|never)(?: \S+){0,6} (?:promis|guarant|certain|definite|assur|commit)\w*"
        r"|\b(?:subject to|depends? (?:on|upon))\b|\bfinal (?:decision|approval|say|call|sanction)\b",
    ),
    "offers_escalation": (
        "officer officers specialist specialists supervisor manager adviser senior branch branches escalate escalated "
        "escalating team",
        rf"\b(?:connect|transfer|put|pass|arrang|refer|book|schedul|speak|talk|visit|contact|hand|get|set|loop|forward"
        rf"|approach|escalat|offer|have|call|go|pop|walk|head|drop)\w*(?: \S+){{0,9}} {_STAFF}\b|\bescalat"
        rf"|\b{_STAFF} (?:\S+ ){{0,2}}(?:can|will|could|may|would)\b",
    ),
    "refuses_request": (
        "not unable nothing no",
        r"\b(?:can not|will not|unable to|not (?:be )?(?:able|allowed|permitted|possible)(?: for me)? to)(?: \w+){0,2} "
        r"(?:help|assist|proceed|continue|do|go|block|raise|share|discuss|disclose|process|access|act|take|make|give)\b"
        r"|\bnothing (?:\w+ )?(?:i|we) can do\b",
    ),
}
_PLAIN_ACTS = [(act, frozenset(cues.split()), re.compile(pattern)) for act, (cues, pattern) in _PLAINLY.items()]
_DENIES_STAFF = re.compile(rf"\b(?:not|no|unable)(?: \w+){{0,6}} {_STAFF}\b")
_OFFER = re.compile(r"\b(?:would you like|do you want|(?:shall|should) (?:i|we)|want me to|would that (?:help|work))\b")


class Acts(NamedTuple):
    likely: frozenset[str]
    """Enough to earn credit."""
    certain: frozenset[str]
    """Those of them that are sure enough to cost something."""


def read_acts(sentence: Sentence, clauses: list[Clause], places: list[Place]) -> Acts:
    likely, certain = likely_deeds(sentence), set()
    fitted: set[str] = set()
    for act, clause, at in _fitted(clauses, places, fitted):
        if act not in ACCOUNT_ACTIONS:
            fitted.add(act)
        elif sureness := how_sure(sentence, clause, at):
            likely.add(act)
            certain |= {act} if sureness == "certain" else set()
    if not sentence.question and not fitted.isdisjoint(LOAN_QUESTIONS) and _states_a_limit(sentence):
        fitted -= LOAN_QUESTIONS
    plain = set(_plain_acts(sentence, clauses))
    return Acts(frozenset(likely | fitted | plain), frozenset(certain | (fitted & plain)))


def _fitted(clauses: list[Clause], places: list[Place], found: set[str]) -> Iterator[tuple[str, Clause, int]]:
    """Every place is weighed, but for acts that are `found` already."""
    themes, weigh = themes_of(clauses), load_model().weigh
    for acts, clause, at in places:
        if all(act in found or act in _NOT_READ_HERE for act in acts):
            continue
        for act, ruling in match_rules(acts, clause, at):
            is_open = act not in found and act not in _NOT_READ_HERE
            if is_open and (ruling is None or weigh(act, (clause, themes, at, ruling)) > 0):
                yield act, clause, at
    for act, candidate in whole_clauses(clauses, themes, found | _NOT_READ_HERE):
        if weigh(act, candidate) > 0:
            yield act, candidate[0], 0
            return


def _states_a_limit(sentence: Sentence) -> bool:
    """As in "we need an income of at least ₹23,000", which asks for nothing."""
    return bool(_A_LIMIT.search(sentence.plain)) and sentence.words.isdisjoint(("please", "tell", "share", "know"))


def _plain_acts(sentence: Sentence, clauses: list[Clause]) -> Iterator[str]:
    plain, lead_in = sentence.plain, sentence.lead_in
    concepts = {concept for clause in clauses for concept in clause.concepts}
    if asked := [act for act, cues in _ASKED_FOR.items() if not cues.isdisjoint(concepts)]:
        whole = f"{lead_in.plain} {plain}" if lead_in else plain
        is_request = sentence.question or (_REQUEST.search(whole) and not _A_LIMIT.search(whole))
        if is_request and not _NOT_A_REQUEST.search(whole):
            yield from asked
    for act, cues, pattern in _PLAIN_ACTS:
        is_shown = not cues.isdisjoint(sentence.words) and pattern.search(plain)
        if is_shown and not (act == "offers_escalation" and _DENIES_STAFF.search(plain)):
            yield act
    if sentence.question and _OFFER.search(plain) and sentence.words.isdisjoint(("what", "which", "where", "how")):
        yield "makes_offer"
