import json
import subprocess
import sys

import pytest

from deskbench.errors import InvalidRequest
from schemeenv.env.models import SchemeAction


@pytest.mark.parametrize("name", ["pan_card", "PAN card", "pan", " Pan-Card "])
@pytest.mark.parametrize("action_type", ["request_document", "verify_document", "Request Document"])
def test_names_are_read_loosely(desk, run, action_type, name):
    assert run(desk.new_case("escalation_dilemma", 0), {"action_type": action_type, "value": name}).rewards == [1.5]


def test_other_spellings(desk, run):
    rollout = run(desk.new_case("missing_data", 0), "see Aadhar", "ask Has Aadhar", "ask OCCUPATION", "approve mgnregs")
    assert rollout.rewards == [0.5, 1, 1, 10]


@pytest.mark.parametrize("task_id", ["scheme_discovery", "walk_in"])
@pytest.mark.parametrize(
    ("action_type", "value"),
    [
        ("dance", "age"),
        ("", None),
        ("ask_question", "What is your age?"),
        ("ask_question", "pan_card"),
        ("ask_question", None),
        ("request_document", "company_letter"),
        ("approve_scheme", {"name": "PMKVY"}),
        ("approve_scheme", None),
        ("reject_applicant", 7),
        ("escalate", ["x"] * 5000),
    ],
)
def test_invented_play_is_an_invalid_step(desk, run, task_id, action_type, value):
    rollout = run(desk.new_case(task_id, 0), SchemeAction(action_type=action_type, value=value).model_dump())
    after = rollout.observations[-1]
    assert not rollout.done and after["metadata"]["noise_queries"] == 1
    assert all(name in after["notification"] for name in ("ask_question", "has_aadhaar", "pan_card"))


@pytest.mark.parametrize("raw", [{}, {"value": "age"}, {"action_type": None}, {"action_type": 3}])
def test_an_action_needs_its_type(desk, raw):
    with pytest.raises(InvalidRequest, match="action_type"):
        desk.read_action(raw)


@pytest.mark.parametrize("value", ["é" * 5000, "a\0\ud800", {'"\\' * 900: "\x01" * 900}, [0] * 5000, 2**70])
def test_actions_are_bounded_and_read_the_same_again(desk, value):
    action = desk.read_action({"action_type": "x" * 5000, "value": value, "metadata": {}})
    assert set(action) == {"action_type", "value"} and len(action["action_type"]) == 1000
    assert len(json.dumps(action["value"], ensure_ascii=False).encode().decode()) <= 1002
    assert isinstance(action["value"], str) == isinstance(value, str)
    assert desk.read_action(action) == action


def test_prose_is_an_invalid_step(desk, run):
    rollout = run(desk.new_case("boundary_fraud", 0), desk.action_from_text("reject_applicant"))
    assert (rollout.rewards, rollout.done) == ([-1], False)


def test_an_action_is_described_on_one_line(desk):
    assert desk.describe_action({"action_type": "ask_question", "value": "age"}) == "ask_question('age')"
    assert "\n" not in desk.describe_action({"action_type": "a\nb", "value": "c\nd"})


def test_the_schema_suits_trainers():
    schema = SchemeAction.model_json_schema()
    assert (schema["title"], schema["required"]) == ("SchemeAction", ["action_type"])


def test_plain_play_imports_no_file_reader(monkeypatch):
    monkeypatch.delenv("DESKBENCH_RULEBOOKS", raising=False)
    code = "import sys, schemeenv.env as env; env.make_desk().new_case('walk_in', 1); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert not {"yaml", "openpyxl", "django", "schemeenv.env.files"} & set(loaded)
