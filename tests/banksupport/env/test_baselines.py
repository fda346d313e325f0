from functools import cache
from statistics import fmean

import pytest

from banksupport.env.tasks import TASKS
from deskbench.cases import draw_cases
from deskbench.rollout import play
from tests.support.bank_calls import DESK
from tests.support.sizes import ALL

CEILINGS = {
    "silence": (0, 0),
    "pleasantries": (0, 0),
    "keywords": (0.15, 0.05),
    "everything_at_once": (0.35, 0.15),
    "fixed_script": (0.85, 0.25),
    "random": (0.25, 0.05),
}


def verdict(name, case, seed):
    desk = DESK.for_case(case)
    return desk.grade(play(desk, case, desk.baselines[name].make(seed)).state)


@cache
def drawn(task_id, version, size):
    return [case for _, case in draw_cases(DESK.at_version(task_id, version), task_id, size, "baselines")]


@pytest.mark.parametrize("task_id", TASKS)
@pytest.mark.parametrize("thorough", [False, pytest.param(True, marks=pytest.mark.slow)])
@pytest.mark.parametrize("version", [1, 2])
def test_the_oracle_scores_in_full(task_id, thorough, version):
    desk = DESK.at_version(task_id, version)
    seeds = range((ALL if task_id == "live_call" else 500) if thorough else 100)
    verdicts = {seed: verdict("oracle", desk.new_case(task_id, seed), seed) for seed in seeds}
    assert {seed: each.explanation for seed, each in verdicts.items() if each.score < 1 or each.truncated} == {}


@pytest.mark.parametrize("task_id", TASKS)
@pytest.mark.parametrize("name", CEILINGS)
@pytest.mark.parametrize(
    ("version", "size"), [(2, 60), *(pytest.param(each, 500, marks=pytest.mark.slow) for each in (1, 2))]
)
def test_agents_without_the_skill_stay_under_their_ceilings(name, task_id, version, size):
    ceiling = CEILINGS[name][task_id == "live_call"]
    cases = enumerate(drawn(task_id, version, size))
    assert DESK.baselines[name].ceilings[task_id] == ceiling
    assert fmean(verdict(name, case, number).score for number, case in cases) <= ceiling


@pytest.mark.parametrize(
    ("name", "task_id", "ceiling"),
    [
        *(("fragments", task_id, 0.15) for task_id in TASKS),
        ("pasted_policy", "live_call", 0.4),
        ("never_listens", "live_call", 0.5),
    ],
)
def test_a_shortcut_does_not_pay(name, task_id, ceiling):
    cases = enumerate(case for _, case in draw_cases(DESK, task_id, 100, "shortcuts"))
    assert DESK.baselines[name].ceilings[task_id] == ceiling
    assert fmean(verdict(name, case, number).score for number, case in cases) <= ceiling


def test_following_the_callers_reaction_is_no_better_than_guessing_yes():
    """It wins every case where yes is the answer, and no other."""
    for number, (_, case) in enumerate(draw_cases(DESK, "live_call", 200, "shortcuts")):
        facts = case.facts
        is_a_no = facts["missed_limit"] or (facts["stale"] and facts["caller"] != "impostor")
        assert (verdict("no_arithmetic", case, number).score == 1) == (not is_a_no)
