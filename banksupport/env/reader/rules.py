"""Compiles `rules.txt` to regular expressions over strings in which each concept is one character."""

import re
from collections import defaultdict
from functools import cache
from itertools import repeat
from pathlib import Path
from typing import NamedTuple

from .clauses import Clause
from .lexicon import PART_OF

_NAMES = ["word", "@", "^", "$", "QUESTION", "AFTERIF", "PLAIN", *PART_OF]
_SYMBOLS = {name: chr(0x21 + index) for index, name in enumerate(_NAMES)}
_GAP = "{0,9}?"
_REACH = 18


def _compile(pattern: str, groups: dict[str, list[str]]) -> tuple[str, str]:
    """The pattern's two halves. The left is written backwards, so that both are matched outwards from the cue."""

    def symbols(choice: str) -> str:
        return re.escape("".join(_SYMBOLS[name] for part in choice.split("|") for name in groups.get(part, [part])))

    def expression(item: str) -> str:
        if item == "...":
            return "." + _GAP
        if item[0] == "~":
            return f"[^{symbols(item[1:])}]{_GAP}"
        return f"[{symbols(item.rstrip('?*'))}]" + {"?": "?", "*": "{0,3}"}.get(item[-1], "")

    items = pattern.split()
    at = next(index for index, item in enumerate(items) if item[0] == "@")
    cue = expression(items[at][1:]) if items[at] != "@" else "."
    return "".join(map(expression, reversed(items[:at]))), cue + "".join(map(expression, items[at + 1 :]))


class _Side(NamedTuple):
    """An act's rules for, or its rules against, as one pattern with a group for each rule."""

    pattern: re.Pattern[str]
    firm: int
    """How many of the first groups are rules that settle the matter."""


def _join(firm: list[str], soft: list[str]) -> _Side:
    return _Side(re.compile("|".join(firm + soft)), len(firm))


@cache
def load_rules() -> dict[str, tuple[_Side, _Side]]:
    groups: dict[str, list[str]] = {}
    found: defaultdict[str, defaultdict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    acts: list[str] = []
    for line in Path(__file__).with_name("rules.txt").read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            acts = line.strip("[]").split()
        elif line.startswith(("+", "-")):
            sign, _, pattern = line.partition(" ")
            left, right = _compile(pattern, groups)
            for act in acts:
                found[act][sign].append(f"(?={left})([^\n]*\n{right})")
        elif line and not line.startswith("#"):
            name, _, choice = line.partition(" = ")
            groups[name] = [concept for part in choice.split("|") for concept in groups.get(part, [part])]
    return {act: (_join(own["++"], own["+"]), _join(own["--"], own["-"])) for act, own in found.items()}


def window_at(clause: Clause, at: int) -> str:
    """The clause as the rules see it: what stands before the cue, backwards; a new line; the cue and the rest."""
    start, end = max(0, at - _REACH), at + _REACH
    line = "".join(map(_SYMBOLS.get, clause.concepts[start:end], repeat(_SYMBOLS["word"])))
    head = _SYMBOLS["^"] + _SYMBOLS["QUESTION"] * clause.question + _SYMBOLS["AFTERIF"] * clause.conditional
    if len(head) == 1 and not clause.link:
        head += _SYMBOLS["PLAIN"]
    return f"{line[: at - start][::-1]}{head}\n{line[at - start :]}{_SYMBOLS['$']}"


def match_rules(act: str, window: str) -> bool | tuple[int, int]:
    """True or False if a firm rule settles it; else the numbers of the first rule for and the first against, or 0."""
    rules_for, rules_against = load_rules()[act]
    found = rules_against.pattern.match(window)
    con = (found and found.lastindex) or 0
    if 0 < con <= rules_against.firm:
        return False
    found = rules_for.pattern.match(window)
    pro = (found and found.lastindex) or 0
    return 0 < pro <= rules_for.firm or (pro, con)
