"""Naming cases: by seed, by split and index, or as a sample that keeps a task's mix."""

from collections.abc import Collection, Iterator, Mapping
from hashlib import blake2b
from itertools import count, islice
from typing import Any

from deskbench.desk import Case, Desk, Json, Task
from deskbench.dice import Dice
from deskbench.errors import InvalidRequest, quoted

MAX_SEED = 2**63 - 1

# Each split is its own run of seeds, far from the others and from the small seeds that people type.
SPLIT_SIZES = {"train": 1_000_000, "dev": 10_000, "test": 10_000}
FIRST_HELD_BACK_SEED = 2**62 + 2**61
_SPLIT_STARTS = {"train": 2**61, "dev": 2**62, "test": FIRST_HELD_BACK_SEED}
_QUARTER = 2**61  # Of all seeds. Each split begins one.

# A draw gives up after this many useless seeds in a row, if the mix promised `_EXPECTED` useful ones among them.
_PATIENCE, _EXPECTED = 10_000, 50


def split_seed(split: str, index: int) -> int:
    if split not in SPLIT_SIZES:
        raise InvalidRequest(f"Unknown split {quoted(split)}. Valid: {', '.join(SPLIT_SIZES)}.", "split")
    if not 0 <= index < SPLIT_SIZES[split]:
        raise InvalidRequest(f"The {split} split has indexes 0 to {SPLIT_SIZES[split] - 1}.", "index")
    return _SPLIT_STARTS[split] + index


def is_held_back(seed: int) -> bool:
    """Whether a task draws this seed's case from what it keeps out of `train` and `dev`.

    That is the top quarter of all seeds: the whole of `test`, and so a quarter of the ranked cases.
    """
    return seed >= FIRST_HELD_BACK_SEED


def make_case(desk: Desk[Any], task_id: str, seed: int, options: Json | None = None) -> Case:
    """`options` are reset options that shape the case, such as `{"level": 1}`. The task must take them."""
    return find_case(desk, task_id, seed, options)[0]


def find_case(desk: Desk[Any], task_id: str, seed: int, options: Json | None = None) -> tuple[Case, int]:
    """`make_case`, with the seed that gives the same case without `kind`: `seed` itself, if its case has the kind."""
    if not options:
        return desk.new_case(task_id, seed), seed
    task = desk.tasks[task_id]
    check_case_options(task, options)
    declared = dict(options)
    kind = declared.pop("kind", None)
    tries = 1 if kind is None else min(_PATIENCE, int(_EXPECTED / task.mix[kind]))
    for tried in islice(_seeds_in_place_of(seed), tries):
        if kind is not None and desk.kind_of(task_id, tried) not in (None, kind):
            continue
        case = desk.new_case(task_id, tried, **declared)
        if kind in (None, case.kind):
            return case, tried
    raise InvalidRequest(f"{task_id} generated no case of {kind} in {tries:,} seeds.", "kind")


def _seeds_in_place_of(seed: int) -> Iterator[int]:
    """Hashed, so that neighbours do not end at one case, and in the seed's quarter, so that the splits stay apart."""
    yield seed
    for other in _hashed_seeds("kind", str(seed)):
        yield seed - seed % _QUARTER + other % _QUARTER


def check_case_options(task: Task, options: Json) -> None:
    for name, value in options.items():
        offered = [kind for kind, share in task.mix.items() if share] if name == "kind" else task.options.get(name)
        if offered is None:
            raise InvalidRequest(f"{task.id} does not take the option `{name}`.", name)
        if value not in offered:
            valid = ", ".join(map(str, offered))
            raise InvalidRequest(f"{task.id} has no {name} {quoted(value)}. Valid: {valid}.", name)


def draw_cases(
    desk: Desk[Any],
    task_id: str,
    size: int,
    key: str,
    split: str | None = None,
    options: Json | None = None,
    kinds: Collection[str] = (),
) -> Iterator[tuple[int, Case]]:
    """`size` seeds with their cases, fixed by `key`. Each kind gets its share, to within one case.

    With `kinds`, only those are drawn.
    Rare kinds tend to come last, so shuffle the result where its order could be seen.
    """
    for seed, _, case in _draw(desk, task_id, size, key, split, options, kinds):
        yield seed, case or make_case(desk, task_id, seed, options)


def draw_seeds(
    desk: Desk[Any], task_id: str, size: int, key: str, split: str | None, options: Json, kinds: Collection[str]
) -> Iterator[tuple[int, str]]:
    """The seeds of `draw_cases` with their kinds, which some desks can tell without making the cases."""
    return ((seed, kind) for seed, kind, _ in _draw(desk, task_id, size, key, split, options, kinds))


def _draw(
    desk: Desk[Any], task_id: str, size: int, key: str, split: str | None, options: Json | None, kinds: Collection[str]
) -> Iterator[tuple[int, str, Case | None]]:
    mix = desk.tasks[task_id].mix
    shares = {kind: share for kind, share in mix.items() if not kinds or kind in kinds}
    if not any(shares.values()):
        raise InvalidRequest(f"{task_id} has none of these kinds. Its own: {', '.join(mix)}.", "kinds")
    wanted = dict.fromkeys(mix, 0) | _apportion(shares, size, Dice("mix", task_id, key))
    seeds = _hashed_seeds(task_id, key) if split is None else _split_seeds(split, Dice(split, task_id, key))
    passed_over = 0
    while size:
        seed = next(seeds, None)
        if seed is None:
            raise InvalidRequest(f"The {split} split is too small for that many cases in the task's mix.", "split")
        kind, case = None if options and "kind" in options else desk.kind_of(task_id, seed), None
        if kind is None:
            case = make_case(desk, task_id, seed, options)
            kind = case.kind
        if kind not in wanted:
            raise InvalidRequest(f"{task_id} generated the kind {quoted(kind)}, which is not in its mix.")
        if wanted[kind]:
            wanted[kind] -= 1
            size, passed_over = size - 1, 0
            yield seed, kind, case
            continue
        passed_over += 1
        if passed_over > _PATIENCE and passed_over * sum(mix[kind] for kind in wanted if wanted[kind]) > _EXPECTED:
            missing = ", ".join(kind for kind in wanted if wanted[kind])
            raise InvalidRequest(
                f"{task_id} generated no case of {missing} in {passed_over:,} seeds: its mix is wrong."
            )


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
