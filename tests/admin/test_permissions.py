from importlib import import_module

import pytest
from django.apps import apps
from django.contrib import admin
from django.contrib.auth.models import Group, Permission, User

from deskbench_config.operators import GROUP, make_operator
from episodes.keys import create_key
from episodes.models import ApiKey, Grade
from evaluations.models import Run
from evaluations.services import cancel_run
from leaderboard.models import Submission
from tests.admin.records import RUN_FORM, act, finished, running
from tests.leaderboard.entries import row
from tests.releases.pinned import read_bytes, read_lines
from tests.support.servers import bearer

LISTS = {
    "view_episode": {"episodes/episode", "banksupport/call", "schemeenv/interview"},
    "view_call": {"banksupport/call"},
    "view_grade": {"episodes/grade"},
    "view_persona": {"episodes/persona"},
    "view_apikey": {"episodes/apikey"},
    "view_run": {"evaluations/run", "evaluations/attempt"},
    "view_submission": {"leaderboard/submission"},
}
VIEWS = list(LISTS)


def open_lists(client):
    pages = (model._meta.label_lower.replace(".", "/") for model in admin.site._registry)
    return {page for page in pages if client.get(f"/admin/{page}/").status_code != 403}


@pytest.mark.parametrize("permission", [None, *LISTS])
def test_each_list_needs_its_permission(staff, permission):
    client = staff(*filter(None, [permission]))
    assert open_lists(client) == LISTS.get(permission, set())


def test_the_api_and_the_site_show_staff_no_more_than_the_admin(staff):
    episode, entry = finished(purpose="evaluation"), row("Rude", 0.5, hidden=True)
    paths = [f"/api/v1/episodes/{episode.id}/", f"/api/v1/submissions/{entry.id}/", "/api/v1/runs/"]
    for client, expected in ((staff(), [404, 404, 403]), (staff(*VIEWS), [200, 200, 200])):
        assert [client.get(path).status_code for path in paths] == expected


def test_permissions_give_nothing_to_an_account_that_is_not_staff(staff):
    client = staff("view_run")
    User.objects.update(is_staff=False)
    assert client.get("/api/v1/runs/").status_code == 403


def state():
    fields = {Run: "status", Submission: "hidden", ApiKey: "revoked_at", Grade: "status"}
    return [sorted(model.objects.values_list("pk", field)) for model, field in fields.items()]


def new_key(owner):
    create_key(owner)
    return ApiKey.objects.get(owner=owner)


DEEDS = {
    "start": ("add_run", lambda client, _: client.post("/admin/evaluations/run/add/", RUN_FORM)),
    "start by API": (
        "add_run",
        lambda client, _: client.post("/api/v1/runs/", RUN_FORM | {"suite": None}, "application/json"),
    ),
    "cancel": ("change_run", lambda client, made: act(client, "evaluations/run/", "cancel", made["run"])),
    "cancel by API": ("change_run", lambda client, made: client.post(f"/api/v1/runs/{made['run'].id}/cancel/")),
    "resume": ("change_run", lambda client, made: act(client, "evaluations/run/", "resume", made["over"])),
    "resume by API": ("change_run", lambda client, made: client.post(f"/api/v1/runs/{made['over'].id}/resume/")),
    "enter": (
        "add_submission",
        lambda client, _: client.post("/admin/leaderboard/submission/add/", {"model": "m", "suite": "hard"}),
    ),
    "hide": ("change_submission", lambda client, made: act(client, "leaderboard/submission/", "hide", made["entry"])),
    "show": ("change_submission", lambda client, made: act(client, "leaderboard/submission/", "show", made["hidden"])),
    "regrade": ("add_grade", lambda client, made: act(client, "banksupport/call/", "regrade", made["call"])),
    "revoke": ("change_apikey", lambda client, made: act(client, "episodes/apikey/", "revoke", made["key"])),
}


@pytest.mark.parametrize("name", DEEDS)
def test_each_deed_needs_its_permission(staff, settings, monkeypatch, name):
    monkeypatch.setattr("leaderboard.suites.CASES_PER_TASK", 2)
    settings.JUDGE_MODEL = "judge"
    made = {"run": running(), "over": running(), "call": finished(), "key": new_key(User.objects.create_user("ravi"))}
    made |= {"entry": row("Shown", 0.5), "hidden": row("Hidden", 0.5, hidden=True)}
    cancel_run(made["over"])
    (needed, deed), before = DEEDS[name], state()
    others = {permission for permission, _ in DEEDS.values()} - {needed}
    for client in (staff(), staff(*VIEWS, *others)):
        assert (deed(client, made).status_code, state()) == (403, before)
    deed(staff("view_episode", needed), made)
    assert state() != before


def test_a_reader_is_offered_no_action(staff, settings):
    settings.JUDGE_MODEL = "judge"
    client = staff(*VIEWS)
    for record in (running(), row("Shown", 0.5), finished()):
        page = f"/admin/{record._meta.app_label}/{record._meta.model_name}/"
        for text in (client.get(page).text, client.get(f"{page}{record.pk}/change/").text):
            assert 'name="action"' not in text
            assert "/add/" not in text


def test_only_a_superuser_takes_away_a_superusers_key(staff, admin_client, admin_user):
    client = staff("change_apikey", "delete_apikey")
    theirs, own = new_key(admin_user), new_key(client.user)
    act(client, "episodes/apikey/", "revoke", theirs, own)
    assert "Only a superuser" in client.get("/admin/episodes/apikey/").text
    assert act(client, "episodes/apikey/", "delete_selected", theirs, post="yes").status_code == 403
    assert client.post(f"/admin/episodes/apikey/{theirs.pk}/delete/", {"post": "yes"}).status_code == 403
    assert ApiKey.objects.filter(revoked_at=None).count() == 2
    act(admin_client, "episodes/apikey/", "revoke", theirs)
    assert ApiKey.objects.get(revoked_at=None) == own


def test_the_migration_and_the_command_make_the_same_operators(staff):
    Group.objects.all().delete()
    old, visitor = staff(), User.objects.create_user("visitor")
    import_module("deskbench_config.migrations.0001_operators").make_staff_operators(apps, None)
    migrated = User.objects.get(pk=old.user.pk).get_all_permissions()
    assert {name.partition(".")[2] for name in migrated} >= {needed for needed, _ in DEEDS.values()}
    assert open_lists(old) == set().union(*LISTS.values())
    assert not visitor.groups.exists()

    Group.objects.all().delete()
    make_operator(visitor)
    assert User.objects.get(pk=visitor.pk).get_all_permissions() == migrated


def test_an_edited_group_stays_as_it_is(db):
    make_operator(User.objects.create_user("first"))
    Group.objects.get(name=GROUP).permissions.remove(Permission.objects.get(codename="add_run"))
    make_operator(second := User.objects.create_user("second"))
    assert [second.has_perm(f"evaluations.{verb}_run") for verb in ("view", "add")] == [True, False]


def test_the_staff_of_the_first_release_can_still_work(make_site):
    site = make_site(migrated=False)
    (site.home / "deskbench.sqlite3").write_bytes(read_bytes("1c58509", "sqlite/deskbench.sqlite3"))
    keys, http = next(read_lines("1c58509", "sqlite/noted.jsonl"))["keys"], site.serve().http
    body = {"agent": "oracle", "tasks": ["missing_data"], "cases": 1}
    assert http.post("/api/v1/runs/", json=body, headers=bearer(keys["asha"])).status_code == 403
    run = http.post("/api/v1/runs/", json=body, headers=bearer(keys["host"])).json()
    assert http.post(f"/api/v1/runs/{run['id']}/cancel/", headers=bearer(keys["host"])).json()["status"] == "cancelled"
