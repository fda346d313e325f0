import json
from dataclasses import replace

import pytest

from deskbench.agents import FatalAgentError, Setup, extract_action
from deskbench.agents.history import chat_messages
from deskbench.desk import Case, Desk, Remark, Task, ToolSpec
from deskbench.registry import find_task
from deskbench.rollout import replay
from deskbench.tool_calls import ToolAction, describe_tool_call, read_tool_call
from deskbench.verdict import Verdict
from tests.support.knowing_model import calling, in_batches, knowing, play_model, right_moves, strictly, tool_call
from tests.support.model_endpoint import Reply, in_turn

PAGE = ToolSpec("read_page", "Read a page.", {"type": "object", "properties": {"id": {"type": "string"}}})
FINISH = ToolSpec("finish", "End the visit.", {"type": "object", "properties": {}})
RIGHT = [
    *({"tool": "read_page", "arguments": {"id": page}} for page in ("fees", "limits", "cards")),
    {"tool": "finish", "arguments": {}},
]
CASE = Case("library", 1, "any", {})
NATIVE = Setup(tools="native")


class Library(Desk):
    """Scores 1.0 for the calls in `RIGHT`, in order."""

    name = "library"
    tasks = {"library": Task("library", 1, "Library", "", 6, {"any": 1}, tools=(PAGE, FINISH))}
    action_model = ToolAction
    read_action = staticmethod(read_tool_call)
    describe_action = staticmethod(describe_tool_call)

    def new_case(self, task_id, seed):
        return CASE

    def start(self, case):
        return (), self._observe("Hello.")

    def step(self, state, action):
        done = action["tool"] == "finish" or len(state) == 5
        return (*state, action), self._observe(f"Did {describe_tool_call(action)}"), 0.0, done

    def _observe(self, text):
        return {"instructions": "Read.", "text": text, "metadata": {"task_id": "library"}}

    def remark(self, state):
        return Remark("", {})

    def describe_state(self, state, reveal):
        return {}

    def grade(self, state, marks=None):
        return Verdict(float(list(state) == RIGHT), "over", "Compared with the right calls.")

    def describe_observation(self, observation):
        return observation["text"]

    def action_from_text(self, text):
        return {"tool": "", "arguments": {"text": text}}


def test_declared_tools_are_native_and_the_calls_of_a_reply_are_played_in_order(server):
    server.handler = in_batches(RIGHT, 3)
    score, moves = play_model(server.url, Library(), CASE)
    first, second = server.calls
    assert score == 1
    assert first.body["tools"] == [{"type": "function", "function": vars(tool)} for tool in (PAGE, FINISH)]
    assert [message["role"] for message in second.messages] == ["system", "user", "assistant", "tool", "tool", "tool"]
    assert second.messages[4] == {"role": "tool", "tool_call_id": "call_1", "content": 'Did read_page(id="limits")'}
    assert [move.usage["prompt_tokens"] for move in moves] == [10, 0, 0, 10]


@pytest.mark.parametrize("stored", [1, 2, 3])
def test_a_resume_within_a_reply_plays_its_other_calls_and_sends_the_same_history(server, stored):
    server.handler = in_batches(RIGHT, 3, reasoning_content="Three pages.")
    moves = play_model(server.url, Library(), CASE)[1]
    assert play_model(server.url, Library(), CASE, moves[:stored])[0] == 1
    _, unbroken, resumed = server.calls
    assert resumed.messages == unbroken.messages
    assert resumed.messages[2]["reasoning_content"] == "Three pages."


def test_a_resume_from_actions_alone_is_well_formed_and_signed_for_a_provider_that_insists(server):
    def signed(call):
        calls = [each for message in call.messages for each in message.get("tool_calls", ())]
        if not all("extra_content" in each for each in calls):
            return Reply("Function call is missing a thought_signature in functionCall parts.", status=400)
        return calling(tool_call(*RIGHT[len(calls)].values(), extra_content={"google": {"thought_signature": "own"}}))

    server.handler = strictly(signed)
    assert play_model(server.url, Library(), CASE, [(action, None) for action in RIGHT[:2]])[0] == 1
    calls = [message["tool_calls"][0] for message in server.calls[-1].messages if "tool_calls" in message]
    assert calls[2]["extra_content"] == {"google": {"thought_signature": "own"}}
    assert all(len(call["id"]) == 9 and call["id"].isalnum() for call in calls)


def test_odd_calls_are_bad_play_and_leave_a_history_that_a_strict_provider_takes(server):
    odd = calling(tool_call("read_page", '{"id": ', id="same"), tool_call("no such/tool", "", id="same"))
    server.handler = strictly(in_turn(odd, "Good morning.", calling(tool_call("finish", ""))))
    score, moves = play_model(server.url, Library(), CASE)
    assert (score, [move.action["tool"] for move in moves]) == (0, ["read_page", "no_such_tool", "", "finish"])


def test_only_the_whole_calls_of_a_cut_reply_are_played(server):
    cut = calling(tool_call(*RIGHT[0].values()), tool_call("finish", ""))
    server.handler = lambda call: in_batches(RIGHT, 3)(call) if call.number else replace(cut, finish_reason="length")
    assert play_model(server.url, Library(), CASE)[0] == 1


def test_calls_that_a_server_left_in_the_text_are_played(server):
    blocks = [json.dumps({"name": action["tool"], "arguments": action["arguments"]}) for action in RIGHT]
    server.handler = in_turn("".join(f"<tool_call>\n{block}\n</tool_call>" for block in blocks))
    assert play_model(server.url, Library(), CASE)[0] == 1


def test_a_call_that_groq_refuses_is_played_as_the_model_wrote_it(server):
    written = json.dumps({"name": "finish", "arguments": {"why": 1}})
    server.handler = in_turn(
        Reply(status=400, body={"error": {"code": "tool_use_failed", "failed_generation": written}})
    )
    assert play_model(server.url, Library(), CASE)[1][0].action == {"tool": "finish", "arguments": {"why": 1}}


def test_as_text_the_tools_are_described_and_none_is_sent(server):
    server.handler = knowing(RIGHT, Reply)
    assert play_model(server.url, Library(), CASE, setup=Setup("Be brief.", tools="text"))[0] == 1
    system = server.calls[0].messages[0]["content"]
    assert (system[:5], "read_page(id): Read a page." in system, system[-9:]) == ("Read.", True, "Be brief.")
    assert not any("tools" in call.body for call in server.calls)


@pytest.mark.parametrize(
    "text", ['{"name": "read_page", "arguments": {"id": "fees"}}', 'read_page(id="fees")', "[read_page(id='fees')]"]
)
def test_a_call_is_read_from_text(text):
    assert extract_action(Library(), text) == RIGHT[0]


@pytest.mark.parametrize(
    ("status", "words"),
    [
        (400, "registry.ollama.ai/library/gemma2 does not support tools"),
        (400, '"auto" tool choice requires --enable-auto-tool-choice and --tool-call-parser to be set'),
        (404, "No endpoints found that support tool use."),
    ],
)
def test_an_endpoint_without_tools_stops_the_run_and_names_the_flag(server, status, words):
    server.handler = in_turn(Reply(words, status=status))
    with pytest.raises(FatalAgentError, match="--tools text"):
        play_model(server.url, Library(), CASE)


@pytest.mark.parametrize("task", ["missing_data", "escalation_dilemma", "walk_in@1", "walk_in"])
def test_the_scheme_tasks_take_native_tools_when_asked(server, task):
    desk, task = find_task(task)
    case = desk.new_case(task.id, 3)
    right = right_moves(desk, case)
    arguments = {tool.name: tool.argument for tool in desk.tools}

    def as_call(answer):
        name, value = json.loads(answer).values()
        return calling(tool_call(name, {arguments[name]: value} if value else {}))

    server.handler = strictly(knowing(right, as_call))
    score, moves = play_model(server.url, desk, case, setup=NATIVE)
    assert score == 1
    assert [tool["function"]["name"] for tool in server.calls[0].body["tools"]] == list(arguments)
    unbroken = server.calls[-1].messages
    play_model(server.url, desk, case, [(move.action, None) for move in moves[:-1]], setup=NATIVE)
    assert server.calls[-1].messages == unbroken


def test_a_desk_of_speech_has_no_tools(server):
    desk, task = find_task("card_block")
    case = desk.new_case(task.id, 3)
    server.handler = knowing(right_moves(desk, case), Reply)
    assert play_model(server.url, desk, case, setup=NATIVE)[0] == 1
    assert "tools" not in server.calls[0].body


def test_an_export_has_one_assistant_turn_for_each_step(server):
    server.handler = in_batches(RIGHT, 3)
    actions, usages = zip(*play_model(server.url, Library(), CASE)[1], strict=True)
    chat = chat_messages(Library(), zip(replay(Library(), CASE, actions).observations, actions, usages, strict=False))
    assert [json.loads(message["content"]) for message in chat if message["role"] == "assistant"] == RIGHT
