import json

from tests.support.play import ASK_OCCUPATION, finish, record, reset, step
from tests.support.programs import wait_until
from tests.support.servers import bearer

LONG_AGO = "UPDATE episodes_episode SET created_at = '2020-01-01 00:00:00', updated_at = '2020-01-01 00:00:00'"


def test_an_idle_practice_episode_expires_and_no_other(site):
    server = site.serve()
    idle, done, played_again = reset(server), finish(server, "missing_data")["episode_id"], reset(server)
    site.sql(LONG_AGO)
    step(server, played_again, ASK_OCCUPATION)
    site.spawn("worker")
    wait_until(lambda: record(server, idle)["status"] == "abandoned", 120)
    assert step(server, idle, ASK_OCCUPATION).status_code == 409
    assert [record(server, id)["status"] for id in (done, played_again)] == ["finished", "open"]


def test_prune_removes_old_practice_episodes_whole_and_nothing_else(site):
    server, owner = site.serve(), bearer(site.create_key("asha"))
    server.http.post("/batch", json={"calls": [{"type": "reset"}] * 600})
    finish(server, "missing_data")
    ranked = server.http.post("/api/v1/submissions/", json={"name": "Mine", "suite": "hard"}, headers=owner).json()
    site.run("eval", "--agent=oracle", "--task=scheme_discovery", "--cases=2")
    site.sql(LONG_AGO)
    recent = finish(server, "scheme_discovery")["episode_id"]

    def counts():
        return [
            site.sql(f"SELECT count(*) FROM episodes_{table}")[0][0]
            for table in ("episode", "persona", "step", "grade")
        ]

    before = counts()
    assert site.run("prune", "--dry-run").stdout.endswith(": 601.\n")
    assert counts() == before
    assert site.run("prune").stdout.endswith(": 601.\n")
    assert counts() == [ranked["cases"] + 3, ranked["cases"] + 3, 3, 3]
    assert record(server, recent)["score"] == 1


PRUNE_IN_MID_EXPORT = """
from concurrent.futures import ThreadPoolExecutor
from django.core.management import call_command
from django.db import connection
from django.utils import timezone
from episodes.upkeep import prune

def prune_first(execute, sql, *rest):
    if 'FROM "episodes_step"' in sql:
        ThreadPoolExecutor(1).submit(prune, timezone.now()).result()
    return execute(sql, *rest)

with connection.execute_wrapper(prune_first):
    call_command("export")
"""


def test_an_episode_that_is_pruned_in_mid_export_is_written_whole(site):
    finish(site.serve(), "missing_data")
    [exported] = map(json.loads, site.run("shell", "-v0", "-c", PRUNE_IN_MID_EXPORT).stdout.splitlines())
    assert (len(exported["steps"]), len(exported["grades"])) == (exported["step_count"], 1)
    assert site.sql("SELECT * FROM episodes_episode") == []
