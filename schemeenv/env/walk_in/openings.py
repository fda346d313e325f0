"""What is on the counter when a case opens. It is drawn without sight of the applicant."""

from collections.abc import Sequence

from deskbench.desk import Json
from deskbench.dice import Dice
from schemeenv.env.facts import BIT, FACTS

_SCENES = (
    "An applicant walks in and asks which scheme they can join.",
    "The next person in the queue hands over a half-filled form.",
    "A villager has come on the sarpanch's advice, with a few details written down.",
    "An applicant who heard about the schemes on the radio sits down at the counter.",
    "A neighbour has helped an applicant to start a form, and it is not finished.",
    "An applicant arrives just before closing time and gives a few details.",
)


def draw_opening(dice: Dice, needs: Sequence[int]) -> Json:
    """Two to five facts, never all the conditions of one scheme. `needs` has each scheme's facts, as bits."""
    size, pool, bits = dice.between(2, 5), list(FACTS), 0
    shown: list[str] = []
    while pool and len(shown) < size:
        fact = pool.pop(int(dice.uniform() * len(pool)))
        hidden = ~(bits | BIT[fact])
        if all(map(hidden.__and__, needs)):
            shown.append(fact)
            bits = ~hidden
    return {"shown": shown, "scene": dice.pick(_SCENES)}
