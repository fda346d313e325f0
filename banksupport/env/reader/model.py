"""Weighs the features of each candidate. The weights are whole numbers, so every platform gets the same sums."""

import json
from functools import cache
from itertools import repeat
from pathlib import Path

from .candidates import SETTLED, find_candidates

WEIGHTS_FILE = Path(__file__).with_name("weights.json")
Weights = dict[str, dict[str, dict[str, int]]]
"""By act, then group, then feature."""

_ZEROS = repeat(0)


@cache
def load_weights() -> Weights:
    weights: Weights = json.loads(WEIGHTS_FILE.read_text(encoding="utf-8"))
    return weights


def decide(text: str, weights: Weights) -> frozenset[str]:
    """An act is performed if any one of its candidates weighs more than nothing."""
    found: set[str] = set()
    for act, features in find_candidates(text, found):
        tables = weights[act]
        total = 0
        for group, items in features.items():
            if group in tables:
                total += sum(map(tables[group].get, items, _ZEROS))
        if total > 0 or features is SETTLED:
            found.add(act)
    return frozenset(found)
