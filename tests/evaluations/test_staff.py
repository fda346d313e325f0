"""The API and the admin."""

import html
import re
import threading

import pytest

from evaluations.models import Run
from evaluations.playing.drain import drain_run
from tests.support.interviewer import TASK, interviewer
from tests.support.model_endpoint import Reply
from tests.support.programs import wait_until
from tests.support.servers import bearer

RUNS = "/api/v1/runs/"
FORM = {"suite": "hard", "tasks": [TASK], "cases": 3, "repeats": 1, "seed": 0, "concurrency": 2}


def test_staff_start_watch_cancel_and_resume_a_run_on_the_workers_endpoint(site, endpoint):
    answer = interviewer()
    endpoint.handler = lambda call: answer(call) if call.number < 6 else Reply(hang=True)
    http = site.serve(worker=True, API_BASE_URL=endpoint.url).http
    http.headers.update(bearer(site.create_key("boss", staff=True)))

    started = http.post(RUNS, json={"model": "m", "task": TASK, "cases": 5, "concurrency": 1})
    assert started.status_code == 201
    url = f"{RUNS}{started.json()['id']}/"
    wait_until(lambda: http.get(url).json()["n"] == 2, 120, "two attempts")
    assert http.post(f"{url}cancel/").json()["status"] == "cancelled"
    wait_until(lambda: site.sql("SELECT count(*) FROM evaluations_share") == [(0,)], 60, "the worker to let go")

    endpoint.handler = answer
    assert http.post(f"{url}resume/").json()["status"] == "running"
    wait_until(lambda: http.get(url).json()["status"] == "completed", 120, "the run")
    (listed,) = http.get(RUNS, params={"status": "completed"}).json()["results"]
    assert (listed["n"], listed["mean"], listed["endpoint"]) == (5, 1, endpoint.url)
    attempts = http.get(f"{url}attempts/").json()["results"]
    assert [http.get(f"/api/v1/episodes/{item['episode_id']}/").json()["score"] for item in attempts] == [1] * 5


def test_runs_are_for_staff(client, django_user_model):
    assert client.get(RUNS).status_code == 401
    client.force_login(django_user_model.objects.create_user("visitor"))
    assert client.get(RUNS).status_code == 403
    assert client.post(RUNS, {"agent": "oracle"}, "application/json").status_code == 403
    assert client.post("/admin/evaluations/run/add/", {**FORM, "agent": "oracle"}).status_code == 302
    assert not Run.objects.exists()


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ({"agent": "json:dumps"}, "Only built-in agents"),
        ({"model": "m", "api_base_url": "anywhere"}, "Unknown field 'api_base_url'"),
        ({"model": "m", "agent": "oracle"}, "either a model or an agent"),
        ({"model": "a\nb"}, "printable"),
        ({"agent": "oracle", "cases": 10**9}, "less than or equal"),
        ({"agent": "oracle", "tasks": ["nothing"]}, "Unknown task"),
        ({"model": "m", "input_price": 1}, "both parts"),
        ([], "Expected a dictionary"),
    ],
)
def test_a_bad_run_is_refused_by_name(admin_client, body, cause):
    response = admin_client.post(RUNS, body or "[]", "application/json")
    assert (response.status_code, Run.objects.count()) == (422, 0)
    assert cause in response.json()["detail"][0]["msg"]


def test_an_unknown_run_is_not_found(admin_client):
    assert admin_client.get(f"{RUNS}nonsense/").status_code == 404


@pytest.mark.django_db(transaction=True)
def test_every_score_in_the_admin_leads_to_transcripts(admin_client):
    form = {**FORM, "agent": "oracle", "tasks": ["walk_in"]}
    page = admin_client.post("/admin/evaluations/run/add/", form, follow=True)
    assert page.headers["Refresh"]
    drain_run(str(Run.objects.get().id), threading.Event())

    page = admin_client.get(page.request["PATH_INFO"])
    links = re.findall(r'href="(/admin/evaluations/attempt/\?[^"]*)"', page.text)
    assert "Refresh" not in page.headers
    assert len(links) > 6
    for link in links:
        transcripts = re.findall(r'href="([^"]*)">Read<', admin_client.get(html.unescape(link)).text)
        assert bool(transcripts) != ("unscored" in link)
        assert all(admin_client.get(url).status_code == 200 for url in transcripts[:1])
    assert "3 of 3" in admin_client.get("/admin/evaluations/run/").text


def test_the_admin_explains_a_bad_run_keeps_names_as_text_and_cancels(admin_client):
    assert (
        "must be from 1 to" in admin_client.post("/admin/evaluations/run/add/", {**FORM, "model": "m", "cases": 0}).text
    )
    page = admin_client.post("/admin/evaluations/run/add/", {**FORM, "model": "<script>x</script>"}, follow=True)
    assert "<script>x" not in page.text
    admin_client.post("/admin/evaluations/run/", {"action": "cancel", "_selected_action": Run.objects.get().id})
    assert Run.objects.get().status == "cancelled"
