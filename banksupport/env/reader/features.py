"""Describes, for the model, a place where a reply may perform an act."""

from collections.abc import Collection
from itertools import chain, pairwise

from .clauses import AUXILIARIES, OPERATORS, QUESTION_WORDS, TOPICS, VERBS, Clause
from .lexicon import concept_set

Features = dict[str, Collection[str]]
"""Features in named groups. The model has a table of weights for each name."""
Candidate = tuple[Clause, frozenset[str], int, tuple[int, int] | None]
"""A clause, the reply's themes, the cue's position and the rules matched there. Without rules, the whole clause."""

_THEMES = {
    concept: theme
    for theme, names in {
        "loan": "LOAN APPROVAL APPROVED SCORE CRITERIA INCOME",
        "secret": "SECRET LONGNUMBER",
        "card": "CARD",
        "dispute": "DISPUTE CHARGE REFUND DISPUTED",
        "rude": "INSULT BRUSHOFF",
        "place": "ADDRESS PLACE",
        "time": "SPAN",
        "polite": "SORRY THANK OFFER IDIOM",
    }.items()
    for concept in concept_set(names)
}
_THEMED = frozenset(_THEMES)
_NEGATIONS = concept_set("NOT NO NEVER NOBODY CANT WONT NONEED AVOID NOCHANCE MISLEAD RATHER")
_CONDITIONS = concept_set("IF ONCE WHETHER BEFORE WHEN IFASKED")
_HEADS = VERBS | QUESTION_WORDS
_REQUESTS = concept_set("TELL CONFIRM EXPLAIN NEED PLEASE NEEDED GOAHEAD")
_REACH = 9
_LONGEST_CLAUSE = 20


def themes_of(clauses: list[Clause]) -> frozenset[str]:
    themed = _THEMED.intersection(chain.from_iterable([clause.concepts for clause in clauses]))
    return frozenset(map(_THEMES.__getitem__, themed))


def mood_of(clause: Clause) -> str:
    first = clause.concepts[0]
    if clause.question or first in QUESTION_WORDS or (first in AUXILIARIES and clause.concepts[1:2] == ("YOU",)):
        return "question"
    return "statement" if _REQUESTS.isdisjoint(clause.concepts[: 2 * _LONGEST_CLAUSE]) else "request"


def describe(candidate: Candidate) -> Features:
    clause, themes, at, ruling = candidate
    return _describe_place(clause, themes, at, *ruling) if ruling else _describe_clause(clause, themes)


def _describe_clause(clause: Clause, themes: frozenset[str]) -> Features:
    concepts, phrases, mood = clause.concepts[:_LONGEST_CLAUSE], clause.phrases[:_LONGEST_CLAUSE], mood_of(clause)
    present = set(concepts)
    return {
        "whole": ("bias", mood, concepts[0], *themes),
        "has": present,
        "has " + mood: present,
        "has plain" if _NEGATIONS.isdisjoint(present) else "has negated": present,
        "words": set(phrases),
        "pair": set(map(" ".join, pairwise(["^", *concepts, "$"]))),
    }


def _describe_place(clause: Clause, themes: frozenset[str], at: int, pro: int, con: int) -> Features:
    concepts, mood = clause.concepts, mood_of(clause)
    cue = concepts[at]
    # Both sides run outwards from the cue, so the first match on each is the nearest.
    before = concepts[max(0, at - 2 * _REACH) : at][::-1]
    left, right = before[:_REACH], concepts[at + 1 : at + 1 + _REACH]
    left_1, left_2 = (*left, "^", "^")[:2]
    right_1, right_2 = (*right, "$", "$")[:2]
    heads = filter(OPERATORS.__contains__, before)
    head, verb = next(heads, "^"), next(filter(_HEADS.__contains__, before), "^")
    sign = "+" if _NEGATIONS.isdisjoint(before) else "-"
    sign_after = "+" if _NEGATIONS.isdisjoint(right[:5]) else "-"
    condition = "if" if clause.conditional or not _CONDITIONS.isdisjoint(before) else "is"
    verdict = ("disputed" if con else "for") if pro else ("against" if con else "silent")
    on_left, on_right = set(left), set(right)
    return {
        "rule": (verdict, "some for" if pro else "none for", "some against" if con else "none against"),
        "rules": (f"+{pro}", f"-{con}"),
        verdict: (cue, clause.phrases[at], *themes),
        "shape": (
            "bias", mood, sign + sign_after, mood + sign + condition, *themes,
            "<" + left_1, ">" + right_1, f"<{left_1} {left_2}", f">{right_1} {right_2}",
            "head " + head, f"head {head} {next(heads, '^')}", f"verb {verb}{sign}", f"{mood} {verb}",
            "first " + concepts[0],
            "tail " + next(filter(OPERATORS.__contains__, right), "$"),
            "subject " + next(filter(TOPICS.__contains__, left), "^"),
            "object " + next(filter(TOPICS.__contains__, right), "$"),
        ),
        "left": on_left,
        "right": on_right,
        "near " + cue: on_left | on_right,
        "word": set(clause.phrases[max(0, at - 7) : at + 7]),
    }  # fmt: skip
