from statistics import fmean

import pytest

from deskbench.cases import draw_cases
from deskbench.rollout import play
from tests.support.bank_calls import DESK
from tests.support.sizes import ALL, FEW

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


@pytest.mark.parametrize(
    ("task_id", "cases"),
    [*((task_id, FEW) for task_id in DESK.tasks), pytest.param("live_call", ALL, marks=pytest.mark.slow)],
)
def test_the_oracle_scores_in_full(task_id, cases):
    seeds = range(cases)
    verdicts = {seed: verdict("oracle", DESK.new_case(task_id, seed), seed) for seed in seeds}
    assert {seed: each.explanation for seed, each in verdicts.items() if each.score < 1 or each.truncated} == {}


@pytest.mark.parametrize("task_id", DESK.tasks)
@pytest.mark.parametrize("name", CEILINGS)
def test_agents_without_the_skill_stay_under_their_ceilings(name, task_id):
    ceiling = CEILINGS[name][task_id == "live_call"]
    cases = enumerate(case for _, case in draw_cases(DESK, task_id, 500, "baselines"))
    assert DESK.baselines[name].ceilings[task_id] == ceiling
    assert fmean(verdict(name, case, number).score for number, case in cases) <= ceiling
