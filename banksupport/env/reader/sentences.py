"""Reads a reply sentence by sentence, and joins list items to their lead-in."""

from functools import lru_cache
from typing import NamedTuple

from .clauses import CONDITIONS, OPERATORS, Clause, opens_clause, split_sentence
from .lexicon import find_concepts
from .text import cut_sentences, tokenise

_LEAD_IN_LENGTH = 8
_LONGEST_CACHED = 300
_SHORT_LINE = 4
# The work allowed for each 1,000 characters, in concepts. Prose stays below it.
_BUDGET = 350
_COST_OF_A_CLAUSE = 4
_NEVER_CUT_BELOW = 60


class _Sentence(NamedTuple):
    clauses: tuple[Clause, ...]
    size: int


_UNREAD = _Sentence((), 0)


def _read(text: str, question: bool) -> _Sentence:
    concepts, phrases = find_concepts(tokenise(text))
    if len(concepts) > _NEVER_CUT_BELOW:
        half = max(_NEVER_CUT_BELOW, len(text) // 5) // 2
        del concepts[half:-half], phrases[half:-half]
    return _Sentence(split_sentence(tuple(concepts), tuple(phrases), question), len(concepts))


read_sentence = lru_cache(maxsize=4_096)(_read)


def _read_inwards(texts: list[str], marks: list[str], budget: int) -> list[_Sentence]:
    """Reads from both ends, so that when the budget runs out it is the middle that goes unread."""
    sentences = [_UNREAD] * len(texts)
    for step in range(len(texts)):
        at = ~(step // 2) if step % 2 else step // 2
        if text := texts[at]:
            read = read_sentence if len(text) <= _LONGEST_CACHED else _read
            clauses, size = sentences[at] = read(text, marks[at] == "?")
            budget -= size + _COST_OF_A_CLAUSE * (len(clauses) or 1)
            if budget < 0:
                break
    return sentences


def read_clauses(text: str, scale: int) -> list[Clause]:
    """`scale` is the text's length in thousands of characters, which the limits on work go by."""
    texts, marks = cut_sentences(text)
    sentences = _read_inwards(texts, marks, _BUDGET * scale)
    clauses: list[Clause] = []
    lead_in: Clause | None = None
    in_item = in_list = False
    before = ""
    for (found, size), mark in zip(sentences, marks, strict=True):
        if before == "•":
            in_item = in_list = True
        elif before == "\n":
            # Short lines after a colon are a list too, without bullets.
            is_short = size <= _SHORT_LINE and mark in "\n?" and not (found and _ends_in_colon(found[-1]))
            in_item = in_list = lead_in is not None and is_short and _ends_in_colon(lead_in)
        before = mark
        if not found:
            continue
        if lead_in and in_item:
            found = (continue_lead_in(lead_in, found[0]), *found[1:])
        elif not in_list:
            lead_in = found[-1] if _introduces_list(found[-1]) else None
        clauses += found
        in_item = False
    return clauses


def _ends_in_colon(clause: Clause) -> bool:
    return clause.concepts[-1] == "COLON"


def _introduces_list(clause: Clause) -> bool:
    return _ends_in_colon(clause) or (len(clause.concepts) > 2 and not OPERATORS.isdisjoint(clause.concepts))


def continue_lead_in(lead_in: Clause, item: Clause) -> Clause:
    """Reads a list item as the end of the clause that introduces the list, unless it can stand alone."""
    conditional = item.conditional or lead_in.conditional or lead_in.concepts[0] in CONDITIONS
    if opens_clause(item.concepts, 0):
        return item._replace(conditional=conditional)
    return Clause(
        lead_in.concepts[-_LEAD_IN_LENGTH:] + item.concepts,
        lead_in.phrases[-_LEAD_IN_LENGTH:] + item.phrases,
        "ITEM",
        item.question or lead_in.question,
        conditional,
    )
