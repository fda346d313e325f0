"""Cuts a sentence into clauses."""

from typing import NamedTuple

from .lexicon import concept_set

VERBS = concept_set("verb")
OPERATORS = concept_set("verb operator")
TOPICS = concept_set("topic")
QUESTION_WORDS = concept_set("WHAT WHICH WHEN WHERE WHY HOW HOWMUCH HOWLONG REASON")
AUXILIARIES = concept_set("BE WAS HAVE DO DID CAN WILL WOULD SHALL SHOULD CANT WONT MIGHT")
CONDITIONS = concept_set("IF ONCE WHEN IFASKED")

_ALWAYS_SPLITS = concept_set("BUT SO")
_JOINS = concept_set("COMMA AND DASH COLON OR BECAUSE")
_OPENERS = QUESTION_WORDS | concept_set(
    "I WE YOU THEY THERE PLEASE LET OFFER IF IFASKED EVENIF ONCE BEFORE NEVER NOBODY NONEED CANT THANK NEED SORRY "
    "ANNOUNCE HEADING IDIOM TELL CONFIRM EXPLAIN CHANGE KEEP GO STOP AVOID TAKE ONLY"
)
_SUBJECTS = concept_set("I WE YOU IT THAT THERE NOT THE YOUR")
_NOUN_STARTS = concept_set("THE YOUR A OUR IT THAT NEW CARD DISPUTE LOAN APPROVAL REFUND")
_FINITE = AUXILIARIES | concept_set("TAKE ARRIVE DEPENDS OPENED BLOCKED")
_CLAUSE_ENDS = TOPICS | concept_set("DONE OPENED NOTED IT SORRY THANK")
_RUN_ON_OPENERS = QUESTION_WORDS | AUXILIARIES | concept_set("PLEASE TELL CONFIRM SEND NEED TALK")
_MAY_SPLIT = _ALWAYS_SPLITS | _JOINS | _RUN_ON_OPENERS
_ASKING = QUESTION_WORDS | concept_set("TELL CONFIRM EXPLAIN NEED THANK")
_QUESTION_STARTS = QUESTION_WORDS | AUXILIARIES | concept_set("NEED OFFER ANY PLEASE")
_AFTER_RELATIVE = AUXILIARIES | concept_set("I WE YOU MEANS TAKE USUALLY ARRIVE DEPENDS")
_PROHIBITED = concept_set("TELL TELLING SEND KEEP USE COMMA OR")
_DO_NOT = {("DO", "NOT"), ("SHOULD", "NOT")}
_GOES_ON = {(concept,) for concept in _PROHIBITED | {"NEVER"}}

Words = tuple[str, ...]


class Clause(NamedTuple):
    concepts: Words
    phrases: Words
    link: str
    """What joins it to the clause before in the same sentence, if there is one."""
    question: bool
    conditional: bool


def split_sentence(concepts: Words, phrases: Words, question: bool) -> tuple[Clause, ...]:
    spans = []
    start, link = 0, ""
    for at, concept in enumerate(concepts):
        if concept not in _MAY_SPLIT:
            continue
        if concept in _RUN_ON_OPENERS:
            if at > start and concepts[at - 1] in _CLAUSE_ENDS and _runs_on(concepts, start, at):
                spans.append((start, at, link))
                start, link = at, "RUN_ON"
        elif concept in ("COMMA", "OR") and _is_inside_prohibition(concepts, start, at):
            continue
        elif at == start or concept in _ALWAYS_SPLITS or opens_clause(concepts, at + 1):
            if at > start:
                spans.append((start, at, link))
            start, link = at + 1, concept if spans else ""
    if start < len(concepts):
        spans.append((start, len(concepts), link))
    if len(spans) == 1:
        start, end, _ = spans[0]
        return (Clause(concepts[start:end], phrases[start:end], "", question, False),)
    clauses = []
    for index, (start, end, link) in enumerate(spans):
        own, last = concepts[start:end], index + 1 == len(spans)
        if own[0] in QUESTION_WORDS and len(own) > 1 and not question:
            own = (_without_question(own, concepts[:start][-8:], last), *own[1:])
        asks = question and (last or own[0] in _QUESTION_STARTS or OPERATORS.isdisjoint(own))
        conditional = (index > 0 and concepts[spans[index - 1][0]] in CONDITIONS) or (
            not last and concepts[spans[index + 1][0]] in CONDITIONS and spans[index + 1][2] == "COMMA"
        )
        clauses.append(Clause(own, phrases[start:end], link, asks, conditional))
    return tuple(clauses)


def _without_question(own: Words, before: Words, last: bool) -> str:
    """What a question word means where it asks nothing: "a new one, which will come", "when you set it, ..."."""
    if own[0] == "WHICH" and before and own[1] in _AFTER_RELATIVE and _ASKING.isdisjoint(before):
        return "IT"
    if own[0] == "WHEN" and not before and not last and (own[1] in _SUBJECTS or own[1] == "A"):
        return "ONCE"
    return own[0]


def _is_inside_prohibition(concepts: Words, start: int, at: int) -> bool:
    """Whether this mark only interrupts one, as in "do not, ever, share it" and "never type, say or send it"."""
    for back in range(at - 1, max(start, at - 7) - 1, -1):
        if concepts[back] not in _PROHIBITED:
            prohibits = concepts[back] in ("NEVER", "AVOID") or concepts[back - 1 : back + 1] in _DO_NOT
            return prohibits and concepts[at + 1 : at + 2] in _GOES_ON and concepts[at + 2 : at + 3] != ("ME",)
    return False


def _runs_on(concepts: Words, start: int, at: int) -> bool:
    """Whether a new clause starts here with no mark before it, as in "card blocked where do I send it"."""
    if at + 1 == len(concepts):
        return False
    first, second, before = concepts[at], concepts[at + 1], concepts[max(start, at - 6) : at]
    if first in QUESTION_WORDS:
        relative = first in ("WHEN", "WHERE", "WHICH") and second not in AUXILIARIES and second not in TOPICS
        return not relative and _ASKING.isdisjoint(before)
    if first in AUXILIARIES:
        opens = second == "YOU" or (first, second) in (("DO", "NOT"), ("SHALL", "I"), ("CAN", "I"))
        return (opens or (first == "CANT" and second in VERBS)) and QUESTION_WORDS.isdisjoint(before)
    return first != "PLEASE" or second in VERBS or second in ("DO", "NEVER")


def opens_clause(concepts: Words, at: int) -> bool:
    if at < len(concepts) and concepts[at] in ("AND", "OR", "NOW", "BECAUSE"):
        at += 1
    if at + 2 > len(concepts):
        return False
    first = concepts[at]
    if first in _OPENERS:
        return True
    if first in AUXILIARIES:
        return concepts[at + 1] in _SUBJECTS
    if first in _NOUN_STARTS:
        for concept in concepts[at + 1 : at + 6]:
            if concept in _FINITE:
                return True
            if concept in _JOINS or concept in OPERATORS:
                break
    return False
