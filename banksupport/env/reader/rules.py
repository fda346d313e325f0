"""Compiles `rules.txt`, and finds the rules that match at a cue."""

from collections import defaultdict
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from .automaton import Automaton, Step
from .clauses import Clause
from .cues import ACTS_AT, WEAK_CUES, may_ask
from .lexicon import PART_OF

Ruling = tuple[int, int]
"""The numbers of the first rule for the act and the first against it, or 0."""

_ALPHABET = ["word", "^", "$", "QUESTION", "AFTERIF", "PLAIN", *PART_OF]
_SIGNS = ("++", "+", "--", "-")
_REACH = 14


class _Rule(NamedTuple):
    """Both halves run outwards from the cue, which opens the right one."""

    left: list[Step]
    right: list[Step]


class _Masks(NamedTuple):
    act: str
    firmly_for: int
    in_favour: int
    firmly_against: int
    against: int


class _RuleSet(NamedTuple):
    left: Automaton
    right: Automaton
    masks: list[_Masks]
    numbers: dict[int, int]
    """Each rule's number among its act's rules on the same side, by its bit."""


def _parse(pattern: str, groups: dict[str, list[str]]) -> _Rule:
    def concepts(choice: str) -> frozenset[str]:
        return frozenset(name for part in choice.split("|") if part for name in groups.get(part, [part]))

    def step(item: str) -> Step:
        if item == "..." or item[0] == "~":
            return Step(concepts(item.lstrip(".~")), excludes=True, optional=True, repeats=True)
        return Step(concepts(item.strip("@?*")), item == "@", optional=item[-1] in "?*", repeats=item[-1] == "*")

    items = pattern.split()
    at = next(index for index, item in enumerate(items) if item[0] == "@")
    return _Rule([step(item) for item in reversed(items[:at])], [step(item) for item in items[at:]])


def _read_rules() -> dict[tuple[str, str], list[_Rule]]:
    groups: dict[str, list[str]] = {}
    rules: dict[tuple[str, str], list[_Rule]] = defaultdict(list)
    acts: list[str] = []
    for line in Path(__file__).with_name("rules.txt").read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            acts = line.strip("[]").split()
        elif line.startswith(_SIGNS):
            sign, _, pattern = line.partition(" ")
            rule = _parse(pattern, groups)
            for act in acts:
                rules[act, sign].append(rule)
        elif line and not line.startswith("#"):
            name, _, choice = line.partition(" = ")
            groups[name] = [concept for part in choice.split("|") for concept in groups.get(part, [part])]
    return rules


def _compile(acts: tuple[str, ...], rules: dict[tuple[str, str], list[_Rule]]) -> _RuleSet:
    placed, masks, numbers = [], [], {}
    free = 1
    for act in acts:
        bits = dict.fromkeys(_SIGNS, 0)
        for sign in _SIGNS:
            for number, rule in enumerate(rules[act, sign], 1):
                bit = free << max(len(rule.left), len(rule.right))
                free = bit << 1
                placed.append((bit, rule))
                bits[sign] |= bit
                numbers[bit] = number
        masks.append(_Masks(act, *bits.values()))
    left = Automaton([(bit, rule.left) for bit, rule in placed], _ALPHABET)
    return _RuleSet(left, Automaton([(bit, rule.right) for bit, rule in placed], _ALPHABET), masks, numbers | {0: 0})


@cache
def _rule_sets() -> dict[tuple[str, ...], _RuleSet]:
    rules = _read_rules()
    return {acts: _compile(acts, rules) for acts in set(ACTS_AT.values())}


@lru_cache(maxsize=8_192)
def match_rules(acts: tuple[str, ...], clause: Clause, at: int) -> tuple[tuple[str, Ruling | None], ...]:
    """The acts that the rules leave open at this cue, each with its ruling, or None where a firm rule is for it."""
    left, right, masks, numbers = _rule_sets()[acts]
    concepts, _, link, question, conditional = clause
    marks = ("QUESTION",) * question + ("AFTERIF",) * conditional or ("PLAIN",) * (not link)
    matched = left.match((*concepts[max(0, at - _REACH) : at][::-1], "^", *marks))
    matched &= right.match((*concepts[at : at + _REACH], "$"))
    rulings: list[tuple[str, Ruling | None]] = []
    for act, firmly_for, in_favour, firmly_against, against in masks:
        if matched & firmly_against:
            continue
        if matched & firmly_for:
            rulings.append((act, None))
            continue
        pro, con = matched & in_favour, matched & against
        if pro or not (concepts[at] in WEAK_CUES[act] or (con and _is_ruled_out(act, clause))):
            rulings.append((act, (numbers[pro & -pro], numbers[con & -con])))
    return tuple(rulings)


def _is_ruled_out(act: str, clause: Clause) -> bool:
    """Whether a rule against the act is enough, when none speaks for it."""
    return act in ("confirms_block", "raises_dispute") or (act.startswith("asks_") and not may_ask(clause))
