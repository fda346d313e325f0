"""Searches and filters, through a real server on each database."""

import re

import pytest

from tests.admin.records import RUN_FORM

REPLIES = {
    "cello": ['You said "my cello" was stolen.', "Marmalade,\nnow."],
    "scattered": ["Cello? It is my job, you said.", "I don’t refund a transaction."],
    "foreign": ["Merci, ÉMILE. आपका कार्ड", "C:\\temp is 100% full"],
}


def found(site, page, **query):
    response = site.admin.get(f"/admin/{page}/", params=query)
    assert response.status_code == 200
    return set(re.findall(rf'href="/admin/{page}/([^/"]+)/change/', response.text))


@pytest.fixture(scope="module")
def episodes(admin_site):
    def play(task_id, actions, **options):
        http = admin_site.server.http
        id = http.post("/reset", json={"task_id": task_id, "seed": 3, **options}).json()["episode_id"]
        for action in actions:
            http.post("/step", json={"episode_id": id, "action": action}).raise_for_status()
        return id

    played = {name: play("card_block", [{"agent_response": each} for each in said]) for name, said in REPLIES.items()}
    ask = {"action_type": "ask_question", "value": "has_aadhaar"}
    played["scheme"] = play("missing_data", [ask, ask, {"action_type": "escalate"}])
    played["tool"] = play("casework", [{"tool": "zz", "arguments": {"deep": [{"sum": 987654321, "word": "quince"}]}}])
    return played


@pytest.mark.parametrize(
    ("search", "expected"),
    [
        ('You said "my cello"', "cello"),
        ("“MY   CELLO”", "cello"),
        ("my cello", "cello scattered"),
        ('"my cello', "cello scattered"),
        ("marmalade stolen", "cello"),
        ("marmalade émile", ""),
        ('"marmalade, now"', "cello"),
        ("nnow", ""),
        ("marmal", "cello"),
        ("refund don't", "scattered"),
        ("émile", "foreign"),
        ("कार्ड", "foreign"),
        ("C:\\temp 100%", "foreign"),
        ("m_rmalade", ""),
        ("mar.*de", ""),
        ("[ \\ (", ""),
        ("ask_question('has_aadhaar')", "scheme"),
        ("missing_data", "scheme"),
        ("card_block marmalade", "cello"),
        ("quince 987654321", "tool"),
        *((key, "") for key in ("action", "action_type", "agent_response", "arguments", "null", "{")),
    ],
)
def test_search_reads_what_was_said_and_not_how_it_is_stored(admin_site, episodes, search, expected):
    ids = found(admin_site, "episodes/episode", q=search)
    names = {name for name, id in episodes.items() if id in ids}
    # The desk's refusal of the unknown tool spells out a call.
    assert names - ({"tool"} if search in ("arguments", "{") else set()) == set(expected.split())


def test_an_episode_is_found_by_its_id_or_the_start_of_it(admin_site, episodes):
    id = episodes["scheme"]
    for search in (id, id[:23], id[:23].upper(), id.replace("-", "")[:20]):
        assert found(admin_site, "episodes/episode", q=search) == {id}
        assert len(found(admin_site, "episodes/grade", q=search)) == 1


def test_a_runs_short_id_finds_it_and_its_episodes(admin_site):
    played = admin_site.run("eval", "--agent=oracle", "--task=missing_data", "--cases=2", "--json").stdout
    id = re.search(r'"id": ?"([^"]+)"', played)[1]
    assert len(found(admin_site, "episodes/episode", q=id[:8])) == 2
    for search in (id, id[:8], id.replace("-", "")[:12], f"oracle ({id[:8]})"):
        assert found(admin_site, "evaluations/run", q=search) == {id}


def test_runs_and_entries_are_found_by_words_in_any_case(admin_site):
    admin_site.admin.post("/admin/evaluations/run/add/", data={**RUN_FORM, "model": "acme/Élan-7b"})
    assert len(found(admin_site, "evaluations/run", q="élan ACME")) == 1
    form = {"model": "m", "suite": "hard", "name": "Émile", "organisation": "Acme"}
    admin_site.admin.post("/admin/leaderboard/submission/add/", data=form)
    (id,) = found(admin_site, "leaderboard/submission", q="acme émile", status__exact="open")
    assert found(admin_site, "leaderboard/submission", q=id[:23]) == {id}
    assert found(admin_site, "leaderboard/submission", q="émile", status__exact="failed") == set()


def test_scheme_episodes_are_filtered_by_flag(admin_site, episodes):
    flags = ("any", "redundant_queries", "noise_queries")
    is_listed = [episodes["scheme"] in found(admin_site, "schemeenv/interview", flag=flag) for flag in flags]
    assert is_listed == [True, True, False]
    assert found(admin_site, "episodes/episode", judged="failed") == set()


@pytest.mark.parametrize("search", ["a" * 501, " ".join(map(str, range(41)))])
def test_a_search_past_the_limit_says_so(admin_site, search):
    assert "at most 40 words" in admin_site.admin.get("/admin/episodes/episode/", params={"q": search}).text


def test_the_longest_search_is_answered(admin_site, episodes):
    assert found(admin_site, "episodes/episode", q=" ".join(f"abcdef{number:05}" for number in range(40))) == set()
