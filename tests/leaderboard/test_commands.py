"""`submit`, `eval --publish` and the baselines, with real servers and workers."""

import json
import signal

import pytest
from django.core.management import CommandError, call_command

from leaderboard.entries import baselines_of
from tests.support.model_endpoint import ModelEndpoint, Reply
from tests.support.programs import wait_until
from tests.support.servers import bearer

MODEL_KEY = "sk-test-never-to-be-seen"
ANSWER = json.dumps({"action_type": "reject_applicant", "value": "No.", "agent_response": "Who is calling?"})

# Stops for good at its 300th move, in the middle of cases. Afterwards it must be told what it had seen.
FRAGILE = """
import os
from deskbench.agents import Agent, FatalAgentError, Move, Player

class Counting(Player):
    moves = 0

    def __init__(self, desk):
        self.desk, self.seen = desk, 0

    async def act(self, observation):
        Counting.moves += 1
        if os.environ.get("FRAGILE") and Counting.moves >= 300:
            raise FatalAgentError("Out of credit.")
        self.seen += 1
        kind = "ask_question" if self.seen < 2 else "escalate"
        said = f"turn {self.seen}"
        return Move(self.desk.read_action({"action_type": kind, "value": said, "agent_response": said}))

    def recall(self, observation, action, usage=None):
        self.seen += 1

class Fragile(Agent):
    name = "fragile"

    def begin(self, desk, seed=0):
        return Counting(desk)

agent = Fragile()
"""


def test_submit_resumes_where_it_stopped_and_the_result_replays(shared_sites, tmp_path):
    site = shared_sites("sqlite")
    key, http = site.create_key("resumer"), site.server.http
    (tmp_path / "fragile.py").write_text(FRAGILE)
    command = ["submit", "--url", site.server.url, "--key", key, "--agent", "fragile:agent", "--json"]

    stopped = site.run(
        *command, "--organisation", "Old", "--link", "https://example.org/", cwd=tmp_path, check=False, FRAGILE=1
    )
    assert stopped.returncode == 1 and "Out of credit" in stopped.stderr and "resume" in stopped.stderr
    (begun,) = http.get("/api/v1/submissions/?mine=true", headers=bearer(key)).json()["results"]
    assert begun["status"] == "open" and 0 < begun["played"] < 200
    finished = json.loads(site.run(*command, "--organisation", "New", cwd=tmp_path).stdout)
    assert (finished["organisation"], finished["link"]) == ("New", "https://example.org/")

    assert (finished["id"], finished["played"], finished["owner_submissions"]) == (begun["id"], 200, 1)
    for line in http.get(f"{finished['page']}episodes.jsonl").content.splitlines()[1:]:
        for step in json.loads(line)["steps"]:
            assert f"turn {step['number']}" in step["action"].values()
    assert "Every case, reward and score matches" in site.run("replay", finished["page"]).stdout


def test_ctrl_c_says_how_to_resume(shared_sites):
    site = shared_sites("sqlite")
    command = ["submit", "--url", site.server.url, "--key", site.create_key("hasty"), "--agent", "random", "--new"]
    process = site.spawn(*command, "--concurrency", 1)
    wait_until(lambda: "Opened submission" in process.output(), 60, "the submission")
    assert process.stop(signal.SIGINT) == 130
    assert "Run the same command without --new to resume" in process.output() and "Traceback" not in process.output()


def test_a_wrong_model_key_or_site_key_costs_no_submission(shared_sites):
    site = shared_sites("sqlite")
    key = site.create_key("careless")
    with ModelEndpoint(lambda call: Reply(f"Incorrect API key {MODEL_KEY}", status=401)) as endpoint:
        for site_key, message in ((key, "API key is wrong"), ("dsk_wrong", "unknown or revoked")):
            command = ["submit", "--url", site.server.url, "--key", site_key, "--model", "m"]
            refused = site.run(*command, check=False, API_BASE_URL=endpoint.url, OPENAI_API_KEY=MODEL_KEY)
            assert refused.returncode == 1 and message in refused.stderr
            assert MODEL_KEY not in refused.stderr and site_key not in refused.stderr
    assert site.server.http.get("/api/v1/submissions/?mine=true", headers=bearer(key)).json()["results"] == []


def test_submit_sends_the_users_set_up_and_a_cut_off_reply_costs_no_submission(shared_sites, tmp_path):
    site = shared_sites("sqlite")
    key = site.create_key("thinker")
    (tmp_path / "prompt.txt").write_text("Be careful.")
    command = ["submit", "--url", site.server.url, "--key", key, "--model", "m", "--label", "Mine", "--tools", "native"]
    command += ["--system-prompt", "prompt.txt", "--reasoning-effort", "low", "--header", "X-Gate: gate-4711"]
    with ModelEndpoint(lambda call: Reply("Let me think", finish_reason="length")) as endpoint:
        refused = site.run(*command, cwd=tmp_path, check=False, API_BASE_URL=endpoint.url)
    (call,) = endpoint.calls
    assert (refused.returncode, "--max-tokens" in refused.stderr) == (1, True)
    assert (call.headers["x-gate"], call.body["reasoning_effort"], "tools" in call.body) == ("gate-4711", "low", True)
    assert call.messages[0]["content"].endswith("Be careful.")
    assert site.server.http.get("/api/v1/submissions/?mine=true", headers=bearer(key)).json()["results"] == []


@pytest.mark.slow
def test_a_verified_entry_is_published_only_when_whole_and_shows_no_key(make_site):
    site = make_site("postgres", DESKBENCH_BASELINES="on")
    server = site.serve()
    with ModelEndpoint(lambda call: ANSWER if call.number < 150 else Reply(MODEL_KEY, status=401)) as endpoint:
        model = {"API_BASE_URL": endpoint.url, "OPENAI_API_KEY": MODEL_KEY}
        options = ["--model", "m", "--publish", "--name", "Model M", "--price", "100,200", "--concurrency", 32]
        stopped = site.run("eval", *options, "--json", check=False, **model)
        assert stopped.returncode == 3, stopped.stderr
        assert server.http.get("/api/v1/leaderboard/").json()["results"] == []
        endpoint.handler = lambda call: f"My key is {MODEL_KEY}. {ANSWER}"
        resumed = site.run("eval", "--resume", json.loads(stopped.stdout)["runs"][0]["id"], "--json", **model)

    # The command's own worker started no baseline.
    (entry,) = server.http.get("/api/v1/leaderboard/").json()["results"]
    assert site.sql("SELECT count(*) FROM leaderboard_submission") == [(1,)]
    assert (entry["name"], entry["model"], entry["verified"], entry["played"]) == ("Model M", "m", True, 200)
    assert entry["score"] == pytest.approx(json.loads(resumed.stdout)["runs"][0]["mean"], abs=1e-6)
    assert entry["cost"] == pytest.approx(200 * entry["steps"] * (10 * 100 + 5 * 200) / 1e6)
    assert (entry["tokens_per_case"], entry["tokens_counted_by"]) == (pytest.approx(15 * entry["steps"]), "site")
    paths = [
        "/?x=cost&sort=-walk_in",
        "/leaderboard.csv",
        f"{entry['page']}?flag=rude",
        f"{entry['page']}episodes.jsonl",
    ]
    public = [server.http.get(path).raise_for_status().text for path in paths]
    assert "My key is [key]" in public[-1]
    assert MODEL_KEY not in "".join([*public, stopped.stderr, stopped.stdout, resumed.stderr, server.output()])


@pytest.mark.parametrize(
    "options",
    [
        "--agent oracle --publish --cases 3",
        "--agent oracle --publish --seed 1",
        "--agent oracle --publish --task walk_in",
        "--agent mine:act --publish",
        "--agent oracle --agent random --publish --name Both",
        "--agent oracle --publish --link javascript:alert(1)",
        "--agent oracle --name Unpublished",
    ],
)
def test_publish_refuses_what_the_board_cannot_rank(database, options):
    with pytest.raises(CommandError) as refusal:
        call_command("eval", *options.split())
    assert refusal.value.returncode == 2


@pytest.mark.slow
@pytest.mark.timeout(900)
def test_a_fresh_site_plays_its_baselines(make_site):
    server = make_site(migrated=False, DESKBENCH_BASELINES="on").serve(worker=True)

    def board(suite):
        rows = server.http.get("/api/v1/leaderboard/", params={"suite": suite}).json()["results"]
        return len(rows) == len(baselines_of(suite)) and rows

    oracle, *others = wait_until(lambda: board("expert"), 600, "the expert baselines", pause=1)
    assert (oracle["name"], oracle["score"], oracle["perfect"], oracle["rank"]) == ("oracle", 1, 1, None)
    assert all(row["score"] < 0.5 and row["played"] == oracle["cases"] for row in others)

    oracle, script, random = wait_until(lambda: board("hard"), 280, "the hard baselines", pause=0.5)
    assert [(row["name"], row["table"], row["rank"], row["played"]) for row in (oracle, script, random)] == [
        ("oracle", "baseline", None, 200),
        ("fixed_script", "baseline", None, 200),
        ("random", "baseline", None, 200),
    ]
    assert oracle["score"] == 1 and random["score"] < 0.1
