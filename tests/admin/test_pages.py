"""What the admin's lists and pages say, and where their links and buttons lead."""

import html
import re
import threading
from datetime import timedelta
from importlib import import_module

import pytest
from django.apps import apps
from django.contrib import admin
from django.utils import timezone

from episodes.models import Episode, Grade, Persona
from evaluations.models import Run
from evaluations.playing.drain import drain_run
from evaluations.playing.records import RunRecords
from evaluations.services import cancel_run, stop_run
from evaluations.summary import summarise
from leaderboard.models import Submission
from tests.admin.records import act, finished, listed, running
from tests.leaderboard.entries import row


def page_of(record):
    return f"/admin/{record._meta.app_label}/{record._meta.model_name}/{record.pk}/change/"


def buttons(client, record):
    return re.findall(r'name="action" value="\w+">([^<]+)', client.get(page_of(record)).text)


def test_a_run_opened_from_a_filtered_list_links_to_its_own_attempts(admin_client):
    run = running()
    for each in (run, running()):
        each.attempts.update(status="scored", score=1, outcome="optimal")
    page = admin_client.get(page_of(run), {"_changelist_filters": "status__exact=running&o=2"}).text
    links = re.findall(r'href="/admin/(evaluations/attempt/\?[^"]*)"', page)
    assert len(links) >= 6
    for link in links:
        runs = {attempt.run_id for attempt in listed(admin_client, html.unescape(link))}
        assert runs == (set() if "unscored" in link else {run.id})


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("stop", [cancel_run, lambda run: stop_run(run, "A wrong key.")])
def test_attempts_that_come_in_after_a_run_has_stopped_count_in_its_mean(monkeypatch, stop):
    run, record = running(), RunRecords.record

    def stop_first(self, results):
        stop(run)
        record(self, results)

    monkeypatch.setattr(RunRecords, "record", stop_first)
    drain_run(str(run.id), threading.Event())
    run.refresh_from_db()
    summary = summarise(run)
    assert (run.mean, [run.low, run.high]) == (1, summary["ci95"])
    assert run.status != "completed"


def test_a_stale_mean_is_migrated_and_rounded_alike_in_the_list_and_on_the_page(admin_client):
    run = running(repeats=2)
    cancel_run(run)
    run.attempts.filter(case__lt=3).update(status="scored", score=0.3125)
    import_module("evaluations.migrations.0005_means_of_stopped_runs").count_late_attempts(apps, None)
    run.refresh_from_db()
    assert (run.mean, [run.low, run.high]) == (0.3125, summarise(run)["ci95"])
    assert "0.313 (" in admin_client.get("/admin/evaluations/run/").text
    assert "<strong>0.313<" in admin_client.get(page_of(run)).text


def test_a_run_offers_only_what_can_be_done(admin_client):
    live, stalled, over, own = (running() for _ in range(4))
    Run.objects.filter(id=stalled.id).update(tended_at=timezone.now() - timedelta(hours=1))
    Run.objects.filter(id=own.id).update(kind="custom")
    cancel_run(over)
    cancel_run(own)
    offered = [buttons(admin_client, run) for run in (live, stalled, over, own)]
    assert offered == [["Cancel"], ["Cancel", "Resume"], ["Resume"], []]
    assert f"eval --resume {own.id}" in admin_client.get(page_of(own)).text
    assert listed(admin_client, "evaluations/run/?status__exact=interrupted") == [stalled]
    assert listed(admin_client, "evaluations/run/?status__exact=running") == [live]


@pytest.mark.parametrize(
    ("run", "state", "label"),
    [
        ({}, "open", "Open"),
        ({"status": "failed", "error": "A <wrong> key."}, "failed", "Run failed"),
        ({"status": "partial"}, "failed", "Run failed"),
        ({"status": "cancelled"}, "cancelled", "Run cancelled"),
        ({"tended_at": "2020-01-01T00:00Z"}, "interrupted", "Run interrupted"),
    ],
)
def test_an_entry_says_how_its_run_stands(admin_client, run, state, label):
    about = {"name": "Entry", "table": "verified", "suite": "hard", "versions": "walk_in@1", "cases": 3}
    entry, done = Submission.objects.create(run=running(), **about), row("Done", 0.5)
    Run.objects.update(**run, finished_at=timezone.now() if "status" in run else None)
    assert listed(admin_client, f"leaderboard/submission/?status__exact={state}") == [entry]
    assert listed(admin_client, "leaderboard/submission/?status__exact=finished") == [done]
    assert f'field-state">{label}<' in admin_client.get("/admin/leaderboard/submission/").text
    page = admin_client.get(page_of(entry)).text
    assert ("not published" in page) == bool(run)
    assert html.escape(run.get("error", "")) in page
    assert ("stopped short" in admin_client.get(entry.get_absolute_url()).text) == ("status" in run)


def test_the_failed_filter_goes_by_the_last_judgement(admin_client):
    histories = [["failed"], ["done", "failed"], ["failed", "done"], ["failed", "pending"], []]
    episodes = [finished(judgements=history) for history in histories]
    assert set(listed(admin_client, "episodes/episode/?judged=failed")) == set(episodes[:2])


def test_the_judge_is_offered_only_where_it_can_grade(admin_client, settings):
    call = finished()
    assert buttons(admin_client, call) == []
    assert "Ask the judge" not in admin_client.get("/admin/banksupport/call/").text
    settings.JUDGE_MODEL = "judge"
    assert "Ask the judge" in admin_client.get("/admin/banksupport/call/").text
    assert buttons(admin_client, call) == ["Ask the judge"]
    assert buttons(admin_client, finished(judgements=["failed"])) == ["Ask the judge again"]
    unfinished = finished(status="open", score=None, rules_score=None)
    for episode in (finished("walk_in"), finished(judgements=["pending"]), unfinished):
        assert buttons(admin_client, episode) == []


def test_judge_grades_are_dated_and_one_counts(admin_client):
    episode = finished(judgements=["done", "done", "failed"])
    for day, grade in enumerate(episode.grades.filter(source="judge"), 1):
        Grade.objects.filter(id=grade.id).update(finished_at=f"2026-03-0{day}T10:00Z")
    transcript = admin_client.get(page_of(episode)).text
    marks = re.findall(r"the one that counts|2026-03-0\d", transcript)
    assert marks == ["2026-03-01", "the one that counts", "2026-03-02", "2026-03-03"]
    grades = admin_client.get("/admin/episodes/grade/").text
    assert re.findall(r'field-counts">yes<.*?field-dated">(\S+)', grades) == ["2026-03-02"]


def test_a_flag_is_matched_whole(admin_client):
    rude = finished(flags="false_guarantee rude")
    finished(flags="crude")
    assert [call.id for call in listed(admin_client, "banksupport/call/?flag=rude")] == [rude.id]


def test_a_capped_count_says_that_there_are_more(admin_client, monkeypatch):
    monkeypatch.setattr("episodes.admin_tools.MOST_LISTED", 2)
    monkeypatch.setattr(admin.site.get_model_admin(Run), "list_per_page", 1)
    running(), running()
    assert "2+" not in admin_client.get("/admin/evaluations/run/?q=oracle").text
    running()
    page = admin_client.get("/admin/evaluations/run/?q=oracle").text
    assert [text for text in ("2+ results", "Select all 2+ runs", "All 2+", "the first 2,") if text not in page] == []


def test_an_action_returns_to_the_page_that_it_was_taken_on(admin_client, settings):
    settings.JUDGE_MODEL = "judge"
    for record, action in ((running(), "cancel"), (row("Rude", 0.5), "hide"), (finished(), "regrade")):
        here = f"{page_of(record)}?_changelist_filters=o%3D2"
        target, back = re.search(
            r'(?s)"record-actions" method="post" action="/admin/([^"]+)".*?name="back" value="([^"]+)"',
            admin_client.get(here).text,
        ).groups()
        assert act(admin_client, target, action, record, back=html.unescape(back)).url == here
        assert act(admin_client, target, action, record, back="//elsewhere.invalid/").url == f"/admin/{target}"


def test_an_action_that_empties_the_last_page_keeps_the_filter(admin_client, monkeypatch):
    monkeypatch.setattr(admin.site.get_model_admin(Run), "list_per_page", 1)
    oldest, middle, _ = running(), running(), running()
    url = act(admin_client, "evaluations/run/?status__exact=running&p=3", "cancel", oldest, index=0).url
    assert listed(admin_client, url.removeprefix("/admin/")) == [middle]


def test_no_page_shows_a_raw_dict(admin_client):
    episode, run = finished(), running(agent="", model="m", temperature=0.5, system_prompt="Be <brief>.")
    criteria = {"empathy": {"weight": 0.2, "score": 1, "reason": "Was <kind>.", "judged": True}}
    Grade.objects.update(criteria=criteria, details={"records": [], "tags": {"skill": ["identity"]}, "figures": {}})
    Persona.objects.update(collection="mine", position=1)
    shown = {run: "Be &lt;brief&gt;.", Grade.objects.get(): "Was &lt;kind&gt;.", Persona.objects.get(): "<dt>"}
    shown |= {run.attempts.first(): "", row("Entry", 0.5): "", Episode.objects.get(id=episode.id): ""}
    for record, text in shown.items():
        page = admin_client.get(page_of(record)).text
        assert text in page
        assert not re.search(r"[{\[](&#x27;|&quot;)|>\{\}<", page), record
