"""Weighs the features of each candidate. The weights are whole numbers, so every platform gets the same sums."""

import json
from functools import cache, lru_cache
from itertools import repeat
from pathlib import Path
from sys import intern
from typing import Any

from .candidates import find_candidates
from .features import Candidate, describe

WEIGHTS_FILE = Path(__file__).with_name("weights.json")
Weights = dict[str, dict[str, dict[str, int]]]
"""By act, then group, then feature."""

_ZEROS = repeat(0)


class Model:
    def __init__(self, weights: Weights) -> None:
        self._weights = weights
        self.weigh = lru_cache(maxsize=8_192)(self._weigh)

    def _weigh(self, act: str, candidate: Candidate) -> int:
        tables = self._weights[act]
        total = 0
        for group, items in describe(candidate).items():
            if group in tables:
                total += sum(map(tables[group].get, items, _ZEROS))
        return total

    def read(self, text: str) -> frozenset[str]:
        """An act is performed if any one of its candidates weighs more than nothing."""
        found: set[str] = set()
        for act, candidate in find_candidates(text, found):
            if candidate is None or self.weigh(act, candidate) > 0:
                found.add(act)
        return frozenset(found)


def _interned(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    return {intern(key): value for key, value in pairs}


@cache
def load_model() -> Model:
    # Equal numbers and names share one object, as reading is bound more by memory than by arithmetic.
    text = WEIGHTS_FILE.read_text(encoding="utf-8")
    return Model(json.loads(text, parse_int=cache(int), object_pairs_hook=_interned))
