import json

import pytest

from deskbench.adapters.trl import load_export
from deskbench.registry import find_task
from episodes.export import as_preference
from tests.conftest import DATABASES
from tests.support.play import ASK_OCCUPATION, finish, reset, step
from tests.support.servers import bearer

FINISH, ESCALATE = {"tool": "finish"}, {"action_type": "escalate"}


@pytest.fixture(scope="module", params=DATABASES)
def played(request, new_site):
    """Runs of three agents on `walk_in`, and practice: `casework` seed 5 at two levels, and `missing_data`."""
    with new_site(request.param) as site:
        agents = [f"--agent={name}" for name in ("ask_everything", "oracle", "first_guess")]
        site.run("eval", *agents, "--task=walk_in", "--cases=3")
        server = site.server = site.serve()
        finish(server, "casework", seed=5, level=1, language="hi")
        for level in (1, 2):
            step(server, reset(server, task_id="casework", seed=5, level=level, language="hi"), FINISH)
        for _ in range(2):
            finish(server, "missing_data", seed=1)
        step(server, reset(server, seed=1), ASK_OCCUPATION)
        step(server, reset(server, seed=2), ESCALATE)
        yield site


def exported(site, form, *arguments):
    return [json.loads(line) for line in site.run("export", f"--format={form}", *arguments).stdout.splitlines()]


def test_a_chat_names_its_case_and_its_agent(played):
    rows = exported(played, "messages")
    assert sorted(row["agent"] for row in rows if row["agent"]) == sorted(
        ["ask_everything", "first_guess", "oracle"] * 3
    )
    assert [(row["level"], row["language"]) for row in rows if row["level"]] == [(1, "hi"), (1, "hi"), (2, "hi")]
    for row in rows:
        options = {name: row[name] for name in ("level", "language") if row[name]}
        assert find_task(row["task_id"])[0].new_case(row["task_id"], row["seed"], **options).kind == row["kind"]
        assert "tools" not in row


def test_with_tools_each_step_is_a_call_of_one_of_the_rows_tools(played):
    rows = exported(played, "messages", "--tools", "--min-score=1")
    assert {row["task_id"] for row in rows} == {"walk_in", "casework", "missing_data"}
    for row in rows:
        calls = [call["function"]["name"] for message in row["messages"] for call in message.get("tool_calls", ())]
        assert len(calls) == len(row["rewards"])
        assert set(calls) <= {tool["function"]["name"] for tool in row["tools"]}


@pytest.mark.parametrize("flags", [[], ["--tools"]])
def test_a_pair_is_the_best_and_the_worst_play_of_one_case(played, flags):
    chats = {row["id"]: row for row in exported(played, "messages", *flags)}
    pairs = exported(played, "preferences", *flags)
    # No pair of two levels, of equal scores, of two seeds or with an open episode.
    assert sorted((row["task_id"], row["level"], row["agent"], row["rejected_agent"]) for row in pairs) == [
        ("casework", 1, None, None),
        *[("walk_in", None, "oracle", "first_guess")] * 3,
    ]
    for row in pairs:
        assert (row["score"], row["rejected_score"], "tools" in row) == (1, 0, bool(flags))
        for turns, chat in ((row["chosen"], chats[row["id"]]), (row["rejected"], chats[row["rejected_id"]])):
            assert (chat["seed"], chat["kind"], chat["level"]) == (row["seed"], row["kind"], row["level"])
            # Without the verdict and the last word.
            assert row["prompt"] + turns == chat["messages"][: -2 if flags else None]


def test_the_score_limits_hold_the_chosen_and_the_rejected_play(played):
    def count(agents, *limits):
        return len(exported(played, "preferences", *(f"--run={name}" for name in agents), *limits))

    assert [count(["oracle", "ask_everything"], limit) for limit in ("--min-score=1", "--max-score=0")] == [3, 0]
    assert [count(["first_guess", "ask_everything"], limit) for limit in ("--min-score=1", "--max-score=0")] == [0, 3]


def test_an_export_without_pairs_says_how_to_get_some(played):
    result = played.run("export", "--format=preferences", "--run=oracle")
    assert (result.stdout, "--repeats" in result.stderr) == ("", True)


def test_tools_are_refused_for_records(played):
    result = played.run("export", "--tools", check=False)
    assert (result.returncode, result.stdout, "--tools needs --format messages" in result.stderr) == (1, "", True)


def test_one_chat_with_two_scores_is_no_pair(played):
    first, second, _ = exported(played, "messages", "--task=missing_data")
    assert as_preference(first, second | {"score": 0.5}) is None


def test_pairs_run_on_past_a_page(make_site):
    site = make_site()
    site.run("eval", "--agent=oracle", "--agent=always_escalate", "--task=scheme_discovery", "--cases=120")
    pairs = exported(site, "preferences")
    assert len({row["seed"] for row in pairs}) == len(pairs) == 120
    assert {(row["agent"], row["rejected_agent"]) for row in pairs} == {("oracle", "always_escalate")}


def test_an_unpublished_ranked_case_hides_its_seed_and_kind(make_site):
    site = make_site()
    server, owner = site.serve(), bearer(site.create_key("asha"))
    entry = server.http.post("/api/v1/submissions/", json={"name": "Mine", "suite": "hard"}, headers=owner).json()
    reply = server.http.post("/reset", json={"submission": entry["id"], "index": 0}, headers=owner).json()
    while not reply["done"]:
        reply = step(server, reply["episode_id"], ESCALATE | {"agent_response": "Hello."}, owner).json()
    [row] = exported(site, "messages")
    assert (row["agent"], row["seed"], row["kind"]) == ("Mine", None, None)


@pytest.mark.parametrize("form", ["messages", "preferences"])
def test_datasets_loads_every_row_as_written_though_the_first_megabytes_are_unlike_the_rest(
    played, form, tmp_path, monkeypatch
):
    monkeypatch.setattr("datasets.config.HF_DATASETS_CACHE", tmp_path)
    monkeypatch.setattr("datasets.config.HF_HUB_OFFLINE", True)
    rows = sorted(exported(played, form, "--tools"), key=lambda row: row["level"] or 0)
    first = [rows[0] | {"agent": "x" * 100_000}] * 110
    (tmp_path / "rows.jsonl").write_text("".join(json.dumps(row) + "\n" for row in [*first, *rows]))
    loaded = list(load_export(tmp_path / "rows.jsonl"))[len(first) :]
    assert [json.dumps(row) for row in loaded] == [json.dumps(row) for row in rows]
