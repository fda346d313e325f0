"""What an agent can read in an observation's text: the rulebook, a circular and what a paper shows."""

import re
from collections.abc import Mapping
from functools import lru_cache

from schemeenv.env.facts import FLAGS, NUMBERS, Value
from schemeenv.env.rulebook import Condition, Limits, OneOf, Rulebook, Scheme

CIRCULAR_HEADING = "\nOffice circular"
_SCHEME = re.compile(r"^\d+\. (\S+): (.+?)\.(?: Papers: (.+)\.)?$", re.MULTILINE)
_LIMIT = re.compile(r"the (lower|upper) limit on (\w+) for (\S+) is now (\d+)")
_SWAP = re.compile(r"(\S+) and (\S+) swap places")
_SHOWN = re.compile(r"(\w+) = (\w+)")


@lru_cache(maxsize=256)
def read_rulebook(instructions: str) -> Rulebook:
    """The rulebook in force: the table, as any circular amends it."""
    table, _, circular = instructions.partition(CIRCULAR_HEADING)
    schemes = {scheme.name: scheme for scheme in _read_table(table)}
    for end, fact, name, limit in _LIMIT.findall(circular):
        conditions = tuple(_moved(rule, end, int(limit)) if rule.fact == fact else rule for rule in schemes[name][1])
        schemes[name] = schemes[name]._replace(conditions=conditions)
    for first, second in _SWAP.findall(circular):
        schemes[first], schemes[second] = schemes[second], schemes[first]
    return tuple(schemes.values())


@lru_cache(maxsize=32)
def _read_table(text: str) -> Rulebook:
    return tuple(
        Scheme(name, tuple(map(_read_condition, conditions.split(", "))), tuple(papers.split(", ")) if papers else ())
        for name, conditions, papers in _SCHEME.findall(text)
    )


def _read_condition(text: str) -> Condition:
    match text.split():
        case [fact, "<=", most]:
            return Limits(fact, None, int(most))
        case [fact, ">=", least]:
            return Limits(fact, int(least), None)
        case [fact, least, "to", most]:
            return Limits(fact, int(least), int(most))
    fact, _, values = text.partition("=")
    return OneOf(fact, tuple(_typed(fact, value) for value in values.split(" or ")))


def _moved(rule: Condition, end: str, limit: int) -> Condition:
    assert isinstance(rule, Limits)
    return rule._replace(min=limit) if end == "lower" else rule._replace(max=limit)


def read_facts(shown: Mapping[str, str]) -> dict[str, Value]:
    return {fact: _typed(fact, text) for fact, text in shown.items()}


def read_paper(notification: str) -> dict[str, Value]:
    return read_facts(dict(_SHOWN.findall(notification)))


@lru_cache(maxsize=1024)
def _typed(fact: str, text: str) -> Value:
    return int(text) if fact in NUMBERS else text == "True" if fact in FLAGS else text
