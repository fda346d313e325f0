"""Naming cases: by seed, by split and index, or as a sample that keeps a task's mix."""

from collections.abc import Iterator, Mapping
from hashlib import blake2b
from itertools import count
from typing import Any

from deskbench.desk import Case, Desk
from deskbench.dice import Dice
from deskbench.errors import InvalidRequest, quoted

MAX_SEED = 2**63 - 1

# Each split is its own run of seeds, far from the other and from the small seeds that people type.
SPLIT_SIZES = {"train": 1_000_000, "dev": 10_000}
_SPLIT_STARTS = {"train": 2**61, "dev": 2**62}


def split_seed(split: str, index: int) -> int:
    if split not in SPLIT_SIZES:
        raise InvalidRequest(f"Unknown split {quoted(split)}. Valid: {', '.join(SPLIT_SIZES)}.", "split")
    if not 0 <= index < SPLIT_SIZES[split]:
        raise InvalidRequest(f"The {split} split has indexes 0 to {SPLIT_SIZES[split] - 1}.", "index")
    return _SPLIT_STARTS[split] + index


def draw_cases(
    desk: Desk[Any], task_id: str, size: int, key: str, split: str | None = None
) -> Iterator[tuple[int, Case]]:
    """`size` seeds with their cases, fixed by `key`. Each kind gets its share, to within one case.

    Rare kinds tend to come last, so shuffle the result where its order could be seen.
    """
    wanted = _apportion(desk.tasks[task_id].mix, size, Dice("mix", task_id, key))
    seeds = _hashed_seeds(task_id, key) if split is None else _split_seeds(split, Dice(split, task_id, key))
    while size:
        seed = next(seeds, None)
        if seed is None:
            raise InvalidRequest(f"The {split} split is too small for that many cases in the task's mix.", "split")
        case = desk.new_case(task_id, seed)
        if wanted[case.kind]:
            wanted[case.kind] -= 1
            size -= 1
            yield seed, case


def _apportion(mix: Mapping[str, float], size: int, dice: Dice) -> dict[str, int]:
    """Systematic sampling: unlike rounding, it leaves no rare kind out of every small sample."""
    counts = dict.fromkeys(mix, 0)
    edge, taken = dice.uniform(), 0
    scale = size / sum(mix.values())
    for kind, share in mix.items():
        edge += share * scale
        counts[kind] = min(int(edge + 1e-9), size) - taken
        taken += counts[kind]
    return counts


def _hashed_seeds(task_id: str, key: str) -> Iterator[int]:
    # A hash, because one published seed must tell nothing about the others.
    for number in count():
        digest = blake2b(f"{key}/{task_id}/{number}".encode(), digest_size=8).digest()
        yield int.from_bytes(digest, "big") & MAX_SEED


def _split_seeds(split: str, dice: Dice) -> Iterator[int]:
    split_seed(split, 0)
    size = SPLIT_SIZES[split]
    first = dice.between(0, size - 1)
    return (split_seed(split, (first + offset) % size) for offset in range(size))
