"""A Hindi interview, from the API to everywhere that it is read, on each database."""

import json

import pytest

from deskbench.client import Env
from deskbench.registry import find_task
from deskbench.rollout import play
from tests.support.play import record

DESK = find_task("household")[0]
PLAYED = play(DESK, DESK.new_case("household", 7, 3, "hi"), DESK.baselines["oracle"].make(0))
SAID = [
    line.partition(": ")[2]
    for observation in PLAYED.observations
    for line in observation["result"].splitlines()
    if line.startswith("Applicant: ") and '"' not in line
]


@pytest.fixture(scope="module")
def episode_id(admin_site):
    with Env(admin_site.server.url) as env:
        seen = [env.reset("household", seed=7, level=3, language="hi")]
        seen += [env.step(action).observation for action in PLAYED.actions]
    assert [each["result"] for each in seen] == [each["result"] for each in PLAYED.observations]
    return seen[0]["metadata"]["episode_id"]


def lacks(text):
    assert len(SAID) > 5 and all("।" in line for line in SAID)
    return [line for line in SAID if line not in text]


def test_the_stored_record_and_the_pages(admin_site, episode_id):
    assert not lacks(json.dumps(record(admin_site.server, episode_id), ensure_ascii=False))
    assert not lacks(admin_site.admin.get(f"/admin/episodes/episode/{episode_id}/change/").text)
    assert not lacks(admin_site.admin.get(f"/episodes/{episode_id}/").text)


@pytest.mark.parametrize("flags", [["--format=records"], ["--format=messages"], ["--format=messages", "--tools"]])
def test_an_export(admin_site, episode_id, flags):
    assert not lacks(admin_site.run("export", "--task=household", *flags).stdout)


def test_the_admins_search(admin_site, episode_id):
    def finds(words):
        return episode_id in admin_site.admin.get("/admin/episodes/episode/", params={"q": words}).text

    assert finds(f'"{SAID[-1]}"') and not finds("हवाई जहाज़")


def test_the_terminal(admin_site):
    flags = ["--agent=oracle", "--task=household", "--language=hi", "--level=1", "--cases=1", "--json"]
    (run,) = json.loads(admin_site.run("eval", *flags).stdout)["runs"]
    episode = json.loads(admin_site.run("export", "--run", run["id"]).stdout)
    greeting = episode["opening"].partition("Applicant: ")[2].partition("।")[0]
    assert not greeting.isascii() and greeting in admin_site.run("show", episode["id"]).stdout
