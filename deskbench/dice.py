"""Seeded draws that are the same in every process and on every Python."""

from collections.abc import Iterable, Mapping, Sequence
from hashlib import blake2b
from random import Random
from typing import TypeVar

T = TypeVar("T")


class Dice:
    """Built on `Random.random` alone, the one method whose sequence Python promises to keep."""

    __slots__ = ("uniform",)

    def __init__(self, *key: object) -> None:
        digest = blake2b("/".join(map(str, key)).encode(), digest_size=16).digest()
        self.uniform = Random(int.from_bytes(digest, "big")).random

    def chance(self, probability: float) -> bool:
        return self.uniform() < probability

    def between(self, low: int, high: int) -> int:
        """Both ends included."""
        return low + int(self.uniform() * (high - low + 1))

    def pick(self, options: Sequence[T]) -> T:
        return options[int(self.uniform() * len(options))]

    def weighted(self, weights: Mapping[T, float]) -> T:
        remaining = self.uniform() * sum(weights.values())
        for option, weight in weights.items():
            remaining -= weight
            if remaining < 0:
                return option
        return next(option for option in reversed(list(weights)) if weights[option] > 0)

    def sample(self, options: Iterable[T], count: int) -> list[T]:
        pool = list(options)
        return [pool.pop(int(self.uniform() * len(pool))) for _ in range(count)]

    def shuffled(self, options: Iterable[T]) -> list[T]:
        return sorted(options, key=lambda _: self.uniform())
