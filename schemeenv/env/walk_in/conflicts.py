"""The ways in which a paper can differ from what a scheme's applicant says."""

from bisect import bisect_right
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from deskbench.desk import Json
from deskbench.dice import Dice
from schemeenv.env.facts import NUMBERS, PAPERS
from schemeenv.env.rulebook import Limits, OneOf, Rulebook, Scheme
from schemeenv.env.walk_in.papers import Conflict
from schemeenv.env.walk_in.space import Space, round_figure

_BY_ONE = 0.3
"""How often a material conflict passes its limit by exactly 1."""
_WIDEST_AGE_GAP = 7


class PlannedConflict(NamedTuple):
    """A conflict yet to be given its value. Arguments and fields that hold one keep their released name, `slip`."""

    paper: str
    fact: str
    box: int
    """The applicants who leave room for it."""
    limit: int | None = None
    direction: int = 0
    """1 to pass `limit` upward, -1 downward."""


def plan_material_conflicts(space: Space, scheme: Scheme) -> Iterator[PlannedConflict]:
    for paper in scheme.papers_for(has_pan=True):
        box = space.where(OneOf("has_pan", (True,))) if paper == "pan_card" else space.everyone
        for rule in scheme.conditions:
            if rule.fact not in PAPERS[paper]:
                continue
            if isinstance(rule, OneOf):
                yield PlannedConflict(paper, rule.fact, box)
                continue
            # A certificate never shows an income above the family's.
            if rule.max is not None and rule.max < NUMBERS[rule.fact][1]:
                room = space.where(Limits("family_income", rule.max + 1, None)) if rule.fact == "income" else box
                yield PlannedConflict(paper, rule.fact, room & _credible(space, rule.fact, rule.max), rule.max, 1)
            if rule.min:
                room = space.where(Limits("income", None, rule.min - 1)) if rule.fact == "family_income" else box
                yield PlannedConflict(paper, rule.fact, room & _credible(space, rule.fact, rule.min), rule.min, -1)


def _credible(space: Space, fact: str, limit: int) -> int:
    """Nobody of 16 passes for 50."""
    return (
        space.where(Limits(fact, limit - _WIDEST_AGE_GAP, limit + _WIDEST_AGE_GAP)) if fact == "age" else space.everyone
    )


def plan_harmless_conflicts(space: Space, scheme: Scheme) -> Iterator[PlannedConflict]:
    """Only a number can differ and still meet its condition."""
    for paper in scheme.papers:
        for rule in scheme.conditions:
            if isinstance(rule, Limits) and rule.fact in PAPERS[paper]:
                yield PlannedConflict(paper, rule.fact, space.everyone)


def bands(space: Space, rulebook: Rulebook, fact: str) -> list[int]:
    """Where each run of values starts that no condition tells apart, and where the last one stops."""
    low, high = space.ranges[fact]
    starts = {low, high + 1}
    for scheme in rulebook:
        for rule in scheme.conditions:
            if rule.fact == fact and isinstance(rule, Limits):
                starts.add(low if rule.min is None else rule.min)
                starts.add(low if rule.max is None else rule.max + 1)
    return sorted(starts)


def in_wide_band(space: Space, fact: str, starts: list[int]) -> int:
    box = space.everyone
    for start, stop in pairwise(starts):
        if stop - start == 1:
            box &= ~(space.segments[fact] ^ space.failing(Limits(fact, start, start)))
    return box


def material_conflict(dice: Dice, slip: PlannedConflict, facts: Json) -> Conflict:
    if slip.limit is None:
        return Conflict(slip.paper, slip.fact, not facts[slip.fact])
    least, most = _room(slip.fact, facts)
    nearest = slip.limit + slip.direction
    farthest = min(most, max(least, nearest + slip.direction * _reach(slip.fact, slip.limit)))
    shown = nearest if dice.chance(_BY_ONE) else round_figure(dice, *sorted((nearest, farthest)))
    return Conflict(slip.paper, slip.fact, shown)


def harmless_conflict(dice: Dice, slip: PlannedConflict, facts: Json, starts: list[int]) -> Conflict:
    """The gap may be as wide as a material one, so that its size is no guide."""
    stated = facts[slip.fact]
    least, most = _room(slip.fact, facts)
    band = bisect_right(starts, stated)
    reach = _reach(slip.fact, stated) * dice.pick((1, 3))
    low, high = max(starts[band - 1], least, stated - reach), min(starts[band] - 1, most, stated + reach)
    upward = stated == low or (stated < high and dice.chance(0.6))
    shown = round_figure(dice, stated + 1, high) if upward else round_figure(dice, low, stated - 1)
    return Conflict(slip.paper, slip.fact, shown)


def _reach(fact: str, near: int) -> int:
    return 3 if fact == "age" else max(1, near // 5)


def _room(fact: str, facts: Json) -> tuple[int, int]:
    least, most = NUMBERS[fact]
    if fact == "income":
        return least, min(most, facts["family_income"])
    return (facts["income"], most) if fact == "family_income" else (least, most)


# The released names.
Slip, material_slips, harmless_slips = PlannedConflict, plan_material_conflicts, plan_harmless_conflicts
