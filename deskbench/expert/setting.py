"""A case's level and language, and what it may draw from the part that is held back for `test`."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, TypeVar

from deskbench.cases import is_held_back
from deskbench.desk import Json
from deskbench.dice import Dice

T = TypeVar("T")

LEVELS = (1, 2, 3, 4, 5)
SUITE_LEVELS = (3, 4, 5)
LANGUAGE_SHARES = {"en": 0.5, "hinglish": 0.25, "hi": 0.25}
LANGUAGES = tuple(LANGUAGE_SHARES)
OPTIONS: Mapping[str, Sequence[Any]] = {"level": LEVELS, "language": LANGUAGES}
"""An expert task's `Task.options`."""


class Setting(NamedTuple):
    level: int
    language: str
    held_back: bool
    wording: int
    """Seeds the choice of words, so that a stored case is spoken the same without its seed."""

    @classmethod
    def choose(cls, task_id: str, seed: int, level: int | None = None, language: str | None = None) -> "Setting":
        """What is not asked for comes from the seed, and asking for one leaves the others as they were."""
        dice = Dice(task_id, "setting", seed)
        drawn_level, drawn_language = dice.pick(SUITE_LEVELS), dice.weighted(LANGUAGE_SHARES)
        return cls(level or drawn_level, language or drawn_language, is_held_back(seed), dice.between(0, 2**31))


def share_of(options: Sequence[T], held_back: bool) -> Sequence[T]:
    """The last quarter of a list of names for a held-back case, and the rest for any other."""
    edge = len(options) - max(1, len(options) // 4)
    return options[edge:] if held_back else options[:edge]


def draw_combination(dice: Dice, choices: Mapping[str, Sequence[Any]], held_back: bool) -> Json:
    """One choice for each rule. A third of the combinations are drawn for held-back cases, and for no others.

    The places of the choices decide, by their sum. So with three rules or more, every choice occurs on both sides.
    """
    if all(len(options) == 1 for options in choices.values()):
        return {name: options[0] for name, options in choices.items()}
    while True:
        places = {name: dice.between(0, len(options) - 1) for name, options in choices.items()}
        if (sum(places.values()) % 3 == 0) == held_back:
            return {name: choices[name][place] for name, place in places.items()}
