import json
from datetime import datetime, timedelta, timezone

import pytest

from tests.support.play import ASK_OCCUPATION, finish, record, reset, step
from tests.support.servers import bearer


@pytest.fixture(scope="module")
def played(new_site):
    with new_site() as site:
        server = site.server = site.serve()
        site.staff = bearer(site.create_key("op", staff=True))
        site.ids = {"right": finish(server, "missing_data")["episode_id"], "wrong": reset(server)}
        step(server, site.ids["wrong"], {"action_type": "escalate"})
        site.ids |= {"bank": finish(server, "card_block")["episode_id"], "open": reset(server)}
        step(server, site.ids["open"], ASK_OCCUPATION)
        yield site


def names(site, items):
    return [name for item in items for name, id in site.ids.items() if id == item["id"]]


TOMORROW = (datetime.now(timezone.utc) + timedelta(days=2)).date().isoformat()


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("", ["open", "bank", "wrong", "right"]),
        ("task_id=card_block", ["bank"]),
        ("task=missing_data&status=finished", ["wrong", "right"]),
        ("environment=schemeenv&score_min=0.5", ["right"]),
        ("score_max=0", ["wrong"]),
        ("status=open", ["open"]),
        (f"created_after={TOMORROW}", []),
        (f"created_before={TOMORROW}&score_min=1", ["bank", "right"]),
    ],
)
def test_filters(played, query, expected):
    page = played.server.http.get(f"/api/v1/episodes/?{query}", headers=played.staff).json()
    assert names(played, page["results"]) == expected


def test_a_misspelt_filter_is_refused(played):
    response = played.server.http.get("/api/v1/episodes/?scroe_min=1")
    assert (response.status_code, "score_min" in response.text) == (422, True)


def test_pages_follow_one_another(played):
    first = played.server.http.get("/api/v1/episodes/?page_size=3", headers=played.staff).json()
    second = played.server.http.get(first["next"], headers=played.staff).json()
    assert (names(played, second["results"]), second["next"]) == (["right"], None)


def test_a_bank_step_has_its_acts_and_flags(played):
    first = record(played.server, played.ids["bank"])["steps"][0]
    assert ("asks_identity" in first["acts"], first["flags"]) == (True, [])


def test_environments_list_their_tasks(played):
    desks = {desk["name"]: desk for desk in played.server.http.get("/api/v1/environments/").json()["results"]}
    assert [task["id"] for task in desks["banksupport"]["tasks"]][:2] == ["transaction_dispute", "card_block"]


def exported(site, *arguments):
    return [json.loads(line) for line in site.run("export", *arguments).stdout.splitlines()]


def test_export_writes_the_records_that_the_api_gives(played):
    assert exported(played) == [record(played.server, id) for id in played.ids.values()]


def test_export_filters_and_writes_chats(played):
    [chat] = exported(played, "--format=messages", "--task=missing_data", "--min-score=1")
    assert [message["role"] for message in chat["messages"]] == ["system", *["user", "assistant"] * 3]
    assert json.loads(chat["messages"][-1]["content"]) == {"action_type": "approve_scheme", "value": "MGNREGS"}
    assert (chat["rewards"], chat["score"]) == ([1, 1, 10], 1)


@pytest.mark.parametrize(
    ("argument", "message"),
    [
        ("--task=nope", "Valid: scheme_discovery"),
        ("--run=00000000-0000-0000-0000-000000000000", "No episode belongs"),
        ("--min-score=nan", "0 to 1"),
        ("--out=missing/all.jsonl", "Cannot write"),
    ],
)
def test_export_names_a_bad_argument(played, argument, message):
    result = played.run("export", argument, check=False)
    assert (result.returncode != 0, message in result.stderr, "Traceback" in result.stderr) == (True, True, False)


def test_export_takes_the_start_of_a_run_id(site):
    output = site.run("eval", "--agent=oracle", "--agent=random", "--task=missing_data", "--cases=3", "--json").stdout
    run_id = json.loads(output)["runs"][0]["id"]
    assert [(item["group"], item["score"]) for item in exported(site, "--run", run_id[:8])] == [(run_id, 1)] * 3
