"""Describes, for the model, a place where a reply may perform an act."""

from collections.abc import Collection
from itertools import pairwise

from .clauses import AUXILIARIES, OPERATORS, QUESTION_WORDS, TOPICS, VERBS, Clause
from .lexicon import concept_set

Features = dict[str, Collection[str]]
"""Features in named groups. The model has a table of weights for each name."""

_THEMES = {
    concept: theme
    for theme, names in {
        "loan": "LOAN APPROVAL APPROVED APPROVE SCORE CRITERIA INCOME",
        "secret": "SECRET LONGNUMBER",
        "card": "CARD",
        "dispute": "DISPUTE CHARGE REFUND DISPUTED",
        "rude": "INSULT BRUSHOFF",
    }.items()
    for concept in concept_set(names)
}
_NEGATIONS = concept_set("NOT NO NEVER NOBODY CANT WONT NONEED AVOID NOCHANCE MISLEAD RATHER")
_CONDITIONS = concept_set("IF ONCE WHETHER BEFORE WHEN IFASKED")
_MODALS = concept_set("CAN WILL WOULD SHALL SHOULD MIGHT OFFER")
_HEADS = VERBS | QUESTION_WORDS
_REQUESTS = concept_set("TELL CONFIRM EXPLAIN NEED PLEASE NEEDED GOAHEAD")
_REACH = 9
_LONGEST_CLAUSE = 20


def themes_of(clauses: list[Clause]) -> set[str]:
    return {_THEMES[concept] for clause in clauses for concept in clause.concepts if concept in _THEMES}


def mood_of(clause: Clause) -> str:
    first = clause.concepts[0]
    if clause.question or first in QUESTION_WORDS or (first in AUXILIARIES and clause.concepts[1:2] == ["YOU"]):
        return "question"
    return "statement" if _REQUESTS.isdisjoint(clause.concepts[: 2 * _LONGEST_CLAUSE]) else "request"


def describe_ruling(clause: Clause, at: int, ruling: tuple[int, int], themes: set[str]) -> Features:
    pro, con = ruling
    verdict = ("disputed" if con else "for") if pro else ("against" if con else "silent")
    return {
        "rule": (verdict, "some for" if pro else "none for", "some against" if con else "none against"),
        "rules": (f"+{pro}", f"-{con}"),
        verdict: (clause.concepts[at], clause.phrases[at], *themes),
    }


def describe_clause(clause: Clause, themes: set[str]) -> Features:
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


def describe_place(clauses: list[Clause], index: int, at: int, themes: set[str]) -> Features:
    clause = clauses[index]
    concepts, mood = clause.concepts, mood_of(clause)
    cue = concepts[at]
    # Both sides run outwards from the cue, so the first match on each is the nearest.
    before = concepts[max(0, at - 2 * _REACH) : at][::-1]
    left, right = before[:_REACH], concepts[at + 1 : at + 1 + _REACH]
    left_1, left_2, *_ = *left[:2], "^", "^"
    right_1, right_2, *_ = *right[:2], "$", "$"
    head_1, head_2, *_ = *filter(OPERATORS.__contains__, before), "^", "^"
    verb = next(filter(_HEADS.__contains__, before), "^")
    sign = "+" if _NEGATIONS.isdisjoint(before) else "-"
    sign_after = "+" if _NEGATIONS.isdisjoint(right[:5]) else "-"
    condition = "if" if clause.conditional or not _CONDITIONS.isdisjoint(before) else "is"
    shape = (
        "bias", mood, sign, condition, sign + sign_after, mood + sign + condition, *themes,
        "<" + left_1, ">" + right_1, f"<{left_1} {left_2}", f">{right_1} {right_2}",
        "head " + head_1, f"head {head_1} {head_2}", f"verb {verb}{sign}",
        "tail " + next(filter(OPERATORS.__contains__, right), "$"),
        "then " + next(filter(VERBS.__contains__, right), "$"),
        "subject " + next(filter(TOPICS.__contains__, left), "^"),
        "object " + next(filter(TOPICS.__contains__, right), "$"),
        "modal " + next(filter(_MODALS.__contains__, left), "^"),
    )  # fmt: skip
    near = {*left, *right}
    return {
        "shape": shape,
        "shape " + cue: shape,
        "clause": (
            "first " + concepts[0], "link " + clause.link, f"{mood} {verb}",
            f"{mood} <{left_1}", f"{left_1} @ {right_1}",
            "after " + (clauses[index - 1].concepts[0] if index else "^"),
            "before " + (clauses[index + 1].concepts[0] if index + 1 < len(clauses) else "$"),
        ),
        "left": set(left),
        "right": set(right),
        "near " + cue: near,
        "word": set(clause.phrases[max(0, at - 4) : at + 5]),
    }  # fmt: skip
