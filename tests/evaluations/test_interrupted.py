"""A run that no process may play."""

import json
from datetime import timedelta

import pytest
from django.utils import timezone

from deskbench.agents import Endpoint
from evaluations.creation import create_run
from evaluations.models import Run
from evaluations.playing.sweep import wake_running_runs
from evaluations.selectors import state_of
from evaluations.services import start_run
from evaluations.spec import RunSpec
from leaderboard.entries import start_next_baseline
from tests.evaluations.in_process import command
from workers.heartbeats import beat
from workers.queues import EVALUATIONS

pytestmark = pytest.mark.django_db
CASES = {"tasks": ["missing_data"], "cases": 1}


@pytest.fixture(autouse=True)
def worker(monkeypatch):
    """This process stands for a shared worker, which takes no messages."""
    monkeypatch.setattr("evaluations.playing.sweep.wake", lambda *_: None)
    beat("shared", [EVALUATIONS])


def an_hour_passes():
    Run.objects.update(tended_at=timezone.now() - timedelta(hours=1))
    wake_running_runs()


def test_a_run_whose_command_was_killed_says_how_to_go_on_and_blocks_no_baseline(admin_client, monkeypatch):
    run = create_run(RunSpec(agent="json:dumps", **CASES), allow_code=True)
    start_run(run)
    baselines = []
    monkeypatch.setattr("leaderboard.entries.missing_baselines", lambda: baselines.append("asked") or [])
    start_next_baseline()
    assert (state_of(run), baselines) == (("running", ""), [])

    an_hour_passes()
    start_next_baseline()
    assert baselines == ["asked"]
    pages = [f"/api/v1/runs/{run.id}/", "/api/v1/runs/?status=interrupted", f"/admin/evaluations/run/{run.id}/change/"]
    for text in (command("runs"), command("show", run.id), *(admin_client.get(page).text for page in pages)):
        assert "interrupted" in text.lower()
        assert f"deskbench eval --resume {run.id}" in text
    assert "Interrupted" in admin_client.get("/admin/evaluations/run/").text
    assert json.loads(command("runs", "--status=running", "--json"))["runs"] == []

    start_run(run)
    assert state_of(run) == ("running", "")


def test_a_changed_secret_key_interrupts_a_models_run_until_staff_resume_it(admin_client, settings, monkeypatch):
    monkeypatch.setenv("API_BASE_URL", "http://127.0.0.1:9/v1")
    run = create_run(RunSpec(model="m", **CASES))
    start_run(run, Endpoint.from_environment())
    an_hour_passes()
    assert state_of(run)[0] == "running"

    settings.SECRET_KEY_FALLBACKS, settings.SECRET_KEY = [settings.SECRET_KEY], "another"
    an_hour_passes()
    assert state_of(run)[0] == "interrupted"
    assert admin_client.post(f"/api/v1/runs/{run.id}/resume/").json()["status"] == "running"
    an_hour_passes()
    assert state_of(run)[0] == "running"
