import json

import pytest

from tests.grading.judging import scoring
from tests.support.interviewer import STEPS, TASK

KEY = "sk-test-0123456789abcdef"


def evaluate(site, *arguments, **settings):
    return json.loads(site.run("eval", "--json", *arguments, **settings).stdout)["runs"]


def test_a_fresh_install_plays_baselines_and_writes_a_bundle(make_site):
    site = make_site(migrated=False)
    done = site.run("eval", "--agent", "oracle", "--agent", "random", "--suite", "hard", "--cases", 6, "--out", "out")
    (bundle,) = (site.home / "out").iterdir()
    stamp = bundle.name.removeprefix("report_")

    assert all(word in done.stdout for word in ("walk_in", "live_call", "95% interval", "1.000"))
    header, oracle, _ = (bundle / f"leaderboard_{stamp}.csv").read_text().splitlines()
    assert (header, oracle) == ("Model,Status,Task 1,Task 2,Average Score", "oracle,Completed,1.0,1.0,1.0")
    manifest = json.loads((bundle / f"run_manifest_{stamp}.json").read_text())
    assert (manifest["models"], manifest["tasks"], manifest["seed"]) == (
        ["oracle", "random"],
        ["walk_in", "live_call"],
        0,
    )
    assert manifest.keys() > {"timestamp", "run_dir", "results_file", "logs_dir", "timeout_seconds", "env_url"}
    assert len(list(bundle.glob("*.png"))) == 3
    site.run("report", "--run-dir", bundle, "--strict")
    assert site.sql("SELECT count(*), count(DISTINCT seed) FROM episodes_persona") == [(24, 12)]
    assert site.sql("SELECT count(*) FROM workers_heartbeat") == [(0,)]

    compared = json.loads(site.run("compare", *(run["id"][:8] for run in manifest["runs"]), "--json").stdout)
    assert compared["cases"] == 12
    assert 0 < compared["ci95"][0] < compared["difference"] <= 1
    assert "A scores higher" in site.run("compare", *(run["id"] for run in manifest["runs"])).stdout


def test_a_models_tokens_cost_and_settings_are_kept_and_its_key_is_not(site, endpoint):
    arguments = ["--model", "org/m", "--task", TASK, "--cases", 4, "--repeats", 2, "--price", "2,10"]
    arguments += ["--temperature", 0.3, "--out", "out"]
    (run,) = evaluate(site, *arguments, API_BASE_URL=endpoint.url, OPENAI_API_KEY=KEY)

    task, calls = run["tasks"][TASK], 8 * STEPS
    assert (run["agent"], run["status"], run["mean"]) == ("org/m", "completed", 1.0)
    assert (task["n"], task["unscored"], task["pass_k"], task["mean_steps"]) == (8, 0, {"1": 1, "2": 1}, STEPS)
    assert task["ci95"] == pytest.approx([4 / (4 + 1.96**2), 1], abs=1e-4)
    assert run["cost"] == pytest.approx(calls * (10 * 2 + 5 * 10) / 1e6)
    assert {(call.body["temperature"], call.headers["authorization"]) for call in endpoint.calls} == {
        (0.3, f"Bearer {KEY}")
    }
    assert site.sql("SELECT count(usage) FROM episodes_step") == [(calls,)]
    assert {str(group).replace("-", "") for (group,) in site.sql('SELECT "group" FROM episodes_episode')} == {
        run["id"].replace("-", "")
    }
    assert not [path for path in site.home.rglob("*") if path.is_file() and KEY.encode() in path.read_bytes()]


def test_the_users_own_agent_plays_beside_their_config_and_its_crashes_are_unscored(make_site, tmp_path):
    (tmp_path / "config.py").write_text("REASON = 'income'")
    (tmp_path / "mine.py").write_text(
        "import config\n"
        "def act(observation):\n"
        "    assert not observation['missing_data'], 'something is missing'\n"
        "    return {'action_type': 'reject_applicant', 'value': config.REASON}\n"
    )
    arguments = ["--agent", "mine:act", "--task", TASK, "--task", "missing_data", "--cases", 3, "--json"]
    done = make_site().run("eval", *arguments, cwd=tmp_path, check=False)

    (run,) = json.loads(done.stdout)["runs"]
    assert (done.returncode, run["status"], run["tasks"][TASK]["mean"]) == (3, "partial", 1.0)
    assert (run["tasks"]["missing_data"]["unscored"], run["tasks"]["missing_data"]["mean"]) == (3, None)
    assert "something is missing (mine.py, line 3)" in done.stderr


@pytest.mark.slow
def test_an_agent_that_ends_its_worker_fails_the_run_and_does_not_hang_it(make_site, tmp_path):
    (tmp_path / "fatal.py").write_text("import os\ndef act(observation):\n    os._exit(1)\n")
    arguments = ["--agent", "fatal:act", "--task", TASK, "--cases", 1]
    done = make_site(DESKBENCH_LEASE_SECONDS=2).run("eval", *arguments, cwd=tmp_path, check=False)
    assert done.returncode == 1
    assert "The worker ended 3 times" in done.stderr


def test_the_judges_score_stands_beside_the_rules(make_site, endpoint):
    endpoint.handler = scoring(0)
    site = make_site(JUDGE_MODEL="judge", JUDGE_BASE_URL=endpoint.url)
    arguments = ["--agent", "oracle", "--task", "card_block", "--cases", 2]
    (unjudged,) = evaluate(site, *arguments)
    assert (unjudged["tasks"]["card_block"]["judge"], endpoint.calls) == (None, [])
    (run,) = evaluate(site, *arguments, "--judge")
    assert run["tasks"]["card_block"]["judge"]["n"] == 2
    assert run["tasks"]["card_block"]["judge"]["mean"] < run["mean"] == 1
