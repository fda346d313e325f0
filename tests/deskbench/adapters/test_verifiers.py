import json
import sys
from importlib.util import find_spec

import pytest

from deskbench.client import Env
from tests.support import forks
from tests.support.environment import clean_environment
from tests.support.model_endpoint import Reply
from tests.support.play import MISSING_DATA_PLAY, record

pytestmark = pytest.mark.skipif(not find_spec("verifiers"), reason="verifiers needs Python 3.11")


def test_a_rollout_is_the_whole_chat_and_its_reward_the_score(run_verifiers, script, endpoint):
    script(MISSING_DATA_PLAY)
    outputs = run_verifiers("missing_data", eval_cases=3)
    assert [(each["reward"], each["outcome"], each["error"]) for each in outputs] == [(1, "optimal", None)] * 3
    assert len(endpoint.calls) == 9
    opening = Env().reset("missing_data", **outputs[0]["info"])
    assert outputs[0]["prompt"][0]["content"] == opening["instructions"]
    assert json.dumps(opening["known_profile"]) in outputs[0]["prompt"][1]["content"]
    assert [message["role"] for message in outputs[0]["completion"]] == ["assistant", "user"] * 3


@pytest.mark.parametrize(("turns", "reward", "outcome"), [(2, 0, "unfinished"), (3, 1, "optimal")])
def test_the_last_turn_that_a_limit_allows_is_played(run_verifiers, script, turns, reward, outcome):
    script(MISSING_DATA_PLAY)
    (output,) = run_verifiers("missing_data", seeds=[1], max_turns=turns)
    assert (output["reward"], output["outcome"], len(output["step_rewards"])) == (reward, outcome, turns)


def test_a_tool_call_is_an_action_and_a_server_stores_it(run_verifiers, endpoint, server):
    call = {"id": "1", "type": "function", "function": {"name": "reject_applicant", "arguments": "{}"}}
    endpoint.handler = lambda _: Reply(None, message={"tool_calls": [call]})
    (output,) = run_verifiers("boundary_fraud", seeds=[1], base_url=server.url)
    assert output["reward"] == record(server, output["episode_id"])["score"] == 1


def test_a_system_prompt_follows_the_instructions_and_a_rows_own_takes_its_place(run_verifiers, endpoint):
    from datasets import Dataset

    endpoint.handler = lambda _: '{"action_type": "escalate"}'
    own = [{"role": "system", "content": "Be kind."}]
    rows = [{"prompt": [*first, {"role": "user", "content": "x"}], "info": {"seed": 1}} for first in ([], own)]
    run_verifiers("walk_in", seeds=[1], system_prompt="Be brief.")
    run_verifiers("walk_in", eval_dataset=Dataset.from_list(rows), system_prompt="Be calm.")
    instructions = Env().reset("walk_in", seed=1)["instructions"]
    sent = sorted(call.messages[0]["content"] for call in endpoint.calls)
    assert sent == [f"{instructions}\n\nBe {how}." for how in ("brief", "calm", "kind")]


def test_the_plugin_for_0_4_points_to_this_adapter():
    with pytest.raises(ImportError, match=r"vf-eval deskbench\.adapters\.verifiers"):
        import deskbench_verifiers  # noqa: F401


def test_a_provider_failure_is_marked_as_an_error(run_verifiers, endpoint):
    endpoint.handler = lambda _: Reply(status=500)
    (output,) = run_verifiers("walk_in", seeds=[1])
    assert output["error"] and output["step_rewards"] == []


@pytest.mark.slow
def test_its_command_finds_the_environment(endpoint, script, tmp_path):
    script(MISSING_DATA_PLAY)
    command = [sys.executable, "-m", "verifiers.legacy.scripts.eval", "deskbench.adapters.verifiers", "-n", "1"]
    command += ["-r", "1", "-a", '{"task_id": "missing_data"}', "-m", "test", "-b", endpoint.url, "-k", "MOCK_API_KEY"]
    command += ["--disable-tui", "--disable-env-server", "--save-results", "--output-dir", tmp_path]
    result = forks.run(command, env=clean_environment(), cwd=tmp_path)
    assert result.returncode == 0, result.stderr
    (results,) = tmp_path.rglob("results.jsonl")
    assert json.loads(results.read_text())["reward"] == 1
