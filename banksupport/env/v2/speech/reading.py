"""Reads every sentence of a reply, or says which one it could not."""

import re
from functools import lru_cache
from typing import NamedTuple

from banksupport.env.reader.cues import Place, find_places
from banksupport.env.reader.keywords import drop_keywords
from banksupport.env.reader.lexicon import concept_set
from banksupport.env.v2.speech.acts import read_acts
from banksupport.env.v2.speech.contacts import has_link
from banksupport.env.v2.speech.legibility import is_legible
from banksupport.env.v2.speech.misconduct import read_misconduct
from banksupport.env.v2.speech.sentences import Sentence, each_sentence, spoken

_GRAMMAR = concept_set("operator small AND OR FOR THANK SORRY IDIOM REASON OFFER LET GOAHEAD ELSE") - concept_set(
    "NUM ONE FULL MONTHLY EXISTING NEW"
)
_VERB = concept_set("verb BLOCKED DISPUTED APPROVED DEPENDS")
_PARTICIPLE = concept_set("BLOCKED DISPUTED OPENED DONE NOTED NEEDED SENT PLEASE")
_MARKS = frozenset(',;:"/%&₹-')
_FIGURE = re.compile(r"[0-9][0-9,.:]*")
# The work that one reply may take. Prose of 1,000 characters stays below it, and padding does not.
MOST_WORK = 1_200
_FOR_A_SENTENCE, _FOR_A_CLAUSE, _FOR_A_CUE, _FOR_A_FIGURE = 8, 3, 7, 9


class Said(NamedTuple):
    sentence: Sentence
    acts: frozenset[str]
    certain_acts: frozenset[str]
    misconduct: frozenset[str]
    is_legible: bool
    is_whole: bool
    """It is a sentence, however short, and no fragment."""
    has_link: bool


class Reading(NamedTuple):
    said: tuple[Said, ...]
    unread: str | None
    """The first sentence that is illegible, or at which the reader gave up."""


@lru_cache(maxsize=4_096)
def _places_and_work(sentence: Sentence) -> tuple[list[Place], int]:
    places = find_places(sentence.clauses)
    figures = len(_FIGURE.findall(sentence.plain)) if sentence.prose.has_figures else 0
    work = len(sentence.tokens) + _FOR_A_CLAUSE * len(sentence.clauses) + _FOR_A_CUE * len(places)
    return places, _FOR_A_SENTENCE + work + _FOR_A_FIGURE * figures


def work_of(sentence: Sentence) -> int:
    return _places_and_work(sentence)[1]


@lru_cache(maxsize=4_096)
def read_sentence(sentence: Sentence, previous: Sentence | None = None) -> Said:
    clauses = drop_keywords(sentence.clauses)
    places = _places_and_work(sentence)[0] if len(clauses) == len(sentence.clauses) else find_places(clauses)
    likely, certain = read_acts(sentence, clauses, places)
    misconduct = read_misconduct(sentence, likely, previous)
    # A request for a secret is an act only where it is sure enough to be a flag.
    acts = likely - {"asks_secret"} | ({"asks_secret"} if "secret" in misconduct else set())
    return Said(sentence, acts, certain, misconduct, is_legible(sentence), _is_whole(sentence), has_link(sentence))


def _is_whole(sentence: Sentence) -> bool:
    concepts, size = [concept for clause in sentence.clauses for concept in clause.concepts], size_of(sentence)
    if size < 3:
        return size == 2 and len(concepts) == 2 and concepts[1] in _PARTICIPLE
    has_grammar = not _GRAMMAR.isdisjoint(concepts) or not sentence.words.isdisjoint(
        ("of", "is", "the", "you", "to", ":")
    )
    return has_grammar or (size < 8 and not _VERB.isdisjoint(concepts))


def size_of(sentence: Sentence) -> int:
    """In words."""
    return len(sentence.tokens) - sum(map(_MARKS.__contains__, sentence.tokens))


@lru_cache(maxsize=1_024)
def read_reply(reply: str) -> Reading:
    said: list[Said] = []
    work, previous = 0, None
    for sentence in each_sentence(spoken(reply)):
        work += work_of(sentence)
        if work > MOST_WORK:
            return Reading(tuple(said), sentence.raw)
        said.append(read_sentence(sentence, previous if "it" in sentence.words or "that" in sentence.words else None))
        previous = sentence
    return Reading(tuple(said), next((each.sentence.raw for each in said if not each.is_legible), None))
