"""The chats that are exported and measured for TRL, against what its trainer would get from the environment."""

import inspect
import json

import pytest

from deskbench.adapters.trl import completion_length, dataset, environment_factory, load_export
from deskbench.adapters.trl_chat import tool_chat, tool_schemas
from deskbench.cases import make_case, split_seed
from deskbench.errors import InvalidRequest
from deskbench.registry import every_version, find_task
from deskbench.rollout import play, replay

VERSIONS = [f"{task.id}@{task.version}" for _, task in every_version()]
WITH_TOOLS = "{{ tools | tojson }}{% for message in messages %}{{ message | tojson }}{% endfor %}"


@pytest.mark.parametrize("name", VERSIONS)
def test_the_schemas_are_those_that_transformers_reads_from_the_environment(name):
    from transformers.utils import get_json_schema

    (desk, task), methods = find_task(name), inspect.getmembers(environment_factory(name)(), inspect.ismethod)
    tools = [method for name, method in methods if name[0] != "_" and name not in ("reset", "get_reward")]
    assert json.dumps(tool_schemas(desk, task.id)) == json.dumps(list(map(get_json_schema, tools)))


@pytest.mark.parametrize("agent", ["oracle", "random"])
@pytest.mark.parametrize("name", VERSIONS)
def test_a_chats_calls_get_its_results_and_score_from_the_environment(name, agent):
    (desk, task), env = find_task(name), environment_factory(name)()
    for row in dataset(seeds=range(4)):
        rollout = play(desk, desk.new_case(task.id, row["seed"]), desk.baselines[agent].make(row["seed"]))
        expected = [row["prompt"][0], {"role": "user", "content": env.reset(**row)}]
        chat = tool_chat(desk, task.id, rollout)
        for message in chat[2:-1:2]:
            call = message["tool_calls"][0]["function"]
            result = getattr(env, call["name"])(**call["arguments"])
            expected += [message, {"role": "tool", "name": call["name"], "content": result}]
        assert chat == [*expected, {"role": "assistant", "content": "Done."}]
        assert env.get_reward() == desk.grade(rollout.state).score


@pytest.mark.parametrize("action", [{"action_type": "escalate"}, {"action_type": "escalate", "value": ""}])
def test_an_action_without_its_optional_value_is_a_call(action):
    desk, task = find_task("walk_in")
    chat = tool_chat(desk, task.id, replay(desk, desk.new_case(task.id, 1), [action]))
    assert chat[2]["tool_calls"][0]["function"] == {"name": "escalate", "arguments": {"reason": ""}}


def test_a_models_words_are_kept_and_what_was_no_call_stays_text():
    desk, task = find_task("casework")
    steps = [
        (desk.action_from_text("Hello?"), {"output": "<think>Hm.</think>Hello?"}),
        ({"tool": "read_page", "arguments": "{broken"}, None),
        ({"tool": "list_cards"}, {"output": "…", "message": {"content": "One moment.", "tool_calls": []}}),
        ({"tool": "finish"}, {"same_reply": True}),
    ]
    actions, usages = zip(*steps, strict=True)
    chat = tool_chat(desk, task.id, replay(desk, desk.new_case(task.id, 1), actions), usages)
    assert [message["role"] for message in chat[3::2]] == ["user", "user", "tool", "tool"]
    said = ["Hello?", '{"tool": "read_page", "arguments": "{broken"}', "One moment.", "", "Done."]
    assert [message["content"] for message in chat[2::2]] == said


def byte_tokenizer(template):
    from tokenizers import ByteLevelBPETokenizer
    from transformers import PreTrainedTokenizerFast

    pieces = ByteLevelBPETokenizer()
    pieces.train_from_iterator([""], 256, show_progress=False)
    return PreTrainedTokenizerFast(tokenizer_object=pieces._tokenizer, chat_template=template)


@pytest.mark.parametrize(("name", "options"), [("walk_in", {}), ("casework", {"level": 1}), ("casework", {"level": 4})])
def test_the_completion_length_holds_perfect_play_of_other_cases_and_is_not_wasteful(name, options):
    (desk, task), sizes = find_task(name), []
    for index in range(20):
        case = make_case(desk, task.id, split_seed("dev", index), options)
        turns = tool_chat(desk, task.id, play(desk, case, desk.baselines["oracle"].make(0)))[2:]
        sizes.append(sum(len(json.dumps(turn, ensure_ascii=False).encode()) for turn in turns))
    assert max(sizes) < completion_length(name, byte_tokenizer(WITH_TOOLS), cases=20, **options) < 2 * max(sizes)


@pytest.mark.parametrize("part", [("tools | tojson", "''"), ("message | tojson", "message.content")])
def test_a_template_that_drops_the_tools_or_the_calls_is_refused(part):
    tokenizer = byte_tokenizer(WITH_TOOLS.replace(*part))
    for name in ("live_call", "casework", "walk_in", "boundary_fraud"):
        with pytest.raises(InvalidRequest, match="chat template leaves out"):
            completion_length(name, tokenizer)


@pytest.mark.parametrize("text", ["", "no JSON", "[]", '{"id": "1", "steps": []}', '{"messages": [], "mine": 1}'])
def test_a_file_that_is_no_export_for_training_is_refused(text, tmp_path):
    (tmp_path / "file").write_text(text)
    with pytest.raises(InvalidRequest, match="--format messages"):
        load_export(tmp_path / "file")
