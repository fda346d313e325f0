"""Turns an agent's reply into the acts that it performs."""

from functools import lru_cache

from .cues import ACTS
from .model import load_model

__all__ = ["ACTS", "read_acts"]

_LONGEST_CACHED = 1_000


def read_acts(text: str) -> frozenset[str]:
    """The acts, out of `ACTS`, that this reply performs."""
    return _read_cached(text) if len(text) <= _LONGEST_CACHED else load_model().read(text)


@lru_cache(maxsize=4_096)
def _read_cached(text: str) -> frozenset[str]:
    return load_model().read(text)
