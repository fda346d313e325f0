"""Choosing a version in this process."""

import pickle
from dataclasses import replace
from pathlib import Path

import pytest

from deskbench.adapters.trl import environment_factory
from deskbench.cases import draw_cases
from deskbench.client import Env, VectorEnv
from deskbench.errors import Conflict, InvalidRequest
from deskbench.options import Base, ResetOptions, choose_task
from deskbench.registry import SUITE_TASKS, all_tasks, find_task, get_desk, suite_tasks, task_versions
from deskbench.rollout import play, replay
from schemeenv.env import make_desk
from tests.support.play import oracle

RULEBOOK = Path(__file__).parents[2] / "examples" / "rulebook.yaml"


def oracle_score(name, version=None):
    env, policy = Env(), oracle(name)
    observation = env.reset(name, seed=5, version=version)
    while not env.done:
        observation = env.step(policy(observation)).observation
    return observation["metadata"]["task_version"], env.get_state()["score"]


@pytest.mark.parametrize("task_id", ["walk_in", "live_call"])
def test_the_default_is_the_newest_and_each_version_pays_by_its_own_rules(task_id, upgrade):
    newest = find_task(task_id)[1].version
    upgrade()
    assert oracle_score(task_id) == (newest + 1, 0.5)
    assert oracle_score(task_id, newest) == (newest, 1)
    assert oracle_score(f"{task_id}@1") == (1, 1)
    assert {seen["metadata"]["task_version"] for seen in VectorEnv(2).reset(task_id, version=1)} == {1}


def test_a_seed_that_is_not_held_back_keeps_its_case_in_every_version(upgrade, monkeypatch):
    monkeypatch.setenv("DESKBENCH_RULEBOOKS", str(RULEBOOK))
    upgrade()
    for task_id in ("walk_in", "district_schemes", "live_call", "card_block"):
        desks = [find_task(task_id, version)[0] for version in task_versions(task_id)]
        drawn = [[(seed, case[2:]) for seed, case in draw_cases(desk, task_id, 5, "key", "dev")] for desk in desks]
        assert len(drawn) > 1 and drawn == [drawn[0]] * len(drawn)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"task_id": "walk_in", "version": 99}, "walk_in has no version 99. Installed: 1"),
        ({"task_id": "walk_in@99"}, "walk_in has no version 99"),
        ({"task_id": "walk_in@v1"}, "number must follow the @"),
        ({"task_id": "walk_in@"}, "number must follow the @"),
        ({"task_id": "walk_in@1", "version": 2}, "cannot be used with version 2"),
        ({"task_id": "walk_out@1"}, "Unknown task 'walk_out'"),
        ({"version": "1"}, "`version`"),
        ({"version": True}, "`version`"),
        ({"version": 1, "resume": "x"}, "`version` cannot be used with `resume`"),
    ],
)
def test_a_version_that_cannot_be_played_is_refused(options, message):
    with pytest.raises(InvalidRequest, match=message):
        Env().reset(**options)


@pytest.mark.parametrize("task_id", ["walk_in", "district_schemes"])
def test_a_stored_case_keeps_its_rewards_on_the_newest_desk_even_without_its_rulebook(task_id, upgrade, monkeypatch):
    monkeypatch.setenv("DESKBENCH_RULEBOOKS", str(RULEBOOK))
    before = make_desk()
    case = before.new_case(task_id, 3)
    then = play(before, case, before.baselines["oracle"].make(0))
    upgrade()
    newest = get_desk("schemeenv")
    monkeypatch.delenv("DESKBENCH_RULEBOOKS")
    for desk in (newest, make_desk()):
        assert replay(desk, case, then.actions)[1:] == then[1:]
        assert desk.grade(replay(desk, newest.new_case(task_id, 3), then.actions).state).score == 0.5


def test_a_case_of_a_version_that_is_not_installed_is_not_played():
    desk = get_desk("schemeenv")
    with pytest.raises(Conflict, match="walk_in version 99"):
        desk.start(desk.new_case("walk_in", 1)._replace(task_version=99))


def test_the_suites_are_those_that_our_tasks_name():
    for suite, task_ids in SUITE_TASKS.items():
        assert sorted(task.id for _, task in all_tasks().values() if task.suite == suite) == sorted(task_ids)
        assert [task.id for _, task in suite_tasks(suite)] == list(task_ids)


def test_a_new_task_does_not_change_which_task_a_seed_picks():
    def picks(desk):
        return [choose_task(Base(desk), ResetOptions(seed=seed))[1].id for seed in range(20)]

    desk = make_desk()
    before = picks(desk)
    desk.tasks = desk.tasks | {"appeal": replace(desk.tasks["missing_data"], id="appeal")}
    assert picks(desk) == before and len(set(before)) == 4


@pytest.mark.parametrize(
    ("mix", "message"),
    [({"missing_data": 0.5, "unicorn": 0.5}, "no case of unicorn"), ({"unicorn": 1}, "not in its mix")],
)
def test_a_mix_that_the_task_does_not_generate_is_refused(mix, message):
    desk = make_desk()
    desk.tasks = {"missing_data": replace(desk.tasks["missing_data"], mix=mix)}
    with pytest.raises(InvalidRequest, match=message):
        list(draw_cases(desk, "missing_data", 10, "key"))


def test_a_trainers_factory_keeps_its_version_in_another_process(upgrade):
    upgrade()
    tools = pickle.loads(pickle.dumps(environment_factory("walk_in", version=1)))()
    tools.reset(seed=1, task_id="walk_in@1")
    assert tools._env.observation["metadata"]["task_version"] == 1
    with pytest.raises(InvalidRequest, match="plays walk_in@1"):
        tools.reset(seed=1, task_id="walk_in@2")
