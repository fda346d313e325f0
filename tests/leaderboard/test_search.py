"""The board's search, on both databases."""

from importlib import import_module
from types import SimpleNamespace

from django.apps import apps
from django.db import connection

from leaderboard.models import Submission
from tests.leaderboard.entries import row
from tests.support.servers import bearer

FOUND = {
    "émile": ["Émile"],
    "EMILE": ["Émile"],
    "e\u0301mile": ["Émile"],
    "strasse": ["Émile"],
    "acme kestrel": ["Kestrel"],
    "Acme’s  Kestrel": ["Kestrel"],
    "100%": ["Kestrel"],
    "k_strel": [],
    "कमल": ["Kestrel"],
    "acme émile": [],
    "SEARCHER": ["Émile", "Kestrel"],
}


def test_each_word_is_found_in_any_field_whatever_its_case_or_accents(shared_site):
    http, headers = shared_site.server.http, bearer(shared_site.create_key("searcher"))
    entries = [{"name": "Kestrel", "organisation": "Acme", "model": "100% कमल"}, {"name": "Émile", "model": "Straße"}]
    for details in entries:
        id = http.post("/api/v1/submissions/", json={**details, "suite": "hard"}, headers=headers).json()["id"]
        http.post(f"/api/v1/submissions/{id}/finish/", headers=headers).raise_for_status()

    def search(words):
        results = http.get("/leaderboard.json", params={"q": words, "sort": "name"}).json()["results"]
        return [entry["name"] for entry in results]

    assert {words: search(words) for words in FOUND} == FOUND


def test_an_entry_follows_its_owners_new_name(database, client):
    owner = row("Kestrel", 0.5).owner
    owner.username = "ravi"
    owner.save()
    assert [len(client.get(f"/leaderboard.json?q={name}").json()["results"]) for name in ("asha", "ravi")] == [0, 1]


def test_an_upgrade_makes_old_entries_searchable_and_drops_their_right_decisions(database):
    row("Émile", 0.5)
    faults = [{"type": "outcome", "name": "optimal"}, {"type": "outcome", "name": "suboptimal"}]
    Submission.objects.update(search_text="", breakdown={"kinds": [], "faults": faults})
    migration = import_module("leaderboard.migrations.0002_search_text_and_true_faults")
    migration.bring_entries_up_to_date(apps, SimpleNamespace(connection=connection))
    entry = Submission.objects.get()
    assert (entry.search_text.split(), entry.breakdown["faults"]) == (["emile", "asha"], faults[1:])
