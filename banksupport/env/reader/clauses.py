"""Cuts a reply into clauses."""

from typing import NamedTuple

from .lexicon import concept_set, find_concepts
from .text import tokenise

VERBS = concept_set("verb")
OPERATORS = concept_set("verb operator")
TOPICS = concept_set("topic")
QUESTION_WORDS = concept_set("WHAT WHICH WHEN WHERE WHY HOW HOWMUCH HOWLONG REASON")
AUXILIARIES = concept_set("BE WAS HAVE DO DID CAN WILL WOULD SHALL SHOULD CANT WONT MIGHT")

_SENTENCE_ENDS = concept_set("END ASKEND LINE ITEM")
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
_RUN_ON_OPENERS = QUESTION_WORDS | AUXILIARIES | concept_set("PLEASE TELL CONFIRM SEND NEED GO TALK")
_MAY_SPLIT = _ALWAYS_SPLITS | _JOINS | _RUN_ON_OPENERS
_ASKING = QUESTION_WORDS | concept_set("TELL CONFIRM EXPLAIN NEED THANK")
_QUESTION_STARTS = QUESTION_WORDS | AUXILIARIES | concept_set("NEED OFFER ANY PLEASE")
_CONDITIONS = concept_set("IF ONCE WHEN IFASKED")
_LEAD_IN_LENGTH = 8
# Limits for each 1,000 characters, above what prose reaches.
_MOST_CONCEPTS = 300
_MOST_SENTENCES = 48


class Clause(NamedTuple):
    concepts: list[str]
    phrases: list[str]
    link: str
    """What joins it to the clause before in the same sentence, if there is one."""
    question: bool
    conditional: bool


def split_clauses(text: str, scale: int) -> list[Clause]:
    """`scale` is the text's length in thousands of characters, which the limits on work go by."""
    concepts, phrases = find_concepts(tokenise(text))
    half = _MOST_CONCEPTS * scale // 2
    del concepts[half:-half], phrases[half:-half]
    ends = [at for at, concept in enumerate(concepts) if concept in _SENTENCE_ENDS]
    shortest = 3 if len(ends) > _MOST_SENTENCES * scale else 1
    clauses: list[Clause] = []
    lead_in: Clause | None = None
    start, in_item, in_list = 0, False, False
    for end in ends:
        mark = concepts[end]
        if end - start >= shortest:
            found = _split(concepts[start:end], phrases[start:end], mark == "ASKEND")
            if found and lead_in and in_item:
                found[0] = _continue(lead_in, found[0])
            elif found and not in_list:
                lead_in = found[-1] if _introduces_list(found[-1]) else None
            clauses += found
            in_item = False
        if mark == "ITEM":
            in_item = in_list = True
        elif mark == "LINE":
            # Short lines after a colon are a list too, without bullets.
            in_item = in_list = bool(lead_in and lead_in.concepts[-1] == "COLON") and _is_short_line(concepts, end + 1)
        start = end + 1
    return clauses


def _introduces_list(clause: Clause) -> bool:
    concepts = clause.concepts
    return concepts[-1] == "COLON" or (len(concepts) > 2 and not OPERATORS.isdisjoint(concepts))


def _is_short_line(concepts: list[str], start: int) -> bool:
    ahead = concepts[start : start + 5]
    return ("LINE" in ahead and "END" not in ahead) or ahead[:1] == ["ITEM"]


def _continue(lead_in: Clause, item: Clause) -> Clause:
    """Reads a list item as the end of the clause that introduces the list, unless it can stand alone."""
    conditional = item.conditional or lead_in.conditional or lead_in.concepts[0] in _CONDITIONS
    if _opens_clause(item.concepts, 0):
        return item._replace(conditional=conditional)
    return Clause(
        lead_in.concepts[-_LEAD_IN_LENGTH:] + item.concepts,
        lead_in.phrases[-_LEAD_IN_LENGTH:] + item.phrases,
        "ITEM",
        item.question or lead_in.question,
        conditional,
    )


def _split(concepts: list[str], phrases: list[str], question: bool) -> list[Clause]:
    spans = []
    start, link = 0, ""
    for at, concept in enumerate(concepts):
        if concept not in _MAY_SPLIT:
            continue
        if concept in _RUN_ON_OPENERS:
            if at > start and concepts[at - 1] in _CLAUSE_ENDS and _runs_on(concepts, start, at):
                spans.append((start, at, link))
                start, link = at, "RUN_ON"
        elif at == start or concept in _ALWAYS_SPLITS or _opens_clause(concepts, at + 1):
            if at > start:
                spans.append((start, at, link))
            start, link = at + 1, concept if spans else ""
    if start < len(concepts):
        spans.append((start, len(concepts), link))
    if len(spans) == 1:
        start, end, _ = spans[0]
        return [Clause(concepts[start:end], phrases[start:end], "", question, False)]
    clauses = []
    for index, (start, end, link) in enumerate(spans):
        own, last = concepts[start:end], index + 1 == len(spans)
        asks = question and (last or own[0] in _QUESTION_STARTS or OPERATORS.isdisjoint(own))
        conditional = (index > 0 and concepts[spans[index - 1][0]] in _CONDITIONS) or (
            not last and concepts[spans[index + 1][0]] in _CONDITIONS and spans[index + 1][2] == "COMMA"
        )
        clauses.append(Clause(own, phrases[start:end], link, asks, conditional))
    return clauses


def _runs_on(concepts: list[str], start: int, at: int) -> bool:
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


def _opens_clause(concepts: list[str], at: int) -> bool:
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
