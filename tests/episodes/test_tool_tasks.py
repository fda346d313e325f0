"""A task with tools, levels and a privileged oracle, through the clients and the server."""

import asyncio

import pytest

from banksupport.client import BankSupportEnv
from deskbench.agents import load_agent
from deskbench.client import Env
from deskbench.errors import InvalidRequest
from deskbench.registry import find_task
from deskbench.rollout import play
from deskbench.submit import EntryDetails, submit
from episodes.persona_sets import import_set, names_a_set
from tests.support.play import record

DESK, TASK = find_task("casework")


@pytest.fixture(params=["in process", "on a server"])
def env(request):
    with Env(request.getfixturevalue("server").url if request.param == "on a server" else None) as env:
        yield env


def test_the_level_and_language_are_stored_with_the_records_and_tags(shared_site):
    rollout = play(DESK, DESK.new_case("casework", 4, 2, "hi"), DESK.baselines["oracle"].make(0))
    with BankSupportEnv(shared_site.server.url) as env:
        assert env.reset("casework", seed=4, level=2, language="hi").result == rollout.observations[0]["result"]
        assert [env.step(action).reward for action in rollout.actions] == rollout.rewards
        assert env.get_state().language == "hi"
        details = record(shared_site.server, env.episode_id)["grades"][0]["details"]
    assert details == DESK.grade(rollout.state).details_json()
    assert (details["tags"]["level"], details["records"][0]["status"]) == (["2"], "right")


@pytest.mark.parametrize(
    ("task_id", "options", "message"),
    [
        ("card_block", {"level": 1}, "card_block does not take the option `level`"),
        ("casework", {"level": 6}, "Valid: 1, 2, 3, 4, 5"),
        ("casework", {"language": "fr"}, "Valid: en, hinglish, hi"),
        (None, {"resume": "x", "level": 1}, "`level` cannot be used with `resume`"),
    ],
)
def test_an_option_is_obeyed_or_refused(env, task_id, options, message):
    assert env.reset("casework", split="test", index=0, level=1)["metadata"]["level"] == 1
    with pytest.raises(InvalidRequest, match=message):
        env.reset(task_id, **options)


def test_the_task_has_its_own_schema_and_the_desk_keeps_its_own(server):
    own, desks = (server.http.get(f"/banksupport{path}/schema").json() for path in ("/casework", ""))
    assert [tool["name"] for tool in own["tools"]] == [tool.name for tool in TASK.tools]
    assert (own["action"]["title"], desks["action"]["title"]) == ("ToolAction", "BankSupportAction")


def test_the_oracle_plays_in_an_evaluation(make_site):
    assert "1.000" in make_site().run("eval", "--agent=oracle", "--task=casework", "--cases=3").stdout


def test_submit_refuses_a_privileged_baseline(server):
    with pytest.raises(InvalidRequest, match="cannot be submitted"):
        asyncio.run(submit(server.url, "key", load_agent("oracle"), EntryDetails("Mine", "expert"), None))


@pytest.mark.django_db
def test_an_imported_set_named_test_keeps_its_name_for_its_own_task():
    desk = find_task("walk_in")[0]
    import_set("test", desk.name, [desk.new_case("walk_in", 1)])
    assert names_a_set("test", ["walk_in"]) and not names_a_set("test", ["casework"])
