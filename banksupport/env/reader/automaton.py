"""Matches many patterns over concepts in one pass, with a bit of one whole number for each step of each pattern."""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import NamedTuple


class Step(NamedTuple):
    concepts: frozenset[str]
    excludes: bool = False
    """Whether the step takes anything but its concepts."""
    optional: bool = False
    repeats: bool = False


class Automaton:
    """Each pattern is given with the bit that reports it, and needs one free bit below that for each step."""

    def __init__(self, patterns: Iterable[tuple[int, Sequence[Step]]], alphabet: Iterable[str]) -> None:
        start = skips = stays = by_default = ends = 0
        differences = dict.fromkeys(alphabet, 0)
        for end, steps in patterns:
            ends |= end
            bit = end >> len(steps)
            start |= bit
            for step in steps:
                skips |= bit * step.optional
                bit <<= 1
                stays |= bit * step.repeats
                by_default |= bit * step.excludes
                for concept in step.concepts:
                    differences[concept] |= bit

        @cache
        def moves(takes: int) -> tuple[int, int]:
            return takes, takes & stays | ends

        self._moves = {concept: moves(by_default ^ difference) for concept, difference in differences.items()}
        self._unlisted = self._moves["word"]
        self._skips, self._ends = skips, ends
        self._start = start | (((start & skips) + skips) ^ skips)

    def match(self, concepts: Iterable[str]) -> int:
        """The bits of the patterns that match the start of these concepts."""
        state, skips, find, unlisted = self._start, self._skips, self._moves.get, self._unlisted
        for concept in concepts:
            enters, stays = find(concept, unlisted)
            state = ((state << 1) & enters) | (state & stays)
            # The carry of this sum runs through each row of optional steps.
            state |= ((state & skips) + skips) ^ skips
        return state & self._ends
