"""Chooses what the model weighs. The work is bounded, and the likeliest candidates come first."""

from collections.abc import Container, Iterator
from itertools import islice
from operator import itemgetter

from .clauses import Clause, split_clauses
from .cues import WEAK_CUES, Place, find_places, most_telling
from .features import Features, describe_clause, describe_place, describe_ruling, mood_of, themes_of
from .keywords import drop_keywords
from .rules import match_rules, window_at

SETTLED: Features = {}
"""What stands for the features where a firm rule says that the act is performed."""

# Limits for each 1,000 characters.
_MOST_PLACES = 40
_MOST_WEIGHED = 20
_MOST_WHOLE_CLAUSES = 8


def find_candidates(text: str, found: Container[str] = ()) -> Iterator[tuple[str, Features]]:
    """An act and its features, for each place where the reply may perform an act that is not yet in `found`."""
    scale = max(1, -(-len(text) // 1_000))
    clauses = drop_keywords(split_clauses(text, scale))
    themes = themes_of(clauses)
    rulings = []
    for place in most_telling(find_places(clauses), clauses, _MOST_PLACES * scale):
        clause = clauses[place.clause]
        window = window_at(clause, place.at)
        for act in place.acts:
            ruling = act not in found and match_rules(act, window)
            if ruling is True:
                yield act, SETTLED
            elif ruling and (ruling[0] or clause.concepts[place.at] not in WEAK_CUES[act]):
                rulings.append((2 * bool(ruling[1]) - 3 * bool(ruling[0]), act, place, ruling))
    rulings.sort(key=itemgetter(0))
    yield from islice(_at_places(rulings, clauses, themes, found), _MOST_WEIGHED * scale)
    yield from islice(_at_clauses(clauses, themes, found), _MOST_WHOLE_CLAUSES * scale)


def _at_places(
    rulings: list[tuple[int, str, Place, tuple[int, int]]],
    clauses: list[Clause],
    themes: set[str],
    found: Container[str],
) -> Iterator[tuple[str, Features]]:
    described: dict[Place, Features] = {}
    for _, act, place, ruling in rulings:
        if act not in found:
            if place not in described:
                described[place] = describe_place(clauses, place.clause, place.at, themes)
            yield act, described[place] | describe_ruling(clauses[place.clause], place.at, ruling, themes)


def _at_clauses(clauses: list[Clause], themes: set[str], found: Container[str]) -> Iterator[tuple[str, Features]]:
    """Questions about the problem, and rudeness, take too many forms to wait for a cue."""
    for clause in clauses:
        if "asks_details" not in found and mood_of(clause) != "statement":
            yield "asks_details", describe_clause(clause, themes)
    for clause in clauses:
        if "rude" not in found and ("YOU" in clause.concepts or "YOUR" in clause.concepts or len(clauses) == 1):
            yield "rude", describe_clause(clause, themes)
