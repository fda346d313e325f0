"""Verified entries, baselines and the periodic jobs, with the test in the workers' place."""

from datetime import timedelta

import pytest
from asgiref.sync import async_to_sync
from django.utils import timezone

from deskbench.errors import Conflict, NotFound
from deskbench.options import ResetOptions
from episodes.models import Episode, Grade
from episodes.play.calls import Caller, StepCall
from episodes.play.service import play
from evaluations.models import Run
from leaderboard import entries, services, sweep
from leaderboard.models import Submission
from tests.leaderboard.entries import account, play_out, row
from workers.heartbeats import beat

pytestmark = pytest.mark.usefixtures("database")
START = "/admin/leaderboard/submission/add/"


def test_only_staff_start_a_verified_entry_and_nobody_can_play_it(visitor):
    form = {"agent": "oracle", "suite": "hard"}
    assert visitor("asha").post(START, form).url.startswith("/admin/login/")
    assert visitor("boss", is_staff=True).post(START, form).status_code == 302
    entry, episode = Submission.objects.get(), str(Episode.objects.first().id)
    assert (entry.table, entry.name, entry.run.status) == ("verified", "oracle", "running")
    for caller in (Caller(), Caller(account("asha").pk), Caller(account("boss").pk, is_staff=True)):
        with pytest.raises(NotFound):
            async_to_sync(play.step)(caller, StepCall(episode, {"action_type": "escalate", "agent_response": ""}))
        with pytest.raises(NotFound):
            async_to_sync(play.reset)(caller, None, ResetOptions(submission=str(entry.id), index=0))


@pytest.mark.parametrize("form", [{}, {"agent": "os:system"}, {"agent": "silence"}, {"model": "m", "link": "data:x"}])
def test_the_admin_explains_an_entry_that_cannot_be_started(visitor, form):
    assert "errorlist" in visitor("boss", is_staff=True).post(START, {"suite": "hard", **form}).text
    assert not Submission.objects.exists()


def test_staff_hide_an_entry_and_cannot_edit_its_score(visitor):
    entry, staff = row("Rude", 0.5), visitor("boss", is_staff=True)
    staff.post("/admin/leaderboard/submission/", {"action": "hide", "_selected_action": [entry.id]})
    assert staff.post(f"/admin/leaderboard/submission/{entry.id}/change/", {"score": 1}).status_code == 403
    assert Submission.objects.values_list("hidden", "score").get() == (True, 0.5)


def test_after_a_day_a_community_entry_is_finished_but_a_verified_one_waits_to_be_whole(visitor):
    visitor("boss", is_staff=True).post(START, {"agent": "oracle", "suite": "hard"})
    verified, late = Submission.objects.get(), services.open_submission(account("asha"), "hard", name="late")
    for entry in (verified, late):
        play_out(entry, lambda index: index and "oracle")
    Submission.objects.update(created_at=timezone.now() - timedelta(hours=24))
    services.open_submission(account("asha"), "hard", name="young")
    sweep.finish_overdue()
    entries.publish_whole_entries()
    with pytest.raises(Conflict):
        services.finish_submission(verified.id)
    assert list(Submission.objects.filter(status="finished").values_list("name", "played")) == [("late", 7)]
    assert not Episode.objects.filter(group=verified.id, published=True).exists()


def test_baselines_start_one_at_a_time_and_again_for_new_task_versions():
    missing = entries.missing_baselines()
    assert missing[:3] == [("expert", name) for name in ("oracle", "random", "do_nothing")]
    assert missing[-6:] == [(s, a) for s in ("hard", "classic") for a in ("oracle", "random", "fixed_script")]
    entries.start_next_baseline()
    entries.start_next_baseline()
    assert Submission.objects.values_list("table", "suite", "name").get() == ("baseline", "expert", "oracle")
    assert ("expert", "oracle") not in entries.missing_baselines()
    Submission.objects.update(versions="casework@0")
    assert ("expert", "oracle") in entries.missing_baselines()


def test_baselines_wait_for_a_shared_worker_and_can_be_turned_off(monkeypatch, settings):
    woken = []
    monkeypatch.setattr(sweep, "wake", woken.append)
    beat("private", ["eval-1"])
    sweep.tend_baselines()
    beat("shared", ["default", "evaluations"])
    settings.DESKBENCH_BASELINES = False
    sweep.tend_baselines()
    assert woken == []
    settings.DESKBENCH_BASELINES = True
    sweep.tend_baselines()
    assert woken == [sweep.BASELINE_TASK]


@pytest.mark.parametrize(
    ("cause", "endpoint", "status"),
    [("provider", "one", "running"), ("stopped", "one", "failed"), ("provider", "another", "failed")],
)
def test_an_outage_is_retried_on_the_same_endpoint_and_a_wrong_key_is_not(
    visitor, monkeypatch, cause, endpoint, status
):
    visitor("boss", is_staff=True).post(START, {"model": "m", "suite": "hard"})
    then = timezone.now() - timedelta(minutes=1)
    Run.objects.update(status="failed", created_at=then, finished_at=then, endpoint="http://one.invalid/v1")
    Run.objects.get().attempts.update(status="unscored", cause=cause)
    monkeypatch.setenv("API_BASE_URL", f"http://{endpoint}.invalid/v1")
    beat("shared", ["evaluations"])
    sweep.resume_after_outages()
    assert Run.objects.get().status == status


def test_the_sweeper_brings_late_grades_to_the_board():
    entry = services.open_submission(account("asha"), "classic", name="Judged")
    play_out(entry)
    bank = Episode.objects.filter(environment="banksupport")
    Grade.objects.bulk_create(Grade(episode=each, source="judge", status="pending") for each in bank)
    assert services.finish_submission(entry.id).judge_score is None
    Grade.objects.filter(source="judge").update(status="done", score=0, model="first")
    sweep.refresh_judgements()
    assert Submission.objects.get().judge_score == pytest.approx(4 / 7)

    Grade.objects.bulk_create(
        Grade(episode=each, source="judge", status="done", score=1, model="next") for each in bank
    )
    Submission.objects.update(judge_checked_at=timezone.now() - timedelta(minutes=2))
    sweep.refresh_judgements()
    assert Submission.objects.values_list("judge_model", "judge_score").get() == ("next", 1)
