import sys

import pytest

from deskbench.errors import InvalidRequest
from deskbench.registry import all_tasks
from tests.support import forks
from tests.support.environment import clean_environment
from tests.support.model_endpoint import Reply, in_turn
from tests.support.play import MISSING_DATA_PLAY

REJECT = '{"action_type": "reject_applicant"}'


@pytest.mark.slow
def test_its_command_finds_a_task_and_logs_the_transcript(script, tmp_path):
    from inspect_ai.log import read_eval_log

    script(MISSING_DATA_PLAY)
    command = [sys.executable, "-m", "inspect_ai", "eval", "deskbench/missing_data", "-T", "cases=2"]
    command += ["--model", "openai-api/mock/test", "--display", "none"]
    env = clean_environment(XDG_DATA_HOME=tmp_path, XDG_CACHE_HOME=tmp_path)
    result = forks.run(command, env=env, cwd=tmp_path)
    assert result.returncode == 0, result.stdout + result.stderr
    log = read_eval_log(next(tmp_path.glob("logs/*.eval")))
    assert (log.eval.task, log.results.scores[0].metrics["mean"].value) == ("deskbench/missing_data", 1)
    assert [sample.id for sample in log.samples] == ["dev-0", "dev-1"]
    sample = log.samples[0]
    assert [message.role for message in sample.messages] == ["system", "user", *["assistant", "user"] * 3]
    steps = [event.data for event in sample.events if event.event == "info"]
    assert steps[-1] == {"action": "approve_scheme('MGNREGS')", "reward": 10}
    assert sample.scores["desk_score"].answer == "optimal"


@pytest.mark.parametrize("task_id", all_tasks())
def test_every_task_is_offered_with_its_version(task_id):
    from deskbench.adapters.inspect import desk_task

    task = desk_task(task_id, cases=2)
    assert (task.name, task.version, len(task.dataset)) == (f"deskbench/{task_id}", all_tasks()[task_id][1].version, 2)


TOO_LONG = {"error": {"message": "Too long.", "type": "invalid_request_error", "code": "context_length_exceeded"}}


@pytest.mark.parametrize("failure", [Reply(status=500), Reply(status=400, body=TOO_LONG)], ids=["down", "too long"])
def test_a_provider_failure_is_unscored(run_inspect, endpoint, failure):
    endpoint.handler = in_turn(failure, REJECT)
    log = run_inspect("boundary_fraud", {"cases": 3}, max_samples=1)
    assert [bool(sample.error) for sample in log.samples] == [True, False, False]
    assert not log.samples[0].scores
    assert (log.results.completed_samples, log.results.scores[0].metrics["mean"].value) == (2, 1)


@pytest.mark.parametrize(("limit", "score", "outcome"), [(5, 0, "unfinished"), (7, 1, "optimal")])
def test_a_limit_costs_the_score_only_before_the_decision(run_inspect, script, limit, score, outcome):
    script(MISSING_DATA_PLAY)
    graded = run_inspect("missing_data", {"seeds": 1}, message_limit=limit).samples[0].scores["desk_score"]
    assert (graded.value, graded.answer) == (score, outcome)


def test_a_key_in_the_address_is_refused_because_it_would_be_logged(server):
    from deskbench.adapters.inspect import desk_task

    with pytest.raises(InvalidRequest, match="DESKBENCH_API_KEY"):
        desk_task("walk_in", base_url=server.url.replace("//", "//x:secret@"))
