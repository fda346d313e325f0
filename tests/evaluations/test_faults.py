import json
import re
import signal
import time
from collections import Counter

import pytest

from tests.support.interviewer import STEPS, TASK, interviewer
from tests.support.model_endpoint import ModelEndpoint, Reply
from tests.support.programs import wait_until

PLAY = ["eval", "--model", "m", "--task", TASK]


def prompts(calls):
    return Counter(json.dumps(call.messages) for call in calls)


def run_id(process):
    return re.search(r"Run ([\da-f-]{36})", process.output())[1]


def only_run(done):
    (run,) = json.loads(done.stdout)["runs"]
    return run


def test_a_run_killed_half_way_resumes_and_pays_for_no_stored_step_again(site, endpoint):
    answer, answered, cases, concurrency = interviewer(), 40, 30, 4
    endpoint.handler = lambda call: answer(call) if call.number < answered else Reply(hang=True)
    settings = {"API_BASE_URL": endpoint.url, "DESKBENCH_LEASE_SECONDS": 3}
    first = site.spawn(*PLAY, "--cases", cases, "--concurrency", concurrency, **settings)
    endpoint.wait_for_calls(answered + concurrency, 120)
    first.kill()
    assert site.sql("SELECT count(*) FROM episodes_step") == [(answered,)]

    endpoint.handler = answer
    run = only_run(site.run("eval", "--resume", run_id(first), "--json", **settings))

    assert (run["status"], run["n"], run["mean"]) == ("completed", cases, 1)
    assert run["prompt_tokens"] == 10 * cases * STEPS
    paid = prompts(endpoint.calls[:answered] + endpoint.calls[answered + concurrency :])
    assert list(paid.values()) == [1] * cases * STEPS
    assert site.sql("SELECT count(*), sum(step_count) FROM episodes_episode") == [(cases, cases * STEPS)]


def test_ctrl_c_stops_the_worker_and_says_how_to_go_on(make_site, endpoint):
    answer, site = interviewer(), make_site(API_BASE_URL=endpoint.url)
    endpoint.handler = lambda call: answer(call) if call.number < 10 else Reply(hang=True)
    command = site.spawn(*PLAY, "--cases", 10, "--concurrency", 2)
    endpoint.wait_for_calls(12, 120)

    assert command.stop(signal.SIGINT) == 130
    assert f"deskbench eval --resume {run_id(command)}" in command.output()
    assert "Traceback" not in command.output()
    wait_until(lambda: endpoint.in_flight == 0, 30, "the calls to end")
    assert site.sql("SELECT status FROM evaluations_run") == [("cancelled",)]
    endpoint.handler = answer
    assert only_run(site.run("eval", "--resume", run_id(command), "--json"))["n"] == 10
    assert len(endpoint.calls) == 10 * STEPS + 2


@pytest.mark.slow
def test_two_workers_on_redis_and_postgres_share_a_run_within_its_concurrency(make_site, redis_server, endpoint):
    site = make_site("postgres", CELERY_BROKER_URL=redis_server.url, API_BASE_URL=endpoint.url)
    site.run("migrate")
    for name in "ab":
        # The `openai` package sends this as a header, which tells the workers' calls apart.
        site.spawn("worker", OPENAI_ORG_ID=name)
    beats = "SELECT count(*) FROM workers_heartbeat WHERE queue = 'evaluations'"
    wait_until(lambda: site.sql(beats) == [(2,)], 120, "both workers")
    callers = set()

    def slow_until_shared(call):
        callers.add(call.headers.get("openai-organization"))
        return interviewer(0.02 if callers >= {"a", "b"} else 0.5)(call)

    endpoint.handler = slow_until_shared
    run = only_run(site.run(*PLAY, "--cases", 100, "--concurrency", 4, "--json"))

    assert (run["status"], run["n"]) == ("completed", 100)
    assert callers >= {"a", "b"}
    assert endpoint.most_in_flight == 4
    assert len(endpoint.calls) == 100 * STEPS


def test_a_worker_with_another_key_leaves_the_run_to_the_commands_own(make_site, endpoint):
    site = make_site(API_BASE_URL=endpoint.url)
    site.run("migrate")
    site.spawn("worker", OPENAI_API_KEY="the-servers-key")
    wait_until(lambda: site.sql("SELECT 1 FROM workers_heartbeat"), 120, "the worker")
    site.run(*PLAY, "--cases", 2, OPENAI_API_KEY="the-shells-key")
    assert {call.headers["authorization"] for call in endpoint.calls} == {"Bearer the-shells-key"}


def test_a_rate_limit_slows_the_run_and_loses_no_attempt(make_site, endpoint):
    answer, served = interviewer(), Counter()

    def limited(call):
        window = int(time.monotonic() * 4)
        served[window] += 1
        return answer(call) if served[window] <= 5 else Reply(status=429, headers={"Retry-After": "0.2"})

    endpoint.handler = limited
    run = only_run(make_site().run(*PLAY, "--cases", 30, "--concurrency", 30, "--json", API_BASE_URL=endpoint.url))
    assert (run["status"], run["n"], run["mean"]) == ("completed", 30, 1)
    assert len(endpoint.calls) > 30 * STEPS


def test_an_endpoint_that_is_down_gives_no_score_and_a_resume_mends_it(make_site, endpoint):
    site = make_site()
    with ModelEndpoint(lambda call: Reply(drop=True)) as down:
        done = site.run(
            *PLAY, "--cases", 60, "--concurrency", 4, "--json", "--out", "out", API_BASE_URL=down.url, check=False
        )
    run = only_run(done)

    assert (done.returncode, run["status"], run["mean"], run["ci95"]) == (1, "failed", None, None)
    assert (run["tasks"][TASK]["n"], run["tasks"][TASK]["unscored"]) == (0, 60)
    assert len(prompts(down.calls)) < 20
    assert next(site.home.glob("out/*/leaderboard_*.csv")).read_text().endswith("m,Error,,\n")
    run = only_run(site.run("eval", "--resume", run["id"], "--json", API_BASE_URL=endpoint.url))
    assert (run["status"], run["n"], run["unscored"]) == ("completed", 60, 0)


def test_one_failing_case_is_left_out_of_the_mean_and_keeps_its_paid_steps(make_site, endpoint):
    answer = interviewer()

    def refuse_the_first_case_at_its_end(call):
        doomed = call.messages[1] == endpoint.calls[0].messages[1] and len(call.messages) == 2 * STEPS
        return Reply("The prompt is too long.", status=400) if doomed else answer(call)

    endpoint.handler = refuse_the_first_case_at_its_end
    done = make_site().run(*PLAY, "--cases", 5, "--json", API_BASE_URL=endpoint.url, check=False)
    run = only_run(done)
    assert (done.returncode, run["status"], run["n"], run["unscored"], run["mean"]) == (3, "partial", 4, 1, 1)
    assert "The prompt is too long." in run["error"]
    assert sorted(prompts(endpoint.calls).values()) == [1] * (5 * STEPS - 1) + [2]


def test_a_wrong_key_stops_the_run_at_once(make_site, endpoint):
    endpoint.handler = lambda call: Reply("Incorrect API key: sk-wrong-key", status=401)
    settings = {"API_BASE_URL": endpoint.url, "OPENAI_API_KEY": "sk-wrong-key"}
    done = make_site().run(*PLAY, "--cases", 200, "--concurrency", 4, "--json", check=False, **settings)
    assert (done.returncode, only_run(done)["status"], only_run(done)["mean"]) == (1, "failed", None)
    assert "key is wrong" in done.stderr
    assert "sk-wrong-key" not in done.stdout + done.stderr
    assert len(endpoint.calls) <= 4
