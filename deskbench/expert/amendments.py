"""Drawing a case's amendments, and finding the records that depend on each."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from datetime import date, timedelta
from typing import Any

from deskbench.desk import Json
from deskbench.dice import Dice
from deskbench.expert.handbook import Amendment, page_fact
from deskbench.expert.records import Record, Required

_COUNTS = {1: (0, 0), 2: (0, 0), 3: (1, 3), 4: (3, 5), 5: (5, 7)}
_MOST_OF_A_RULE = 2


def draw_amendments(
    dice: Dice,
    level: int,
    today: str,
    rules: Json,
    figures: Mapping[str, Sequence[Any]],
    pick_rule: Callable[[], tuple[str, str]],
) -> list[Amendment]:
    """`pick_rule` draws a rule and its page. From level 4, one amendment may supersede another, or be withdrawn."""
    drawn: list[Amendment] = []
    ages = dice.sample(range(-12, 56), dice.between(*_COUNTS[level]))
    for number, age in enumerate(sorted(ages, reverse=True), 1):
        rule, page = _rule_to_amend(dice, level, drawn, pick_rule)
        earlier = [each.value for each in drawn if each.rule == rule]
        value = dice.pick([each for each in figures[rule] if each not in (rules[rule], *earlier[-1:])])
        withdrawn = level >= 4 and dice.chance(0.15)
        effective = date.fromisoformat(today) - timedelta(age)
        drawn.append(Amendment(f"amendment-{number}", page, rule, value, effective.isoformat(), withdrawn))
    return drawn


def resting_on_amendments(required: Iterable[Required], without: Mapping[str, Collection[Record]]) -> list[Required]:
    """Adds to each record's facts the amendments that change it. `without` has the records if one is overlooked."""
    return [
        each._replace(facts=each.facts | {page_fact(id) for id in without if each.record not in without[id]})
        for each in required
    ]


def _rule_to_amend(
    dice: Dice, level: int, drawn: Sequence[Amendment], pick_rule: Callable[[], tuple[str, str]]
) -> tuple[str, str]:
    while True:
        if level >= 4 and drawn and dice.chance(0.25):
            _, page, rule, *_ = dice.pick(drawn)
        else:
            rule, page = pick_rule()
        if sum(each.rule == rule for each in drawn) < _MOST_OF_A_RULE:
            return rule, page
