from collections import Counter
from datetime import timedelta
from statistics import fmean

import pytest
from django.core.management import call_command
from django.db import IntegrityError
from django.utils import timezone

from deskbench.registry import find_task
from episodes.models import Episode
from leaderboard import services
from leaderboard.models import Submission
from leaderboard.suites import draw_suite
from tests.leaderboard.entries import CASES, account, play_out, played, row

URL = "/api/v1/submissions/"
NEW = {"name": "Mine", "suite": "hard"}


def test_the_score_is_the_mean_of_the_tasks_with_unplayed_cases_as_zero(api):
    asha = api("asha")
    opened = asha.post(URL, {"name": "Mine", "suite": "classic", "organization": "Lab", "link": None})
    assert (opened.status_code, opened.json()["cases"], opened.json()["score"]) == (201, 7 * CASES, None)
    id = opened.json()["id"]
    scores = play_out(Submission.objects.get(), lambda index: ["oracle", "random", None][index % 3])
    assert asha.get(f"{URL}{id}/").json()["remaining"] == list(range(2, 7 * CASES, 3))

    finished = asha.post(f"{URL}{id}/finish/").json()

    assert 0 < finished["score"] == pytest.approx(fmean(map(fmean, scores.values())))
    assert {task: each["mean"] for task, each in finished["tasks"].items()} == pytest.approx(
        {task: fmean(each) for task, each in scores.items()}
    )
    assert (finished["status"], finished["played"], finished["organisation"]) == ("finished", 19, "Lab")
    assert asha.post(f"{URL}{id}/finish/").json() == finished


def test_cases_are_fresh_secret_shuffled_and_keep_the_mix(settings):
    first, second = draw_suite("hard", "one"), draw_suite("hard", "two")
    settings.SECRET_KEY = "another server"
    seeds = [seed for drawn in (first, second, draw_suite("hard", "one")) for _, seed, _ in drawn]
    assert len(set(seeds)) == 600
    assert len({case.task_id for _, _, case in first[:50]}) == 2
    assert [case.kind for _, _, case in first] != [case.kind for _, _, case in second]
    kinds = Counter((case.task_id, case.kind) for _, _, case in first)
    for task_id in ("walk_in", "live_call"):
        for kind, share in find_task(task_id)[1].mix.items():
            assert abs(kinds[task_id, kind] - 100 * share) <= 1


@pytest.mark.parametrize(
    ("change", "field"),
    [
        ({"name": ""}, "name"),
        ({"name": "\u200b"}, "name"),
        ({"name": "x" * 201}, "name"),
        ({"name": "two\nlines"}, "name"),
        ({"name": "\u202edesrever"}, "name"),
        ({"name": ["a"]}, "name"),
        ({"model": "dsk_" + "a" * 48}, "model"),
        ({"suite": "easy"}, "suite"),
        ({"suite": None}, "suite"),
        ({"link": "javascript:alert(1)"}, "link"),
        ({"link": "javascript://example.org/%0Aalert(1)"}, "link"),
        ({"link": "https://me:secret@example.org/"}, "link"),
        ({"link": "http://[broken"}, "link"),
        ({"organisaton": "Lab"}, "organisaton"),
    ],
)
def test_a_malformed_submission_is_refused_by_field(api, change, field):
    reply = api("asha").post(URL, NEW | change)
    assert (reply.status_code, reply.json()["detail"][0]["loc"]) == (422, ["body", field])
    assert not Submission.objects.exists()


def test_a_body_that_is_no_object_and_a_missing_key_are_refused(api, client):
    assert api("asha").post(URL, [1]).status_code == 422
    assert client.post(URL, NEW, content_type="application/json").status_code == 401


def test_an_open_submission_is_its_owners_alone(api, client):
    asha, ravi = api("asha"), api("ravi")
    id = asha.post(URL, NEW).json()["id"]
    assert [each["id"] for each in asha.get(URL, {"mine": "true", "status": "open"}).json()["results"]] == [id]
    for stranger in (ravi, client):
        assert stranger.get(f"{URL}{id}/").status_code == 404
        assert stranger.get(URL).json()["results"] == []
    assert ravi.post(f"{URL}{id}/finish/").status_code == 404
    assert api("boss", is_staff=True).post(f"{URL}{id}/finish/").status_code == 404
    assert asha.get(f"{URL}nonsense/").status_code == 404
    asha.post(f"{URL}{id}/finish/")
    assert client.get(f"{URL}{id}/").json()["score"] == 0
    assert client.get(URL, {"mine": "true"}).json()["results"] == []


def test_the_quota_says_truly_when_the_next_may_be_opened(api):
    asha = api("asha")
    first, *_ = [asha.post(URL, NEW).json()["id"] for _ in range(5)]
    Submission.objects.filter(id=first).update(created_at=timezone.now() - timedelta(hours=20), hidden=True)
    refused = asha.post(URL, NEW)
    assert refused.status_code == 429
    assert 4 * 3600 - 120 < int(refused["Retry-After"]) <= 4 * 3600
    assert api("ravi").post(URL, NEW).status_code == 201
    Submission.objects.filter(id=first).update(created_at=timezone.now() - timedelta(hours=24))
    assert asha.post(URL, NEW).json()["owner_submissions"] == 6


def test_hiding_takes_an_entry_and_its_transcripts_off_the_site_until_it_is_shown(client, database):
    entry = played()
    episode = Episode.objects.first()
    pages = [f"{URL}{entry.id}/", f"/api/v1/episodes/{episode.id}/", f"/episodes/{episode.id}/"]
    pages += [entry.get_absolute_url(), f"/submissions/{entry.id}/episodes.jsonl", f"/compare/?a={entry.id}"]
    for hidden, status in ((True, 404), (False, 200)):
        services.set_hidden([entry.id], hidden)
        assert {client.get(page).status_code for page in pages} == {status}
        assert len(client.get("/api/v1/leaderboard/").json()["results"]) == (not hidden)


def test_an_entry_hidden_while_open_is_not_published_by_finishing(database):
    entry = services.open_submission(account("asha"), "hard", name="Rude")
    services.set_hidden([entry.id], True)
    services.finish_submission(entry.id)
    assert not Episode.objects.filter(published=True).exists()


def test_the_leaderboard_pages_through_ties_without_loss(client, database):
    ids = {str(row(f"e{number}", [1.0, 0.5, 0.0][number % 3]).id) for number in range(12)}
    seen, url = [], "/api/v1/leaderboard/?page_size=5"
    while url:
        page = client.get(url).json()
        seen, url = seen + page["results"], page["next"]
    assert [(each["score"], each["rank"]) for each in seen] == [(1, 1)] * 4 + [(0.5, 5)] * 4 + [(0, 9)] * 4
    assert {each["id"] for each in seen} == ids
    assert client.get("/api/v1/leaderboard/?suit=hard").status_code == 422
    assert client.get("/api/v1/leaderboard/?suite=easy").status_code == 422


@pytest.mark.parametrize("change", [{"table": "verified"}, {"score": None}, {"number": 1}])
def test_the_database_holds_the_invariants(database, change):
    row("first", 0.5)
    with pytest.raises(IntegrityError):
        Submission.objects.filter(id=row("second", 0.5).id).update(**change)


def test_the_routes_are_described_without_warnings(tmp_path):
    call_command("spectacular", "--fail-on-warn", "--file", tmp_path / "api.yaml")
    described = (tmp_path / "api.yaml").read_text()
    assert "/api/v1/submissions/{id}/finish/:" in described
    assert "/api/v1/leaderboard/:" in described


def test_only_its_owner_changes_a_submissions_details_and_only_while_it_is_open(api):
    owner = api("asha")
    path = f"/api/v1/submissions/{owner.post('/api/v1/submissions/', {'name': 'N', 'suite': 'hard'}).json()['id']}/"

    def change(client, **details):
        return client.patch(path, details, content_type="application/json")

    assert change(owner, organization="Acme").json()["organisation"] == "Acme"
    assert change(api("ravi", is_staff=True), organisation="Theirs").status_code == 404
    for details in ({"name": "Other"}, {"link": "javascript:alert(1)"}, {"colour": "red"}):
        assert change(owner, **details).status_code == 422
    owner.post(f"{path}finish/")
    assert change(owner, organisation="Late").status_code == 409
    assert [row["organisation"] for row in owner.get("/api/v1/leaderboard/?q=acme").json()["results"]] == ["Acme"]
