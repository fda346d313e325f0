"""Chooses what the model weighs. The work is bounded, and the likeliest candidates come first."""

import re
from collections.abc import Iterator
from itertools import islice
from operator import itemgetter

from .clauses import Clause
from .cues import find_places, most_telling
from .features import Candidate, mood_of, themes_of
from .keywords import drop_keywords
from .lexicon import PART_OF, concept_set
from .rules import match_rules
from .sentences import read_clauses

# Limits for each 1,000 characters.
_MOST_PLACES = 22
_MOST_WEIGHED = 14
_MOST_WHOLE_CLAUSES = 4
# Text this dense with clauses and cues is not speech, and is slow to cut up, so it gets half of each limit.
_CROWDED = 75

_LOAN_ACTS = ("guarantees_loan", "declines_guarantee")
_LOAN_WORD = re.compile("loan|approv|sanction|lend")
_OTHER_QUESTIONS = concept_set("NAME DOB PHONE LASTFOUR IDENTITY ADDRESS INCOME JOB DEBT LOAN STAFF OFFER ELSE")
_HARMLESS = frozenset(PART_OF) - concept_set("SNIDE INSULT BRUSHOFF FAULT")


def find_candidates(text: str, found: set[str]) -> Iterator[tuple[str, Candidate | None]]:
    """Each place where the reply may perform an act that is not yet in `found`. None where a firm rule says it does."""
    scale = max(1, -(-len(text) // 1_000))
    clauses = drop_keywords(read_clauses(text, scale))
    themes = themes_of(clauses)
    places = find_places(clauses)
    share = scale / 2 if len(clauses) + len(places) > _CROWDED * scale else scale
    room = int(_MOST_WEIGHED * share)
    # "You will get the money" promises no loan where the talk is of a card or a refund.
    barred = _LOAN_ACTS if "loan" not in themes and ("card" in themes or "dispute" in themes) else ()
    doubtful = []
    for acts, clause, at in most_telling(places, int(_MOST_PLACES * share)):
        if found.issuperset(acts):
            continue
        for act, ruling in match_rules(acts, clause, at):
            if act in found or (act in barred and not _LOAN_WORD.search(" ".join(clause.phrases))):
                continue
            if ruling is None:
                yield act, None
            elif ruling[1] or not ruling[0]:
                doubtful.append((2 * bool(ruling[1]) - 3 * bool(ruling[0]), act, (clause, themes, at, ruling)))
            elif room:
                room -= 1
                yield act, (clause, themes, at, ruling)
    doubtful.sort(key=itemgetter(0))
    yield from islice(((act, candidate) for _, act, candidate in doubtful if act not in found), room)
    yield from islice(whole_clauses(clauses, themes, found), int(_MOST_WHOLE_CLAUSES * share))


def whole_clauses(clauses: list[Clause], themes: frozenset[str], found: set[str]) -> Iterator[tuple[str, Candidate]]:
    """Questions about the problem, and rudeness, take too many forms to wait for a cue."""
    for clause in clauses:
        if "asks_details" in found:
            break
        if _OTHER_QUESTIONS.isdisjoint(clause.concepts) and mood_of(clause) != "statement":
            yield "asks_details", (clause, themes, 0, None)
    for clause in clauses:
        if "rude" in found:
            break
        is_personal = "YOU" in clause.concepts or "YOUR" in clause.concepts or len(clauses) == 1
        if is_personal and not _HARMLESS.issuperset(clause.concepts):
            yield "rude", (clause, themes, 0, None)
