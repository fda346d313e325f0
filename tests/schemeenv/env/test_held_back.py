"""What `walk_in` keeps for its `test` split."""

from collections import Counter
from statistics import fmean

import pytest

from deskbench.cases import draw_cases, split_seed
from deskbench.rollout import play
from schemeenv.env.desk import SchemeDesk

DESK = SchemeDesk()


def cases(split, size, desk=DESK):
    return [desk.new_case("walk_in", split_seed(split, index)) for index in range(size)]


def shown(case):
    facts = case.facts
    names = {facts["noise"].get(name, "none") for name in ("state_of_residence", "bank_name")} - {"none"}
    rules = frozenset(tuple(change.values()) for change in facts["circular"])
    return {("scene", facts["opening"]["scene"]), ("rules", rules), *(("name", name) for name in names)}


def test_the_test_split_shares_no_scene_name_or_circular_with_train_or_dev():
    train, dev, test = (set().union(*map(shown, cases(split, 1_000))) for split in ("train", "dev", "test"))
    assert {each[0] for each in train & dev} == {"scene", "name", "rules"}
    assert test & (train | dev) == set()


def test_no_ordinary_circular_has_the_shape_of_a_held_back_one():
    def shapes(split):
        return {tuple("limit" in change for change in case.facts["circular"]) for case in cases(split, 500)}

    assert shapes("train") == {(), (True,), (True, True), (False,)}
    assert shapes("test") == {(True, True, True), (True, False)}


def test_only_a_held_back_case_differs_from_version_1():
    for split in ("train", "dev", "test"):
        pairs = zip(cases(split, 50), cases(split, 50, DESK.at_version("walk_in", 1)), strict=True)
        assert {new.facts == old.facts for new, old in pairs} == {split != "test"}


@pytest.mark.parametrize("size", [400, pytest.param(10_000, marks=pytest.mark.slow)])
def test_the_oracle_scores_in_full_and_the_mix_holds(size):
    drawn = cases("test", size)
    oracle = DESK.baselines["oracle"].make
    assert {DESK.grade(play(DESK, case, oracle(0)).state).score for case in drawn} == {1.0}
    kinds = Counter(case.kind for case in drawn)
    for kind, share in DESK.tasks["walk_in"].mix.items():
        assert kinds[kind] / size == pytest.approx(share, abs=2 / size**0.5)


def test_every_baseline_keeps_under_its_ceiling():
    drawn = [case for _, case in draw_cases(DESK, "walk_in", 200, "ceilings", "test")]
    for name, baseline in DESK.baselines.items():
        if "walk_in" in baseline.ceilings:
            plays = [play(DESK, case, baseline.make(number)) for number, case in enumerate(drawn)]
            assert fmean(DESK.grade(each.state).score for each in plays) <= baseline.ceilings["walk_in"], name
