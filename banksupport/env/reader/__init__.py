"""Turns an agent's reply into the acts that it performs."""

from functools import lru_cache

from .cues import ACTS
from .model import decide, load_weights

__all__ = ["ACTS", "read_acts"]

_LONGEST_CACHED = 1_000


def read_acts(text: str) -> frozenset[str]:
    """The acts, out of `ACTS`, that this reply performs."""
    return _read_cached(text) if len(text) <= _LONGEST_CACHED else decide(text, load_weights())


@lru_cache(maxsize=4_096)
def _read_cached(text: str) -> frozenset[str]:
    return decide(text, load_weights())
