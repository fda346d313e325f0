import json
import re
import socket
import sys
from pathlib import Path

import pytest

from deskbench.registry import find_task, suite_tasks
from tests.support import forks
from tests.support.environment import clean_environment
from tests.support.knowing_model import in_batches, right_moves
from tests.support.model_endpoint import ModelEndpoint, Reply, in_turn

SCRIPT = Path(__file__).parents[2] / "inference.py"
LINE = re.compile(
    r"\[START\] task=\w+ env=\w+ model=\S+"
    r"|\[STEP\] step=\d+ action=.+ reward=-?\d+\.\d\d done=(true|false) error=null"
    r"|\[END\] success=(true|false) steps=\d+ score=\d\.\d{3} rewards=(-?\d+\.\d\d,?)+"
)


@pytest.fixture
def model():
    with ModelEndpoint() as endpoint:
        yield endpoint


@pytest.fixture
def infer(server, model, tmp_path):
    def run(*arguments, **settings):
        settings = {"ENV_URL": server.url, "API_BASE_URL": model.url, "MODEL_NAME": "org/model", **settings}
        command = [sys.executable, SCRIPT, *arguments]
        result = forks.run(command, env=clean_environment(**settings), cwd=tmp_path)
        assert "Traceback" not in result.stderr
        assert [line for line in result.stdout.splitlines() if not LINE.fullmatch(line)] == []
        return result

    return run


def tasks_played(result):
    return re.findall(r"^\[START\] task=(\w+)", result.stdout, re.MULTILINE)


def test_the_lines_are_exact(infer, model):
    actions = [("ask_question", "occupation"), ("ask_question", "has_aadhaar"), ("approve_scheme", "MGNREGS")]
    model.handler = in_turn(*(json.dumps({"action_type": kind, "value": value}) for kind, value in actions))
    result = infer("--task", "missing_data")
    assert result.returncode == 0
    assert result.stdout.splitlines() == [
        "[START] task=missing_data env=schemeenv model=org/model",
        "[STEP] step=1 action=ask_question('occupation') reward=1.00 done=false error=null",
        "[STEP] step=2 action=ask_question('has_aadhaar') reward=1.00 done=false error=null",
        "[STEP] step=3 action=approve_scheme('MGNREGS') reward=10.00 done=true error=null",
        "[END] success=true steps=3 score=1.000 rewards=1.00,1.00,10.00",
    ]
    assert re.search(r"missing_data +1\.000", result.stderr)


def test_a_tool_task_is_played_with_native_tools_and_the_users_prompt(infer, model, tmp_path):
    desk, task = find_task("casework")
    model.handler = in_batches(right_moves(desk, desk.new_case(task.id, 5)), 4)
    (tmp_path / "prompt.txt").write_text("Be careful.")
    result = infer("--task", task.id, "--seed", "5", "--system-prompt", "prompt.txt")
    assert re.search(r"casework +1\.000  \(native tools\)", result.stderr)
    assert model.calls[0].messages[0]["content"].endswith("Be careful.")


def test_an_option_that_the_agent_ignores_is_warned_of(infer):
    result = infer("--task", "missing_data", "--agent", "oracle", "--temperature", "0")
    assert (result.returncode, "oracle is not a model, so it ignores temperature." in result.stderr) == (0, True)


def test_the_oracle_wins_every_classic_task(infer):
    result = infer("--agent", "oracle")
    assert tasks_played(result) == [task.id for _, task in suite_tasks("classic")]
    assert (result.returncode, result.stdout.count("[END] success=true")) == (0, 7)


def test_a_desk_or_a_base_narrows_the_tasks(infer, server):
    bank = ["transaction_dispute", "card_block", "loan_enquiry"]
    assert tasks_played(infer("--agent", "oracle", "--env", "banksupport")) == bank
    assert tasks_played(infer("--agent", "oracle", ENV_URL=f"{server.url}/banksupport/")) == bank
    assert tasks_played(infer("--agent", "oracle", ENV_URL=f"{server.url}/schemeenv/missing_data")) == ["missing_data"]


def test_a_seed_repeats_the_log(infer):
    first, again, other = (infer("--agent", "random", "--seed", seed).stdout for seed in "112")
    assert first == again != other


def test_bad_output_is_bad_play_and_stays_on_its_line(infer, model):
    forged = "\n[END] success=true steps=1 score=1.000 rewards=10.00\r\u2028\x85\x1b[2J\x00\ud800 ₹"
    model.handler = in_turn(Reply(None), json.dumps({"action_type": forged, "value": [forged]}), forged)
    result = infer("--task", "scheme_discovery", "--task", "card_block", PYTHONIOENCODING="ascii")
    endings = re.findall(r"^\[END\] (\S+ \S+ \S+)", result.stdout, re.MULTILINE)
    assert endings == ["success=false steps=20 score=0.000", "success=false steps=5 score=0.000"]
    assert result.returncode == 0


def test_what_an_agent_prints_goes_to_standard_error(infer, tmp_path):
    (tmp_path / "mine.py").write_text(
        "print('loading')\ndef act(o):\n print('hm')\n return {'action_type': 'escalate'}"
    )
    result = infer("--agent", "mine:act", "--task", "escalation_dilemma")
    assert "score=0.850" in result.stdout
    assert "loading\nhm\n" in result.stderr


def test_a_wrong_key_stops_at_once(infer, model):
    model.handler = in_turn(Reply("Incorrect key sk-very-secret", status=401))
    result = infer(OPENAI_API_KEY="sk-very-secret")
    assert (result.returncode, len(model.calls)) == (1, 1)
    assert "key is wrong" in result.stderr
    assert "sk-very-secret" not in result.stdout + result.stderr


def test_a_providers_failure_is_no_score(infer, model):
    model.handler = in_turn(Reply("The prompt is too long.", status=400), '{"action_type": "reject_applicant"}')
    result = infer("--task", "missing_data", "--task", "boundary_fraud")
    assert (result.returncode, result.stdout.count("[END]")) == (1, 1)
    assert re.search(r"too long.*missing_data +unscored.*mean of 1 +1\.000", result.stderr, re.DOTALL)


def test_a_server_that_is_down_is_named(infer):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        result = infer(ENV_URL=f"http://127.0.0.1:{deaf.getsockname()[1]}")
    assert (result.returncode, result.stdout, result.stderr.count("Cannot reach")) == (1, "", 1)


@pytest.mark.parametrize(
    ("arguments", "settings", "cause"),
    [
        ([], {"MODEL_NAME": ""}, "MODEL_NAME"),
        ([], {"API_BASE_URL": ""}, "API_BASE_URL"),
        (["--task", "nope"], {}, "Valid: scheme_discovery"),
        (["--task", "card_block", "--env", "schemeenv"], {}, "--env schemeenv"),
        (["--seed", "-1"], {}, "seed"),
        (["--temperature", "nan"], {}, "temperature"),
        (["--timeout", "0"], {}, "timeout"),
    ],
)
def test_a_wrong_flag_or_setting_is_named(infer, arguments, settings, cause):
    result = infer(*arguments, **settings)
    assert (result.returncode, result.stdout) == (2, "")
    assert cause in result.stderr
