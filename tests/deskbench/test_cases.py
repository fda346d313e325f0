from collections import Counter

import pytest

from deskbench.cases import SPLIT_SIZES, draw_cases, split_seed
from deskbench.dice import Dice
from deskbench.errors import InvalidRequest
from deskbench.registry import suite_tasks

HARD = pytest.mark.parametrize(("desk", "task"), suite_tasks("hard"), ids=lambda item: getattr(item, "id", ""))


@HARD
@pytest.mark.parametrize("size", [1, 7, 100])
def test_a_sample_keeps_the_mix_to_within_one_case(desk, task, size):
    kinds = Counter(case.kind for _, case in draw_cases(desk, task.id, size, "key"))
    assert kinds.total() == size
    assert all(abs(kinds[kind] - share * size) < 1 + 1e-6 for kind, share in task.mix.items())


@HARD
def test_a_key_fixes_the_sample_and_another_key_shares_none_of_it(desk, task):
    def seeds(key):
        return [seed for seed, _ in draw_cases(desk, task.id, 30, key)]

    assert seeds("a") == seeds("a")
    assert not set(seeds("a")) & set(seeds("b"))


@HARD
def test_a_sample_of_a_split_stays_in_that_split(desk, task):
    dev = range(split_seed("dev", 0), split_seed("dev", SPLIT_SIZES["dev"] - 1) + 1)
    assert all(seed in dev for seed, _ in draw_cases(desk, task.id, 30, "key", "dev"))


def test_train_ends_before_dev_begins():
    assert split_seed("train", SPLIT_SIZES["train"] - 1) < split_seed("dev", 0)


@pytest.mark.parametrize(
    ("split", "index", "message"), [("final", 0, "train, dev, test"), ("dev", 10_000, "0 to 9999")]
)
def test_a_case_outside_the_splits_is_refused(split, index, message):
    with pytest.raises(InvalidRequest, match=message):
        split_seed(split, index)


def test_dice_are_pinned():
    dice = Dice("walk_in", 1, 42)
    assert [dice.between(0, 999) for _ in range(3)] == [655, 538, 841]
