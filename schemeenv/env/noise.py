"""Facts that are shown from the start and decide nothing."""

from collections.abc import Iterable
from itertools import combinations

from deskbench.desk import Json
from deskbench.dice import Dice
from schemeenv.env.facts import NOISE

_CHOICES = [chosen for size in (1, 2, 3) for chosen in combinations(NOISE, size)]
_STATES = (
    *("Assam", "Bihar", "Chhattisgarh", "Gujarat", "Jharkhand", "Karnataka", "Kerala", "Madhya Pradesh"),
    *("Maharashtra", "Odisha", "Punjab", "Rajasthan", "Tamil Nadu", "Telangana", "Uttar Pradesh", "West Bengal"),
)
_BANKS = ("SBI", "PNB", "Bank of Baroda", "Canara Bank", "Union Bank", "Indian Bank", "UCO Bank", "Gramin Bank")
_MARITAL = ("married", "married", "married", "married", "unmarried", "widowed")


def draw_noise(dice: Dice, facts: Json) -> dict[str, str]:
    """Which ones are shown is independent of the facts; their values agree with the facts."""
    noise: dict[str, str] = {}
    for name in dice.pick(_CHOICES):
        if name == "state_of_residence":
            noise[name] = dice.pick(_STATES)
        elif name == "bank_name":
            noise[name] = dice.pick(_BANKS) if facts["has_bank_account"] else "none"
        elif name == "marital_status":
            noise[name] = _marital_status(dice, facts)
        else:
            noise[name] = str(_children(dice, facts, noise))
    return noise


def _marital_status(dice: Dice, facts: Json) -> str:
    if facts["is_pregnant"]:
        return "married"
    return dice.pick(_MARITAL) if facts["age"] > 20 else "unmarried"


def _children(dice: Dice, facts: Json, noise: dict[str, str]) -> int:
    if facts["first_child"] or noise.get("marital_status") == "unmarried":
        return 0
    fewest = int(facts["is_pregnant"])
    return dice.between(fewest, max(fewest, min(4, (facts["age"] - 18) // 3)))


def shown_profile(facts: Json, fields: Iterable[str]) -> dict[str, str]:
    """These fields and then the noise, in a fixed order, because databases do not keep the order of keys."""
    profile, noise = {}, facts["noise"]
    for field in fields:
        profile[field] = str(facts[field])
    for name in NOISE:
        if name in noise:
            profile[name] = noise[name]
    return profile
