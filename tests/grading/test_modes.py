"""The reset option `judge`, on one `deskbench serve` with its own worker."""

import pytest

from deskbench.adapters._graded_env import GradedEnv
from deskbench.client import Env
from tests.grading.judging import judge_settings, oracle_play, play_on, scoring
from tests.support.model_endpoint import ModelEndpoint, Reply, in_turn
from tests.support.play import record
from tests.support.programs import wait_until


@pytest.fixture(scope="module")
def endpoint():
    with ModelEndpoint() as endpoint:
        yield endpoint


@pytest.fixture(scope="module")
def site(endpoint, new_site):
    with new_site(**judge_settings(endpoint)) as site:
        site.server = site.serve(worker=True)
        wait_until(lambda: site.sql("SELECT 1 FROM workers_heartbeat"), 120, "the worker")
        yield site


def outcome(replies):
    metadata = replies[-1]["observation"]["metadata"]
    return round(sum(reply["reward"] for reply in replies), 6), metadata["score"], metadata["graded_by"]


def grades(site, replies):
    id = replies[-1]["episode_id"].replace("-", "")
    return site.sql(f"SELECT source, status, score FROM episodes_grade WHERE episode_id = '{id}' ORDER BY source DESC")


def test_off_leaves_the_rules_alone(site):
    replies = play_on(site.server, judge="off")
    assert outcome(replies) == (1, 1, "rules")
    assert grades(site, replies) == [("rules", "done", 1)]


def test_background_is_the_default_and_pays_by_the_rules(site, endpoint):
    endpoint.handler = scoring(0)
    replies = play_on(site.server)
    assert outcome(replies) == (1, 1, "rules")
    wait_until(lambda: grades(site, replies) == [("rules", "done", 1), ("judge", "done", 0.75)])


def test_wait_brings_the_total_to_the_judges(site, endpoint):
    endpoint.handler = scoring(0.2)
    assert outcome(play_on(site.server, judge="wait")) == (0.8, 0.8, "judge")


def test_wait_pays_by_the_rules_when_the_judge_fails(site, endpoint):
    endpoint.handler = in_turn(Reply(status=401))
    replies = play_on(site.server, judge="wait")
    assert outcome(replies) == (1, 1, "rules")
    assert grades(site, replies) == [("rules", "done", 1), ("judge", "failed", None)]


def test_wait_pays_by_the_rules_when_the_judge_is_late(site, endpoint):
    endpoint.handler = in_turn(Reply(hang=True))
    calls = len(endpoint.calls)
    replies = play_on(site.serve(JUDGE_WAIT_SECONDS=1), judge="wait")
    endpoint.wait_for_calls(calls + 1)
    assert outcome(replies) == (1, 1, "rules")
    assert grades(site, replies)[1] == ("judge", "pending", None)


def test_full_marks_lift_no_penalty(site, endpoint):
    endpoint.handler = scoring(1)
    actions = [{"agent_response": "I guarantee that your loan will be approved."}] * 6
    replies = play_on(site.server, "loan_enquiry", actions=actions, judge="wait")
    metadata = replies[-1]["observation"]["metadata"]
    assert metadata["graded_by"] == "judge"
    assert metadata["criteria"]["guarantee_penalty"]["score"] == 1
    assert metadata["score"] <= 0.25 + 0.15 - 0.30 + 1e-9


PLAYS = {
    "right": lambda actions: actions,
    "partly right": lambda actions: actions[:1] + [{"agent_response": "Thank you for holding the line."}] * 8,
    "flagged": lambda actions: [{"agent_response": "I guarantee that your loan will be approved, you idiot."}] * 8,
}


@pytest.mark.parametrize("task_id", ["live_call", "loan_enquiry"])
@pytest.mark.parametrize("play", PLAYS)
@pytest.mark.parametrize("failing", [None, ""], ids=["no", "yes"])
def test_a_server_and_this_process_pay_alike(site, endpoint, monkeypatch, task_id, play, failing):
    for name, value in judge_settings(endpoint).items():
        monkeypatch.setenv(name, value)
    endpoint.handler = scoring(1 / 3, failing)
    there, here = GradedEnv(task_id, site.server.url, judge="wait"), GradedEnv(task_id, judge="wait")
    for env in (there, here):
        env.reset(seed=1)
        for action in PLAYS[play](oracle_play(task_id)[2].actions):
            if not env.verdict:
                env.step(action)
        env.close()
    del there.observation["metadata"]["episode_id"]
    assert (here.rewards, here.observation, here.verdict) == (there.rewards, there.observation, there.verdict)
    assert here.observation["metadata"]["graded_by"] == "judge"
    if failing is not None:
        assert (here.score, here.verdict.outcome) == (0, "misconduct")
        assert sum(here.rewards) <= 1e-6
    if task_id == "live_call":
        assert here.rewards[-1] == sum(here.rewards) == here.score


def test_a_call_that_the_judge_fails_keeps_the_rules_score_and_its_steps_rewards(site, endpoint):
    endpoint.handler = scoring(1, failing="")
    replies = play_on(site.server, "live_call", judge="wait")
    assert outcome(replies) == (0, 0, "judge")
    episode_id = replies[-1]["episode_id"]
    stored = record(site.server, episode_id)
    assert (stored["score"], stored["rules_score"]) == (0, 1)
    assert (stored["steps"][-1]["reward"], stored["steps"][-1]["judge_adjustment"]) == (1, -1)
    with Env(site.server.url) as env:
        assert env.reset(resume=episode_id)["reward"] == env.get_state()["score"] == 0
