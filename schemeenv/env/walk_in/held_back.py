"""The cases that `walk_in` keeps for its `test` split: their circulars, scenes and names are in no other case."""

from collections.abc import Sequence
from functools import cache

from deskbench.desk import Case
from deskbench.dice import Dice
from schemeenv.env.schemes import WALK_IN
from schemeenv.env.walk_in.circulars import Circular, NewLimit, Swap
from schemeenv.env.walk_in.generator import Generator
from schemeenv.env.walk_in.tasks import TASK_ID, VERSION

_SCENES = (
    "An applicant has walked from the next hamlet and hopes to finish today.",
    "After the weekly market, somebody stops by to ask about government help.",
    "A schoolteacher has sent an applicant over with a note of their particulars.",
    "The power is back, and the applicant who was waiting on the bench comes forward.",
    "Someone who missed last month's enrolment camp wants to know what is still open.",
    "A self-help group has told one of its members to try this counter.",
)
_NAMES = {
    "state_of_residence": ("Andhra Pradesh", "Goa", "Haryana", "Himachal Pradesh", "Manipur", "Tripura", "Uttarakhand"),
    "bank_name": ("Bank of India", "Bank of Maharashtra", "Central Bank", "IDBI Bank", "India Post Payments Bank"),
}
_THREE_LIMITS = 0.5


class HeldBackGenerator(Generator):
    def new_case(self, seed: int) -> Case:
        case, dice = super().new_case(seed), Dice(self.task_id, "held back", seed)
        case.facts["opening"]["scene"] = dice.pick(_SCENES)
        noise = case.facts["noise"]
        noise |= {name: dice.pick(names) for name, names in _NAMES.items() if noise.get(name, "none") != "none"}
        return case

    def _draw_circular(self, dice: Dice) -> Circular:
        """Three new limits, or a new limit and a swap. An ordinary circular has up to two limits, or a swap alone."""
        pools: list[Sequence[NewLimit | Swap]] = [self._limits]
        pools += [self._limits] * 2 if dice.chance(_THREE_LIMITS) else [self._swaps]
        while True:
            circular = tuple(change for pool in pools for change in self._draw_change(dice, pool))
            subjects = {change[:2] if isinstance(change, NewLimit) else change for change in circular}
            if len(subjects) == len(pools):
                return circular

    def _next_circular(self, dice: Dice, unusable: Circular) -> Circular:
        return self._draw_circular(dice)


@cache
def held_back_generator() -> HeldBackGenerator:
    return HeldBackGenerator(TASK_ID, VERSION, WALK_IN)
