from itertools import count

import pytest

from deskbench.contract import check_desk
from deskbench.registry import all_desks
from schemeenv.env import make_desk


@pytest.mark.parametrize("desk", all_desks(), ids=lambda desk: desk.name)
def test_every_installed_desk_keeps_the_contract(desk):
    check_desk(desk)


def test_a_desk_whose_cases_do_not_follow_the_seed_fails():
    desk, seeds = make_desk(), count()
    new_case = desk.new_case
    desk.new_case = lambda task_id, seed: new_case(task_id, next(seeds))
    with pytest.raises(AssertionError, match="the same seed gave another case"):
        check_desk(desk)


def test_a_desk_whose_rewards_drift_fails():
    desk, drift = make_desk(), count()
    step = desk.step

    def drifting(state, action):
        state, observation, reward, done = step(state, action)
        return state, observation, reward + next(drift), done

    desk.step = drifting
    with pytest.raises(AssertionError, match="replay the same"):
        check_desk(desk)
