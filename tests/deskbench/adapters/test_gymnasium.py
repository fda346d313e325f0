import json
from pathlib import Path

import gymnasium
import pytest
from gymnasium.utils.env_checker import check_env

from deskbench.adapters.gymnasium import DeskEnv
from deskbench.cases import is_held_back
from deskbench.client import Env
from deskbench.errors import Conflict, InvalidRequest, Unauthorized
from deskbench.registry import all_tasks, find_task
from tests.support.play import ASK_OCCUPATION, oracle, record
from tests.support.servers import bearer

APPLICANTS = Path(__file__).parents[3] / "examples" / "applicants.csv"


def env_id(task_id):
    return f"deskbench/{task_id}-v{find_task(task_id)[1].version}"


@pytest.fixture(params=["in process", "on a server"])
def url(request):
    return request.getfixturevalue("server").url if request.param == "on a server" else None


@pytest.mark.filterwarnings("error::UserWarning")
@pytest.mark.parametrize("task_id", all_tasks())
def test_every_task_passes_check_env(task_id, url):
    check_env(gymnasium.make(env_id(task_id), base_url=url).unwrapped)


@pytest.mark.parametrize("task_id", all_tasks())
def test_the_oracle_terminates_with_full_marks(task_id):
    env, policy = gymnasium.make(env_id(task_id)), oracle(task_id, seed=3)
    (_, info), terminated, truncated = env.reset(seed=3), False, False
    while not (terminated or truncated):
        _, _, terminated, truncated, info = env.step(json.dumps(policy(info["observation"])))
    assert (terminated, truncated, info["score"]) == (True, False, 1)


@pytest.mark.parametrize(("last", "truncated"), [(ASK_OCCUPATION, True), ({"action_type": "escalate"}, False)])
def test_the_step_limit_truncates_unless_the_last_step_decides(url, last, truncated):
    with DeskEnv("walk_in", base_url=url) as env:
        env.reset(seed=1)
        assert {env.step("नमस्ते")[2:4] for _ in range(19)} == {(False, False)}
        assert env.step(last)[2:4] == (not truncated, truncated)
        with pytest.raises(Conflict, match="reset"):
            env.step(last)


def test_a_call_that_runs_out_of_turns_is_truncated(url):
    with DeskEnv("card_block", base_url=url) as env:
        env.reset(seed=1)
        assert [env.step("Hello.")[2:4] for _ in range(5)][-1] == (False, True)


@pytest.mark.parametrize(
    ("arguments", "case"),
    [({"seed": 9}, {"seed": 9}), ({"seed": 1, "options": {"split": "dev", "index": 4}}, {"split": "dev", "index": 4})],
)
def test_reset_plays_the_case_that_it_names(arguments, case):
    assert DeskEnv("walk_in").reset(**arguments)[1]["observation"] == Env().reset("walk_in", **case)


@pytest.fixture
def seeds(monkeypatch):
    """Those of the `walk_in` cases that are made."""
    desk, seeds = find_task("walk_in")[0], []
    new_case = desk.new_case
    monkeypatch.setattr(desk, "new_case", lambda task_id, seed: seeds.append(seed) or new_case(task_id, seed))
    return seeds


def test_a_seed_that_it_picks_itself_is_never_held_back(seeds):
    env = DeskEnv("walk_in")
    for seed in (5, *[None] * 50):
        env.reset(seed=seed)
    assert len(set(seeds)) == 51 and not any(map(is_held_back, seeds))


def test_with_a_split_every_case_is_drawn_from_it(seeds):
    env = gymnasium.make(env_id("walk_in"), split="dev")
    for seed in (5, None, 5, None):
        env.reset(seed=seed)
    assert seeds[:2] == seeds[2:] and seeds[0] != seeds[1]
    assert all(0 <= seed - 2**62 < 10_000 for seed in seeds)


@pytest.mark.parametrize(
    ("options", "cause"),
    [({"task_id": "card_block"}, "Valid: split, index"), ({"index": 1}, "needs `split`"), ({"split": "x"}, "split")],
)
def test_a_bad_option_is_named(options, cause):
    with pytest.raises(InvalidRequest, match=cause):
        DeskEnv("walk_in").reset(options=options)


@pytest.mark.parametrize(("mode", "settings"), [("sync", {}), ("async", {"shared_memory": False, "context": "spawn"})])
def test_gymnasiums_vector_environments_play_it(mode, settings):
    envs = gymnasium.make_vec(env_id("boundary_fraud"), 2, mode, settings)
    envs.reset(seed=0)
    _, rewards, terminated, _, _ = envs.step(('{"action_type": "reject_applicant"}', "₹"))
    envs.close()
    assert (list(rewards), list(terminated)) == ([5, -1], [True, False])


def test_an_imported_set_is_played_on_a_server_that_needs_keys(make_site, monkeypatch):
    site = make_site(DESKBENCH_ACCESS="keys")
    site.run("import-personas", APPLICANTS, "--name", "office")
    key, server = site.create_key("trainer"), site.serve()
    with DeskEnv("walk_in", base_url=server.url) as env, pytest.raises(Unauthorized):
        env.reset()
    monkeypatch.setenv("DESKBENCH_API_KEY", key)
    with DeskEnv("walk_in", "office", server.url) as env:
        policy, info = oracle("walk_in"), env.reset(options={"index": 2})[1]
        while "score" not in info:
            info = env.step(policy(info["observation"]))[4]
        assert info["score"] == record(server, env.episode_id, bearer(key))["score"] == 1
