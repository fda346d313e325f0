"""Walk-in cases for any rulebook, each constructed to be of the kind that was drawn."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

import orjson

from deskbench.desk import Case, Json
from deskbench.dice import Dice
from schemeenv.env.facts import PAPERS
from schemeenv.env.noise import draw_noise
from schemeenv.env.rulebook import Rulebook, rulebook_json
from schemeenv.env.walk_in import kinds
from schemeenv.env.walk_in.circulars import (
    Circular,
    NewLimit,
    Swap,
    amended,
    circular_json,
    possible_limits,
    possible_swaps,
)
from schemeenv.env.walk_in.conflicts import bands, harmless_conflict, material_conflict
from schemeenv.env.walk_in.openings import draw_opening
from schemeenv.env.walk_in.papers import Conflict, make_documents
from schemeenv.env.walk_in.plans import CasePlan, CasePlanner, SchemeApplicants

_CIRCULAR, _SWAP, _SECOND_LIMIT = 0.5, 0.25, 0.5
_OVERTURNED = 0.85
"""How often a circular is made to change the best scheme, where the kind of case allows it."""
_BORDERLINE, _ONE_SHORT = 0.55, 0.25
_NEAR_LIMITS_TRIED = 3
_DRAWS = 20
_PAPER_WEIGHTS = dict(zip(PAPERS, (2, 2, 1, 1), strict=True))


class Generator:
    def __init__(self, task_id: str, version: int, rulebook: Rulebook) -> None:
        """`version` is the first that had these cases. The desk gives each case the version that it plays."""
        self.task_id, self.version, self.rulebook = task_id, version, rulebook
        self._table = orjson.dumps(rulebook_json(rulebook))
        self._limits, self._swaps = possible_limits(rulebook), possible_swaps(rulebook)
        self.planner = CasePlanner(rulebook, self._limits)
        self._needs = [outline.needs for outline in self.planner.plain]
        self._outlines = lru_cache(maxsize=1024)(self._work_out_outlines)
        self._keeps_mix = lru_cache(maxsize=None)(self._check_mix)
        self.mix = self._work_out_mix()

    def _work_out_mix(self) -> dict[str, float]:
        """A quarter each, unless the rulebook rules a kind out."""
        groups = [
            dict.fromkeys(map(kinds.approval, self.rulebook), 1),
            {kinds.HARMLESS: 1},
            {kinds.REJECTION: 1},
            {kinds.escalation(paper): weight for paper, weight in _PAPER_WEIGHTS.items()},
        ]
        plain = self.planner.plain
        groups = [{kind: group[kind] for kind in group if self.planner.can_make(plain, kind)} for group in groups]
        groups = [group for group in groups if group]
        return {kind: weight / sum(group.values()) / len(groups) for group in groups for kind, weight in group.items()}

    def _work_out_outlines(self, circular: Circular) -> list[SchemeApplicants]:
        return [self.planner.outline(scheme) for scheme in amended(self.rulebook, circular)]

    def _check_mix(self, change: NewLimit | Swap) -> bool:
        """A circular that ruled out a kind of case would tell the agent something about the answer."""
        return all(self.planner.can_make(self._outlines((change,)), kind) for kind in self.mix)

    def new_case(self, seed: int) -> Case:
        dice = Dice(self.task_id, self.version, seed)
        kind, circular, opening = dice.weighted(self.mix), self._draw_circular(dice), draw_opening(dice, self._needs)
        for draw in range(_DRAWS + 1):
            outlines = self._outlines(circular)
            if found := self._construct(dice, kind, outlines, bool(circular), opening["shown"]):
                facts = self.planner.space.facts_at(dice, found[1])
                conflict = self._conflict(dice, kind, found[0], outlines, facts)
                facts["noise"] = draw_noise(dice, facts)
                facts["documents"] = make_documents(facts, conflict)
                facts |= {
                    "opening": opening,
                    "circular": circular_json(circular),
                    "rulebook": orjson.loads(self._table),
                }
                return Case(self.task_id, self.version, kind, facts)
            # Rare: two changes together rule this kind out, or the opening would settle every such case.
            if circular:
                circular = self._next_circular(dice, circular)
            else:
                opening = draw_opening(dice, self._needs) | ({"shown": []} if draw == _DRAWS - 1 else {})
        raise AssertionError(f"{kind} is in the mix, so it can be made with no circular and nothing shown")

    def _draw_circular(self, dice: Dice) -> Circular:
        if not dice.chance(_CIRCULAR):
            return ()
        if dice.chance(_SWAP) and (swap := self._draw_change(dice, self._swaps)):
            return swap
        first = self._draw_change(dice, self._limits)
        second = self._draw_change(dice, self._limits) if first and dice.chance(_SECOND_LIMIT) else ()
        same_condition = second and second[0][:2] == first[0][:2]
        return first if same_condition else first + second

    def _next_circular(self, dice: Dice, unusable: Circular) -> Circular:
        return unusable[:-1]

    def _draw_change(self, dice: Dice, changes: Sequence[NewLimit | Swap]) -> Circular:
        for _ in range(_DRAWS if changes else 0):
            if self._keeps_mix(change := dice.pick(changes)):
                return (change,)
        return ()

    def _construct(
        self, dice: Dice, kind: str, outlines: list[SchemeApplicants], has_circular: bool, shown: list[str]
    ) -> tuple[CasePlan, int] | None:
        """Tries what makes a case interesting first, and ends with the kind's bare demands."""
        planner, space = self.planner, self.planner.space
        plans = dice.shuffled(planner.plans(outlines, kind))
        unsettled = self._unsettled(dice, outlines, shown) if kind == kinds.REJECTION else [space.everyone]
        for plan, preferred in self._preferred_boxes(dice, outlines, plans, has_circular):
            box, clauses = planner.demands(outlines, kind, plan)
            box &= preferred
            if space.is_empty(box):
                continue
            for near_limit in (*self._near_limits(dice, outlines, plan.rank), space.everyone):
                for still_open in unsettled:
                    if point := space.find(dice, box & near_limit & still_open, clauses):
                        return plan, point
        return None

    def _preferred_boxes(
        self, dice: Dice, outlines: list[SchemeApplicants], plans: list[CasePlan], has_circular: bool
    ) -> Iterator[tuple[CasePlan, int]]:
        if has_circular and dice.chance(_OVERTURNED):
            for plan in plans:
                for box in dice.shuffled(self.planner.overturned(outlines, plan.rank)):
                    yield plan, box
        for plan in plans:
            yield plan, self.planner.space.everyone

    def _near_limits(self, dice: Dice, outlines: list[SchemeApplicants], rank: int) -> list[int]:
        draw = dice.uniform()
        if draw < _BORDERLINE:
            boxes = [box for outline in outlines[:rank] for box in outline.just_out]
            boxes += outlines[rank].just_in * 2 if rank < len(outlines) else []
        elif draw < _BORDERLINE + _ONE_SHORT:
            boxes = [box for outline in outlines[:rank] for box in outline.one_short]
        else:
            return []
        return dice.sample(boxes, min(len(boxes), _NEAR_LIMITS_TRIED))

    def _unsettled(self, dice: Dice, outlines: list[SchemeApplicants], shown: list[str]) -> list[int]:
        """For each scheme, the applicants whose opening facts do not fail it."""
        space = self.planner.space
        hidden = space.everyone ^ sum(map(space.segments.__getitem__, shown))
        return dice.shuffled(dict.fromkeys([outline.holds | hidden for outline in outlines]))

    def _conflict(
        self, dice: Dice, kind: str, plan: CasePlan, outlines: list[SchemeApplicants], facts: Json
    ) -> Conflict | None:
        if plan.slip is None:
            return None
        if kind != kinds.HARMLESS:
            return material_conflict(dice, plan.slip, facts)
        rulebook = tuple([outline.scheme for outline in outlines])
        return harmless_conflict(dice, plan.slip, facts, bands(self.planner.space, rulebook, plan.slip.fact))
