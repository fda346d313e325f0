import json
import uuid

import pytest

from tests.grading.judging import judge_rows, judge_settings, play_many, play_on, post, scoring
from tests.support.model_endpoint import Reply, in_turn


def test_regrade_judges_on_a_worker_of_its_own_and_keeps_earlier_grades(site, endpoint):
    # This server's worker has no judge, and must not be taken for one.
    server = site.serve(worker=True)
    first, _ = play_many(server, 2)
    play_on(server, "card_block")
    judge = judge_settings(endpoint) | {"JUDGE_DAILY_LIMIT": 0}

    endpoint.handler = in_turn(Reply(status=401))
    failed = site.run("regrade", first, check=False, **judge)
    assert failed.returncode == 1
    assert "Judged 0 of 1; 1 failed" in failed.stdout
    assert "key is wrong" in failed.stdout

    site.spawn("worker", **judge)
    endpoint.handler = scoring(0)
    assert "0.750 by test-judge, 1.000 by the rules" in site.run("regrade", "--failed", **judge).stdout
    assert "No finished episode" in site.run("regrade", "--failed", **judge).stdout
    endpoint.handler = scoring(1)
    assert (
        json.loads(site.run("regrade", "--unjudged", "--task", "card_block", "--json", **judge).stdout)["judged"] == 1
    )
    endpoint.handler = scoring(0.5)
    assert "Judged 3 of 3" in site.run("regrade", "--all", **judge).stdout

    assert judge_rows(site)[:3] == [("failed", None), ("done", 0.75), ("done", 1)]
    assert len(judge_rows(site)) == 6
    assert site.sql("SELECT score FROM episodes_episode ORDER BY score") == [(0.825,), (0.875,), (0.875,)]


@pytest.fixture(scope="module")
def idle_site(new_site):
    with new_site() as site:
        server = site.serve()
        site.ids = {task: post(server, "/reset", {"task_id": task})["episode_id"] for task in ("card_block", "walk_in")}
        server.stop()
        yield site


@pytest.mark.parametrize(
    ("arguments", "settings", "cause"),
    [
        (["--all"], {"JUDGE_MODEL": ""}, "JUDGE_MODEL"),
        (["--all"], {"JUDGE_BASE_URL": "not a url"}, "JUDGE_BASE_URL"),
        ([], {}, "--all"),
        (["nonsense"], {}, "not an id"),
        ([uuid.UUID(int=1)], {}, "no episode"),
        (["card_block"], {}, "is open"),
        (["walk_in"], {}, "has no judge"),
        (["--task=walk_in"], {}, "has no judge"),
        (["--task=nonsense"], {}, "Unknown task"),
        ([f"--run={uuid.UUID(int=1)}"], {}, "No episode belongs"),
    ],
)
def test_a_mistake_is_named(idle_site, endpoint, arguments, settings, cause):
    arguments = [idle_site.ids.get(argument, argument) for argument in arguments]
    result = idle_site.run("regrade", *arguments, check=False, **judge_settings(endpoint) | settings)
    assert result.returncode == 1
    assert cause in result.stderr
    assert "Traceback" not in result.stderr
