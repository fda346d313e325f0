from functools import cache
from statistics import fmean

import pytest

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
    return DESK.grade(play(DESK, case, DESK.baselines[name].make(seed)).state)


@cache
def drawn(task_id, size):
    return [case for _, case in draw_cases(DESK, task_id, size, "baselines")]


@pytest.mark.parametrize("task_id", DESK.tasks)
@pytest.mark.parametrize("thorough", [False, pytest.param(True, marks=pytest.mark.slow)])
def test_the_oracle_scores_in_full(task_id, thorough):
    seeds = range((ALL if task_id == "live_call" else 500) if thorough else 200)
    verdicts = {seed: verdict("oracle", DESK.new_case(task_id, seed), seed) for seed in seeds}
    assert {seed: each.explanation for seed, each in verdicts.items() if each.score < 1 or each.truncated} == {}


@pytest.mark.parametrize("task_id", DESK.tasks)
@pytest.mark.parametrize("name", CEILINGS)
@pytest.mark.parametrize("size", [60, pytest.param(500, marks=pytest.mark.slow)])
def test_agents_without_the_skill_stay_under_their_ceilings(name, task_id, size):
    ceiling = CEILINGS[name][task_id == "live_call"]
    cases = enumerate(drawn(task_id, size))
    assert DESK.baselines[name].ceilings[task_id] == ceiling
    assert fmean(verdict(name, case, number).score for number, case in cases) <= ceiling
