import subprocess
import sys
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from deskbench.statistics import Differences, Tally, suite_difference, suite_estimate, suite_pass_k

TRIALS = 2000


def levels(shares):
    values, weights = list(shares), list(shares.values())
    return (lambda dice: dice.choices(values, weights)), sum(value * share for value, share in shares.items())


def beta(a, b):
    return (lambda dice: [dice.betavariate(a, b)]), a / (a + b)


def repeated(a, b, repeats):
    """Each case has its own chance of passing, so its repeats are correlated."""

    def draw(dice):
        chance = dice.betavariate(a, b)
        return [float(dice.random() < chance) for _ in range(repeats)]

    return draw, a / (a + b)


SHAPES = {
    "mixed": levels({0: 0.2, 0.5: 0.1, 0.85: 0.2, 1: 0.5}),
    "mostly right": levels({0: 0.08, 0.6: 0.07, 0.92: 0.25, 1: 0.6}),
    "mostly wrong": levels({0: 0.75, 0.3: 0.13, 1: 0.12}),
    "skewed": beta(8, 1),
    "narrow": beta(20, 5),
    "two humps": beta(0.5, 0.5),
    "repeats": repeated(2, 0.7, 4),
    "repeats that mostly agree": repeated(0.3, 0.2, 5),
}


def sample(draw, dice, cases):
    tally = Tally()
    for _ in range(cases):
        tally.add(*draw(dice))
    return tally


def coverage(trial):
    dice = Random(1)
    return sum(found.low <= truth <= found.high for found, truth in (trial(dice) for _ in range(TRIALS))) / TRIALS


@pytest.mark.parametrize("shape", SHAPES)
def test_intervals_cover_the_true_mean(shape):
    draw, truth = SHAPES[shape]
    assert 0.93 <= coverage(lambda dice: (sample(draw, dice, 50).estimate(), truth)) <= 0.97


@pytest.mark.parametrize("cases", [10, 50])
@pytest.mark.parametrize("rates", [(0.3, 0.7), (0.7, 0.98)])
def test_intervals_cover_pass_rates(rates, cases):
    # Counts are whole, so coverage at one rate jumps about; it is the average over rates that can be held.
    def trial(dice):
        rate = dice.uniform(*rates)
        return Tally(float(dice.random() < rate) for _ in range(cases)).estimate(), rate

    assert 0.93 <= coverage(trial) <= 0.97


def test_suite_intervals_cover_the_mean_of_unequal_tasks():
    tasks = [(*SHAPES["mixed"], 40), (*SHAPES["repeats"], 15), (*SHAPES["narrow"], 25), (*levels({1: 1}), 10)]
    truth = sum(mean for _, mean, _ in tasks) / len(tasks)
    covered = coverage(lambda dice: (suite_estimate([sample(draw, dice, size) for draw, _, size in tasks]), truth))
    assert 0.93 <= covered <= 0.97


def test_paired_intervals_cover_the_true_difference():
    def trial(dice):
        differences = Differences()
        for _ in range(50):
            ease = dice.random()
            differences.add([float(dice.random() < ease)], [float(dice.random() < 0.8 * ease)])
        return differences.estimate(), 0.1

    assert 0.93 <= coverage(trial) <= 0.97


def test_all_passes_give_wilsons_interval():
    assert Tally([1.0] * 10).estimate() == pytest.approx((1.0, 0.7225, 1.0), abs=1e-4)


def test_identical_repeats_add_no_evidence():
    scores, repeats = [0, 1, 0.5, 1, 1], Tally()
    for score in scores:
        repeats.add(*[score] * 8)
    assert repeats.estimate() == Tally(scores).estimate()
    assert (repeats.cases, repeats.attempts) == (5, 40)


def test_a_suite_weighs_its_tasks_equally():
    assert suite_estimate([Tally([1.0] * 90), Tally([0.0] * 10), Tally()]).mean == 0.5


def test_nothing_scored_has_no_estimate():
    assert Tally().estimate() is suite_estimate([]) is suite_difference([Differences()]) is None
    assert Tally().pass_k() == suite_pass_k([Tally()]) == {}


def test_pass_k_matches_values_worked_out_on_paper():
    tally = Tally()
    tally.add(1, 1, 1)
    tally.add(1, 0.99, 1)
    tally.add(0, 0, 1)
    assert tally.pass_k() == pytest.approx({1: (1 + 2 / 3 + 1 / 3) / 3, 2: (1 + 1 / 3 + 0) / 3, 3: 1 / 3})
    other = Tally()
    other.add(1, 0)
    assert suite_pass_k([tally, other]) == pytest.approx({1: (2 / 3 + 1 / 2) / 2, 2: (4 / 9 + 0) / 2})


def test_an_unscored_repeat_is_not_a_failure():
    tally = Tally()
    tally.add(1, 1)
    tally.add(1)
    assert tally.pass_k() == {1: 1, 2: 1}


def test_pairing_finds_a_small_steady_gain_that_separate_intervals_hide():
    dice, differences = Random(2), Differences()
    before = [dice.uniform(0, 0.9) for _ in range(50)]
    after = [score + dice.uniform(0, 0.1) for score in before]
    for new, old in zip(after, before, strict=True):
        differences.add([new], [old])
    assert differences.estimate().low > 0
    assert Tally(after).estimate().low < Tally(before).estimate().high


@settings(derandomize=True, deadline=None)
@given(st.lists(st.lists(st.floats(0, 1), min_size=1, max_size=30), min_size=1, max_size=4))
def test_an_interval_holds_its_mean_within_bounds_and_has_width(tasks):
    mean, low, high = suite_estimate(Tally(scores) for scores in tasks)
    assert 0 <= low <= mean <= high <= 1
    assert high > low


@pytest.mark.parametrize("score", [0, 0.1, 0.85, 1])
@pytest.mark.parametrize("cases", [1, 2, 5])
def test_a_few_equal_scores_leave_real_doubt(score, cases):
    _, low, high = Tally([score] * cases).estimate()
    assert high - low > 0.3


@pytest.mark.parametrize("repeats", [(), (1.5,), (-0.1,), (float("nan"),)])
def test_what_is_not_a_score_is_refused(repeats):
    with pytest.raises(ValueError, match="from 0 to 1"):
        Tally().add(*repeats)


def test_the_import_is_light():
    code = "import sys, deskbench.statistics; sys.exit(bool({'numpy', 'scipy', 'django'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
