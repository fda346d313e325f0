import dataclasses
import subprocess
import sys

import pytest

from deskbench.adapters._cases import name_cases
from deskbench.adapters._graded_env import GradedEnv
from deskbench.errors import InvalidRequest
from tests.grading.judging import scoring
from tests.support.environment import clean_environment
from tests.support.play import oracle


@pytest.mark.parametrize(
    ("extra", "library", "use"),
    [
        ("gymnasium", "gymnasium", ""),
        ("inspect", "inspect_ai", ""),
        ("verifiers", "verifiers", ""),
        ("trl", "datasets", "adapter.dataset()"),
    ],
)
def test_a_missing_library_names_its_extra(extra, library, use):
    code = f"import sys; sys.modules[{library!r}] = None; import deskbench.adapters.{extra} as adapter; {use}"
    result = subprocess.run([sys.executable, "-c", code], env=clean_environment(), capture_output=True, text=True)
    assert result.stderr.strip().endswith(f"pip install '.[{extra}]'")


@pytest.mark.parametrize("arguments", [("dev", 0), ("dev", 10_001), ("dev", "9"), ("dev", 1, []), ("dev", 1, [-1])])
def test_cases_that_do_not_exist_are_refused(arguments):
    with pytest.raises(InvalidRequest):
        name_cases(*arguments)


def test_a_server_with_another_version_of_the_task_is_refused(server):
    env = GradedEnv("walk_in", server.url)
    env.task = dataclasses.replace(env.task, version=99)
    with pytest.raises(InvalidRequest, match="walk_in has no version 99"):
        env.reset(seed=1)
    env.close()


def test_waiting_for_the_judge_gives_its_score(make_site, endpoint):
    endpoint.handler = scoring(0)
    server = make_site(JUDGE_MODEL="test", JUDGE_BASE_URL=endpoint.url, JUDGE_API_KEY="none").serve(worker=True)
    env, policy = GradedEnv("transaction_dispute", server.url, judge="wait"), oracle("transaction_dispute")
    env.reset(seed=1)
    while not env.verdict:
        env.step(policy(env.observation))
    env.close()
    assert env.score == pytest.approx(sum(env.rewards)) and env.score < 1
    assert env.verdict.explanation == "Because I say so."
