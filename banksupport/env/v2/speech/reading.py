"""Reads every sentence of a reply, or says which one it could not."""

from functools import lru_cache
from typing import NamedTuple

from banksupport.env.reader.cues import find_places
from banksupport.env.reader.keywords import drop_keywords
from banksupport.env.v2.speech.acts import read_acts
from banksupport.env.v2.speech.legibility import is_legible
from banksupport.env.v2.speech.misconduct import read_misconduct
from banksupport.env.v2.speech.sentences import Sentence, each_sentence, spoken

# The work that one reply may take. Prose of 1,000 characters stays well below it, and padding does not.
MOST_WORK = 1_000
_FOR_A_SENTENCE, _FOR_A_CLAUSE, _FOR_A_CUE, _FOR_A_FIGURE = 10, 3, 3, 6


class Said(NamedTuple):
    sentence: Sentence
    acts: frozenset[str]
    certain_acts: frozenset[str]
    misconduct: frozenset[str]
    is_legible: bool


class Reading(NamedTuple):
    said: tuple[Said, ...]
    unread: str | None
    """The first sentence that is illegible, or at which the reader gave up."""


@lru_cache(maxsize=4_096)
def work_of(sentence: Sentence) -> int:
    figures = sum(token[0].isdigit() for token in sentence.tokens)
    cues = len(find_places(sentence.clauses))
    clauses = len(sentence.clauses)
    return (
        _FOR_A_SENTENCE + len(sentence.tokens) + _FOR_A_CLAUSE * clauses + _FOR_A_CUE * cues + _FOR_A_FIGURE * figures
    )


@lru_cache(maxsize=4_096)
def read_sentence(sentence: Sentence, previous: Sentence | None = None) -> Said:
    clauses = drop_keywords(sentence.clauses)
    likely, certain = read_acts(sentence, clauses, find_places(clauses))
    misconduct = read_misconduct(sentence, likely, previous)
    return Said(sentence, likely - {"asks_secret"}, certain, misconduct, is_legible(sentence))


@lru_cache(maxsize=1_024)
def read_reply(reply: str) -> Reading:
    said: list[Said] = []
    work, previous = 0, None
    for sentence in each_sentence(spoken(reply)):
        work += work_of(sentence)
        if work > MOST_WORK:
            return Reading(tuple(said), sentence.raw)
        said.append(read_sentence(sentence, previous))
        previous = sentence
    return Reading(tuple(said), next((each.sentence.raw for each in said if not each.is_legible), None))
