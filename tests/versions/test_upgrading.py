"""What was begun before a new version was installed, and the board after it."""

import json
import threading
from dataclasses import replace
from pathlib import Path

import pytest
from asgiref.sync import async_to_sync
from django.core.management import call_command
from django.test import Client

from deskbench import registry
from deskbench.errors import Conflict, InvalidRequest
from deskbench.options import Base, ResetOptions
from deskbench.registry import find_task, get_desk
from deskbench.verify import verify
from episodes.export import as_chat
from episodes.keys import create_key
from episodes.models import Episode
from episodes.persona_sets import import_set
from episodes.play.calls import WORKER, StepCall
from episodes.play.service import PlayService
from episodes.selectors import of_tasks
from evaluations.comparison import compare
from evaluations.creation import create_run
from evaluations.playing.drain import drain_run
from evaluations.services import start_run
from evaluations.spec import RunSpec
from leaderboard import entries, services
from leaderboard.models import Submission
from leaderboard.ranking import standings
from leaderboard.records import episode_lines
from leaderboard.suites import current_versions
from schemeenv.env.applicants import read_applicants
from tests.leaderboard.entries import CASES, account, play_out, row
from tests.support.play import oracle
from tests.support.servers import bearer

APPLICANTS = Path(__file__).parents[2] / "examples" / "applicants.csv"


@pytest.fixture(autouse=True)
def database(transactional_db, monkeypatch):
    monkeypatch.setattr("leaderboard.suites.CASES_PER_TASK", CASES)


def played(run):
    start_run(run)
    drain_run(str(run.id), threading.Event())
    run.refresh_from_db()
    return run


def begin(task_id, **options):
    base = Base(find_task(task_id)[0])
    return async_to_sync(PlayService().reset)(WORKER, base, ResetOptions(task_id=task_id, **options))


def finish(reply):
    """Each step on a service that has never seen the episode, so it is rebuilt from its rows."""
    metadata = reply["observation"]["metadata"]
    policy = oracle(f"{metadata['task_id']}@{metadata['task_version']}")
    while not reply["done"]:
        reply = async_to_sync(PlayService().step)(WORKER, StepCall(reply["episode_id"], policy(reply["observation"])))
    return Episode.objects.get(id=reply["episode_id"])


def test_an_open_episode_goes_on_and_is_exported_under_its_own_version(upgrade, tmp_path):
    opening = begin("live_call", seed=3)
    upgrade()
    old, new = finish(opening), finish(begin("live_call", seed=3))
    assert (old.score, new.score, new.task_version) == (1, 0.5, old.task_version + 1)
    assert sum(as_chat(old)["rewards"]) == pytest.approx(1)
    assert of_tasks(Episode.objects.all(), ["live_call"]).count() == 2
    call_command("export", "--format=messages", f"--task=live_call@{old.task_version}", f"--out={tmp_path / 'out'}")
    assert json.loads((tmp_path / "out").read_text())["id"] == str(old.id)
    staff = bearer(create_key(account("staff", is_staff=True)))
    listed = Client().get("/api/v1/episodes/", {"task_version": new.task_version}, headers=staff).json()["results"]
    assert [each["id"] for each in listed] == [str(new.id)]
    with pytest.raises(InvalidRequest, match="no version 99"):
        of_tasks(Episode.objects.all(), ["live_call@99"])


def test_an_imported_set_plays_under_any_version_that_has_the_same_cases(upgrade):
    import_set("office", "schemeenv", read_applicants(APPLICANTS, version=1))
    upgrade()
    first, newest = (finish(begin("walk_in", split="office", index=0, version=version)) for version in (1, None))
    assert (first.score, newest.score, first.persona_id) == (1, 0.5, newest.persona_id)
    runs = [create_run(RunSpec(agent="oracle", split="office", tasks=tasks)) for tasks in (["walk_in@1"], [])]
    assert [played(run).mean for run in runs] == [1, 0.5]

    desk = get_desk("schemeenv")
    desk.tasks = desk.tasks | {"walk_in": replace(desk.tasks["walk_in"], case_version=2)}
    with pytest.raises(InvalidRequest, match="Play it as walk_in@1"):
        begin("walk_in", split="office", index=0)
    with pytest.raises(InvalidRequest, match="Play it as walk_in@1"):
        create_run(RunSpec(agent="oracle", split="office"))


def test_a_run_finishes_under_the_versions_it_began_with_and_is_not_compared_with_others(upgrade):
    spec = RunSpec(agent="oracle", cases=2)
    begun = create_run(spec)
    upgrade()
    named = replace(spec, tasks=[f"{task_id}@{version}" for task_id, version in begun.task_versions.items()])
    old, again, new = played(begun), played(create_run(named)), played(create_run(spec))
    assert (old.mean, again.mean, new.mean) == (1, 1, 0.5)
    assert compare(old, again)["cases"] == 4
    with pytest.raises(Conflict, match="cannot be compared"):
        compare(old, new)
    with pytest.raises(InvalidRequest, match="one version of walk_in"):
        create_run(replace(spec, tasks=["walk_in", "walk_in@1"]))


def test_an_open_submission_finishes_and_replays_under_its_versions(upgrade):
    submission = services.open_submission(account("asha"), "hard", name="Begun before")
    spec = RunSpec(agent="oracle", suite="hard")
    verified = entries.create_entry(spec, entries.describe_entry(spec))
    upgrade()
    assert Client().get("/", {"versions": submission.versions}).status_code == 200
    play_out(submission)
    played(verified)
    entries.publish_whole_entries()
    finished = services.finish_submission(submission.id)
    assert set(Submission.objects.values_list("score", "versions")) == {(1, submission.versions)}
    assert submission.versions != current_versions("hard")
    replayed = verify(b"".join(episode_lines(standings([finished])[0])).decode().split("\n"))
    assert (replayed.problems, replayed.estimate.mean) == ([], 1)


def test_the_board_starts_afresh_and_links_to_the_earlier_one(upgrade):
    old = [row("Earlier best", 0.9), row("Earlier second", 0.5), row("oracle", 1, table="baseline")]
    assert ("hard", "oracle") not in entries.missing_baselines()
    upgrade()
    new = row("Newcomer", 0.1)
    assert ("hard", "oracle") in entries.missing_baselines()
    assert [standing.rank for standing in standings([*old, new])] == [1, 2, None, 1]
    board = Client().get("/?suite=hard", headers={"Accept": "text/html"}).text
    assert "Newcomer" in board and "Earlier best" not in board
    link = f"?suite=hard&amp;versions={old[0].versions.replace('@', '%40').replace(',', '%2C')}"
    assert link in board and "(2 entries)" in board
    earlier = Client().get("/" + link.replace("&amp;", "&"), headers={"Accept": "text/html"}).text
    assert "Earlier best" in earlier and "Newcomer" not in earlier
    notices = ["earlier task versions" in Client().get(entry.get_absolute_url()).text for entry in (old[0], new)]
    assert notices == [True, False]


def test_a_third_desk_that_calls_its_task_hard_changes_nothing_on_the_board(monkeypatch):
    monkeypatch.syspath_prepend(APPLICANTS.parent / "returns_desk")
    from returns_desk import TASK, ReturnsDesk

    before = current_versions("hard"), entries.missing_baselines()
    desk = ReturnsDesk()
    desk.tasks = {TASK.id: replace(TASK, suite="hard")}
    monkeypatch.setitem(registry.all_tasks(), TASK.id, (desk, desk.tasks[TASK.id]))
    assert (current_versions("hard"), entries.missing_baselines()) == before
