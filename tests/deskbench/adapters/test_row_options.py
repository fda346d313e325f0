"""An option in a dataset's row is obeyed or refused."""

import pytest

from deskbench.adapters._cases import row_options
from deskbench.adapters._graded_env import GradedEnv
from deskbench.adapters._replies import Replies
from deskbench.adapters.gymnasium import DeskEnv
from deskbench.adapters.trl import environment_factory
from deskbench.client import Env
from deskbench.errors import InvalidRequest
from deskbench.registry import find_task
from tests.support.play import record

USUAL, OTHER = list(find_task("casework")[1].mix)[:2]
ROWS = [{"level": 1, "language": None, "kind": None}, {"level": None, "language": "hinglish", "kind": OTHER}]
DEFAULTS = {"level": 2, "language": "hi", "kind": USUAL}
MEANT = [DEFAULTS | {"level": 1}, {"level": 2, "language": "hinglish", "kind": OTHER}]
FINISH = '{"tool": "finish"}'


def openings():
    return sorted(Env().reset("casework", seed=4, **options)["result"] for options in MEANT)


def test_the_kind_changes_these_cases():
    assert len({Env().reset("casework", seed=4, **MEANT[0] | {"kind": kind})["result"] for kind in (USUAL, OTHER)}) == 2


def test_gymnasiums_options_overrule_make_for_one_episode():
    env = DeskEnv("casework", **DEFAULTS)
    assert sorted(env.reset(seed=4, options=row)[0]["message"] for row in ROWS) == openings()


def test_an_empty_split_in_gymnasiums_options_leaves_that_of_make():
    env = DeskEnv("walk_in", split="dev")
    assert env.reset(seed=4, options={"split": None}) == env.reset(seed=4) != DeskEnv("walk_in").reset(seed=4)


@pytest.mark.parametrize("case", [{}, {"split": "dev", "index": 1}, {"split": "test", "index": 1}])
def test_a_kind_is_graded_through_a_server_even_with_no_case_named(server, case):
    env = GradedEnv("walk_in", server.url, kind="reject")
    env.reset(**case)
    policy = env.desk.baselines["oracle"].make(0)
    while env.verdict is None:
        env.step(policy(env.observation))
    assert (env.score, record(server, env.episode_id)["kind"]) == (1, "reject")


def test_a_trl_row_overrules_the_factory_for_that_row_only():
    env = environment_factory("casework", **DEFAULTS)()
    shown = [env.reset(prompt=[], seed=4, notes="the user's own column", **row) for row in ROWS]
    assert sorted(text.removeprefix(f"{env._env.observation['instructions']}\n\n") for text in shown) == openings()


@pytest.mark.parametrize("nested", [True, False], ids=["in info", "as columns"])
def test_a_verifiers_row_is_obeyed(run_verifiers, endpoint, nested):
    from datasets import Dataset

    endpoint.handler = lambda _: FINISH
    rows = [{"info": {"seed": 4, **row}} if nested else {"info": {"seed": 4}, **row} for row in ROWS]
    run_verifiers("casework", eval_dataset=Dataset.from_list([{"question": "x", **row} for row in rows]), **DEFAULTS)
    assert sorted(call.messages[1]["content"] for call in endpoint.calls) == openings()


def test_an_inspect_sample_is_obeyed_or_refused(run_inspect, endpoint):
    from inspect_ai import task_with
    from inspect_ai.dataset import Sample

    from deskbench.adapters.inspect import desk_task

    endpoint.handler = lambda _: FINISH
    rows = [{"case": {"seed": 4, **ROWS[0]}}, {"seed": 4, **ROWS[1]}, {"seed": 4, "level": 9}]
    log = run_inspect(task_with(desk_task("casework", **DEFAULTS), dataset=[Sample("x", metadata=r) for r in rows]), {})
    assert sorted(call.messages[1]["content"] for call in endpoint.calls) == openings()
    assert "no level 9" in log.samples[2].error.message


@pytest.mark.parametrize(
    ("task_id", "row", "cause"),
    [
        ("walk_in", {"level": 1}, "does not take the option `level`"),
        ("casework", {"language": "fr"}, "Valid: en, hinglish, hi"),
        ("casework", {"level": "1"}, "`level`"),
        ("walk_in", {"kind": "scam"}, "Valid: approve_"),
        ("walk_in", {"split": "dev"}, "`seed` cannot be used with `split`"),
        ("walk_in", {"index": 3}, "`index` needs `split`"),
        ("walk_in", {"version": 1}, "`version` 1"),
        ("walk_in", {"task_id": "walk_in@1"}, "plays walk_in@2"),
        ("live_call", {"judge": "wait"}, "set it on the environment"),
        ("walk_in", {"submission": "x"}, "`submission`"),
        ("walk_in", {"resume": "x"}, "`resume`"),
    ],
)
def test_an_option_that_cannot_be_obeyed_is_refused(task_id, row, cause):
    with pytest.raises(InvalidRequest, match=cause):
        environment_factory(task_id)().reset(seed=1, **row)


def test_a_row_that_contradicts_itself_is_refused():
    with pytest.raises(InvalidRequest, match="`level` twice"):
        row_options({"level": 1}, {"level": 2})


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: environment_factory("walk_in", level=1), "does not take"),
        (lambda: DeskEnv("casework", language="fr"), "no language 'fr'"),
        (lambda: DeskEnv("walk_in", kind="scam"), "no kind 'scam'"),
        (lambda: Replies(GradedEnv("casework"), "json"), "native or text"),
        (lambda: Replies(GradedEnv("live_call"), "native"), "no tools"),
    ],
)
def test_a_wrong_argument_fails_before_any_rollout(make, cause):
    with pytest.raises(InvalidRequest, match=cause):
        make()
