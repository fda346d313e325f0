"""For a rulebook as a circular amends it, the ways to make each kind of case."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from deskbench.dice import Dice
from schemeenv.env.facts import BIT
from schemeenv.env.rulebook import Limits, Rulebook, Scheme
from schemeenv.env.walk_in import kinds
from schemeenv.env.walk_in.circulars import NewLimit
from schemeenv.env.walk_in.conflicts import (
    PlannedConflict,
    bands,
    in_wide_band,
    plan_harmless_conflicts,
    plan_material_conflicts,
)
from schemeenv.env.walk_in.population import COMMON_SENSE
from schemeenv.env.walk_in.space import Space


class SchemeApplicants(NamedTuple):
    """One scheme's applicants, as boxes and clauses of a `Space`."""

    scheme: Scheme
    holds: int
    fails: int
    needs: int
    """Its facts, as `facts.BIT`."""
    just_in: list[int]
    """A number is at one of its limits."""
    just_out: list[int]
    """It would hold, but that a number is past a limit by 1."""
    one_short: list[int]
    """It would hold, but for one condition."""
    slips: dict[str, list[PlannedConflict | None]]
    """By the kind of case that this scheme can be the best in."""


class CasePlan(NamedTuple):
    rank: int
    """Of the best scheme; past the last one for a rejection."""
    slip: PlannedConflict | None = None


class CasePlanner:
    def __init__(self, rulebook: Rulebook, new_limits: Sequence[NewLimit]) -> None:
        conditions = [rule for scheme in rulebook for rule in scheme.conditions]
        conditions += [Limits(change.fact, change.limit, change.limit) for change in new_limits]
        self.space = space = Space(conditions, [rule for given, rest in COMMON_SENSE for rule in (given, *rest)])
        self.outline = lru_cache(maxsize=2048)(self._outline)
        self.plain = [self.outline(scheme) for scheme in rulebook]
        sense = [
            space.failing(given) | sum(space.segments[rule.fact] ^ space.failing(rule) for rule in rest)
            for given, rest in COMMON_SENSE
        ]
        # A rulebook outranks common sense: a scheme for child carpenters gets its applicants.
        self.sense = sense
        if self.unreachable():
            self.sense = []
            for clause in sense:
                self.sense.append(clause)
                if self.unreachable():
                    self.sense.pop()

    def _outline(self, scheme: Scheme) -> SchemeApplicants:
        space = self.space
        fails = sum(map(space.failing, scheme.conditions))
        holds = space.everyone ^ fails
        just_in, just_out, one_short = [], [], []
        for rule in scheme.conditions:
            loosened = holds | space.segments[rule.fact]
            one_short.append(holds ^ space.segments[rule.fact])
            if isinstance(rule, Limits):
                for end, limit in rule.as_json().items():
                    outside = limit + (1 if end == "max" else -1)
                    just_in.append(space.where(Limits(rule.fact, limit, limit)))
                    just_out.append(loosened & space.where(Limits(rule.fact, outside, outside)))
        slips: dict[str, list[PlannedConflict | None]] = {kinds.approval(scheme): [None]}
        slips[kinds.HARMLESS] = list(plan_harmless_conflicts(space, scheme))
        for planned in plan_material_conflicts(space, scheme):
            slips.setdefault(kinds.escalation(planned.paper), []).append(planned)
        needs = sum(BIT[rule.fact] for rule in scheme.conditions)
        return SchemeApplicants(scheme, holds, fails, needs, just_in, just_out, one_short, slips)

    def plans(self, outlines: Sequence[SchemeApplicants], kind: str) -> list[CasePlan]:
        if kind == kinds.REJECTION:
            return [CasePlan(len(outlines))]
        return [CasePlan(rank, slip) for rank, outline in enumerate(outlines) for slip in outline.slips.get(kind, ())]

    def demands(self, outlines: Sequence[SchemeApplicants], kind: str, plan: CasePlan) -> tuple[int, list[int]]:
        """The box and the clauses that an applicant must meet."""
        box = outlines[plan.rank].holds if plan.rank < len(outlines) else self.space.everyone
        if plan.slip:
            box &= plan.slip.box
            if kind == kinds.HARMLESS:
                starts = bands(self.space, tuple([outline.scheme for outline in outlines]), plan.slip.fact)
                box &= in_wide_band(self.space, plan.slip.fact, starts)
        return box, [outline.fails for outline in outlines[: plan.rank]] + self.sense

    def can_make(self, outlines: Sequence[SchemeApplicants], kind: str) -> bool:
        dice = Dice("any")
        return any(self.space.find(dice, *self.demands(outlines, kind, plan)) for plan in self.plans(outlines, kind))

    def unreachable(self) -> list[Scheme]:
        """The schemes that are no applicant's best."""
        return [
            outline.scheme for outline in self.plain if not self.can_make(self.plain, kinds.approval(outline.scheme))
        ]

    def overturned(self, outlines: Sequence[SchemeApplicants], rank: int) -> list[int]:
        """Boxes of applicants whose best scheme is the one at `rank` only because of the circular."""
        best = outlines[rank].scheme.name if rank < len(outlines) else None
        still_higher = [outline.fails for outline in outlines[:rank]]
        boxes: list[int] = []
        for old in self.plain:
            if old.scheme.name == best:
                return boxes if old.holds == outlines[rank].holds else boxes + old.one_short
            if old.fails not in still_higher:
                boxes.append(old.holds)
        return boxes


Outline, Plan, Planner = SchemeApplicants, CasePlan, CasePlanner  # The released names.
