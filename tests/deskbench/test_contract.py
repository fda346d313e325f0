from contextlib import nullcontext
from dataclasses import replace
from itertools import count

import pytest

from deskbench.contract import check_desk
from deskbench.desk import Baseline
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


def test_a_desk_that_never_ends_fails():
    desk = make_desk()
    desk.step = lambda state, action: (state, desk.start(state.visit.case)[1], 0.0, False)
    desk.baselines["oracle"] = Baseline("Asks for ever.", lambda seed: lambda seen: {"action_type": "ask_question"})
    with pytest.raises(AssertionError, match="must end within `max_steps`"):
        check_desk(desk)


def with_an_earlier_version(**changes):
    desk, earlier = make_desk(), make_desk()
    desk.tasks = {"walk_in": desk.tasks["walk_in"]}
    earlier.tasks = {"walk_in": replace(desk.tasks["walk_in"], version=0, **changes)}
    desk.earlier, earlier.earlier = [earlier], []
    return desk, earlier


def test_an_earlier_version_is_checked_too():
    desk, _ = with_an_earlier_version(max_steps=1)
    with pytest.raises(AssertionError, match=r"walk_in@0.*must end within"):
        check_desk(desk, cases=2)


@pytest.mark.parametrize(("case_version", "passes"), [(1, False), (0, True)])
def test_versions_with_other_cases_must_say_so(case_version, passes):
    desk, earlier = with_an_earlier_version(case_version=case_version)
    new_case = earlier.new_case
    earlier.new_case = lambda task_id, seed: new_case(task_id, seed // 2 + 1)
    with nullcontext() if passes else pytest.raises(AssertionError, match="raise `case_version`"):
        check_desk(desk, cases=2)
