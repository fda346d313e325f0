"""Office circulars: changes to a rulebook that hold for one case."""

from itertools import combinations
from typing import Any, NamedTuple

from schemeenv.env.facts import NUMBERS
from schemeenv.env.rulebook import Limits, Rulebook

_AGE_SHIFTS = (-3, -2, -1, 1, 2, 3, 5)
_MONEY_SHIFTS = (-3, -2, -1, 1, 2, 3)
_WORKING_AGE = 15
_FARTHEST_SWAP = 3


class NewLimit(NamedTuple):
    scheme: str
    fact: str
    end: str
    """`min` or `max`."""
    limit: int

    def __str__(self) -> str:
        side = "lower" if self.end == "min" else "upper"
        return f"the {side} limit on {self.fact} for {self.scheme} is now {self.limit}"

    def move(self, rule: Limits) -> Limits:
        return rule._replace(min=self.limit) if self.end == "min" else rule._replace(max=self.limit)


class Swap(NamedTuple):
    first: str
    second: str

    def __str__(self) -> str:
        return f"{self.first} and {self.second} swap places in the order"


Circular = tuple[NewLimit | Swap, ...]


def amended(rulebook: Rulebook, circular: Circular) -> Rulebook:
    schemes = {scheme.name: scheme for scheme in rulebook}
    for change in circular:
        if isinstance(change, Swap):
            schemes[change.first], schemes[change.second] = schemes[change.second], schemes[change.first]
        else:
            scheme = schemes[change.scheme]
            conditions = tuple(
                change.move(rule) if isinstance(rule, Limits) and rule.fact == change.fact else rule
                for rule in scheme.conditions
            )
            schemes[change.scheme] = scheme._replace(conditions=conditions)
    return tuple(schemes.values())


def circular_text(circular: Circular) -> str:
    return f"Office circular, which overrides the table: {'; '.join(map(str, circular))}."


def circular_json(circular: Circular) -> list[dict[str, Any]]:
    return [change._asdict() for change in circular]


def circular_from_json(changes: list[dict[str, Any]]) -> Circular:
    return tuple([NewLimit(**change) if "limit" in change else Swap(**change) for change in changes])


def possible_swaps(rulebook: Rulebook) -> list[Swap]:
    return [
        Swap(rulebook[high].name, rulebook[low].name)
        for high, low in combinations(range(len(rulebook)), 2)
        if low - high <= _FARTHEST_SWAP
    ]


def possible_limits(rulebook: Rulebook) -> list[NewLimit]:
    return [
        NewLimit(scheme.name, rule.fact, end, moved)
        for scheme in rulebook
        for rule in scheme.conditions
        if isinstance(rule, Limits)
        for end, limit in rule.as_json().items()
        for moved in _nearby(rule.fact, limit)
        if (moved <= (rule.max or moved) if end == "min" else moved >= (rule.min or 0))
    ]


def _nearby(fact: str, limit: int) -> list[int]:
    if fact == "age":
        least, moved = min(limit, _WORKING_AGE), [limit + shift for shift in _AGE_SHIFTS]
    else:
        unit = 10 ** (len(str(limit // 2)) - 1)
        least, moved = 1, [limit + shift * unit for shift in _MONEY_SHIFTS]
    return [value for value in moved if least <= value < NUMBERS[fact][1]]
