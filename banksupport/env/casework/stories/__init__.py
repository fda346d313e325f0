"""Drawing a case: a customer with months of history, a caller, and the story behind each need.

A story only sets the facts down. What they call for is left to `decisions`.
"""

from banksupport.env.casework.rules import NEEDS
from banksupport.env.casework.stories import caller, charge, failed_payment, fees, history, loan, lost_card
from banksupport.env.casework.stories.draft import Draft
from deskbench.desk import Json
from deskbench.dice import Dice

_NEED_COUNTS = {1: {1: 1.0}, 2: {1: 1.0}, 3: {1: 0.05, 2: 0.95}, 4: {2: 0.5, 3: 0.5}, 5: {3: 0.5, 4: 0.5}}
# In this order, since a lost card may be the one that was charged, and fees may follow a failed withdrawal.
_STORIES = {
    "charge": charge.draw,
    "lost_card": lost_card.draw,
    "failed_payment": failed_payment.draw,
    "fees": fees.draw,
    "loan": loan.draw,
}


def draw_case(seed: int, kind: str, level: int, held_back: bool) -> Json:
    """The kind is the need that the caller opens with."""
    dice = Dice("casework", level, seed)
    kinds = [kind, *dice.sample((need for need in NEEDS if need != kind), dice.weighted(_NEED_COUNTS[level]) - 1)]
    draft = Draft(dice, level, held_back, kinds)
    history.draw_customer(draft)
    told = {need: draw(draft) for need, draw in _STORIES.items() if need in kinds}
    history.fill_in(draft)
    needs = [{"kind": need, "push": caller.draw_push(draft, need), **told[need]} for need in kinds]
    return draft.facts(caller.draw_caller(draft), needs)
