"""The rules of one case's handbook. A scheme's own are named `scheme.rule`, and None means that one does not apply."""

from collections.abc import Sequence
from typing import Any

from deskbench.desk import Json
from deskbench.dice import Dice
from deskbench.expert import amendments
from deskbench.expert.handbook import Amendment
from deskbench.expert.setting import draw_combination, share_of
from schemeenv.env.household.days import plus
from schemeenv.env.household.names import DISTRICTS

HOUSEHOLD = "household"
"""The id that stands for the whole family, where a tool takes a person."""
OLD_AGE, WIDOW, DISABILITY = "old_age_pension", "widow_pension", "disability_allowance"
SCHOLARSHIP, MATERNITY, HOUSING, RATIONS = "scholarship", "maternity_benefit", "housing_grant", "rations"
SCHEMES = (OLD_AGE, WIDOW, DISABILITY, SCHOLARSHIP, MATERNITY, HOUSING, RATIONS)
FOR_THE_HOUSEHOLD = (HOUSING, RATIONS)
AGE_PAPERS = ("birth_certificate", "aadhaar", "voter_card")

_INCOME_LIMITS = (96_000, 120_000, 150_000, 180_000)
_SCHEME_COUNTS = {1: 3, 2: 4, 3: 6, 4: 7, 5: 7}

# Every level has these, and they are what amendments change.
_FIGURES: dict[str, dict[str, Sequence[Any]]] = {
    OLD_AGE: {"age": (60, 62, 65), "income": _INCOME_LIMITS, "amount": (500, 600, 750, 1000)},
    WIDOW: {"age": (40, 45, 50), "income": _INCOME_LIMITS, "amount": (500, 700, 800, 1100)},
    DISABILITY: {"percent": (40, 50, 60), "income": _INCOME_LIMITS, "amount": (600, 750, 900, 1200)},
    SCHOLARSHIP: {"first_class": (1, 3, 6), "income": _INCOME_LIMITS, "amount": (1800, 2400, 3000, 3600)},
    MATERNITY: {"age": (19, 20, 21), "children": (1, 2), "amount": (5000, 6000, 7500, 8000)},
    HOUSING: {"acres": (1, 2, 3), "income": _INCOME_LIMITS, "amount": (100_000, 120_000, 130_000)},
    RATIONS: {"acres": (2, 3, 5), "income": _INCOME_LIMITS, "amount": (100, 125, 150, 200)},
}
# From level 2. At level 1 each is its first choice.
_LOGIC: dict[str, dict[str, Sequence[Any]]] = {
    OLD_AGE: {"higher_age": (None, 70, 75, 80), "extra": (200, 300, 500), "most": (None, 1)},
    DISABILITY: {"severe": (None, 70, 80), "extra": (300, 400, 600), "severe_any_income": (False, True)},
    SCHOLARSHIP: {"girls": ("alike", "only", "extra"), "senior_class": (None, 9, 11), "most": (None, 1, 2)},
    HOUSING: {"houses": ("mud", "no_slab"), "hill_extra": (None, 10_000, 20_000), "districts_open": (4, 3, 3)},
    "household": {"siblings": (True, False), "months_away": (12, 6, 3), "exclusive": (2, 3)},
    "papers": {"age_on": ("today", "1 April"), "years_apart": (2, 3, 5), "first_paper": (0, 1, 2)},
    "income": {"proof": ("certificate", "word", "checked"), "days": (180, 365, 730), "gap": (25, 50)},
}
_AMENDABLE = {f"{scheme}.{name}": values for scheme in SCHEMES for name, values in _FIGURES[scheme].items()}


def draw_rules(dice: Dice, level: int, held_back: bool, today: str, kind: str) -> Json:
    """The handbook always has the scheme that `kind` names. `simple` is level 1."""
    offered = {kind, *dice.sample((each for each in SCHEMES if each != kind), _SCHEME_COUNTS[level] - 1)}
    rules: Json = {"simple": level == 1, "schemes": [each for each in SCHEMES if each in offered]}
    for scheme, figures in _FIGURES.items():
        rules |= _named(scheme, draw_combination(dice, figures, held_back))
    for page, logic in _LOGIC.items():
        first = {name: choices[0] for name, choices in logic.items()}
        rules |= _named(page, first if level == 1 else draw_combination(dice, logic, held_back))
    districts = dice.sample(share_of(DISTRICTS, held_back), 4)
    rules["districts"] = {name: {"bighas": dice.between(2, 5), "hill": dice.chance(0.4)} for name in sorted(districts)}
    rules[f"{HOUSING}.closed_in"] = districts[rules.pop(f"{HOUSING}.districts_open") :]
    rules[f"{HOUSING}.last_day"] = plus(today, dice.between(-15, 90)) if level > 1 and dice.chance(0.6) else None
    first_paper = AGE_PAPERS[rules.pop("papers.first_paper")]
    rules["papers.ranks"] = [first_paper, *dice.shuffled(each for each in AGE_PAPERS if each != first_paper)]
    exclusive = [each for each in SCHEMES[: rules.pop("household.exclusive")] if each in offered]
    rules["choices.exclusive"] = exclusive if len(exclusive) > 1 else []
    most = {scheme: rules.pop(f"{scheme}.most") for scheme in (OLD_AGE, SCHOLARSHIP)}
    rules["choices.most"] = {scheme: limit for scheme, limit in most.items() if limit and scheme in offered}
    return rules


def draw_amendments(dice: Dice, level: int, rules: Json, kind: str, today: str) -> list[Amendment]:
    def pick_rule() -> tuple[str, str]:
        scheme = kind if dice.chance(0.3) else dice.pick(rules["schemes"])
        return f"{scheme}.{dice.pick([name for name in _FIGURES[scheme] if name != 'children'])}", scheme

    return amendments.draw_amendments(dice, level, today, rules, _AMENDABLE, pick_rule)


def _named(page: str, rules: Json) -> Json:
    return {f"{page}.{name}": value for name, value in rules.items()}
