"""A task's declared tools by every way in: the same tools, and for the same calls the same replies and score."""

import asyncio
import inspect
import json
from dataclasses import asdict, replace
from types import SimpleNamespace

import gymnasium
import pytest

from deskbench.adapters import trl
from deskbench.adapters._tool_methods import declared_tool
from deskbench.adapters.gymnasium import DeskEnv
from deskbench.desk import Case, ToolSpec
from deskbench.errors import InvalidRequest
from deskbench.registry import all_tasks, find_task
from deskbench.rollout import play, replay
from tests.support.knowing_model import calling, tool_call
from tests.support.model_endpoint import Reply
from tests.support.play import MISSING_DATA_PLAY, record

TASKS = [task_id for task_id, (_, task) in all_tasks().items() if task.tools]
SEED, OPTIONS = 11, {"level": 2, "language": "hi"}
FINISH = {"tool": "finish", "arguments": {}}
BAD_CALLS = [
    {"tool": "read_page", "arguments": {}},
    {"tool": "read_page", "arguments": {"id": ["नहीं", None]}},
    {"tool": "finish", "arguments": {"self": 1}},
]


def episode(task_id, repeat=False):
    """The oracle's calls after some bad ones. With `repeat` it writes its last record twice, for a partial score."""
    desk = find_task(task_id)[0]
    case = desk.new_case(task_id, SEED, **OPTIONS)
    *calls, _ = play(desk, case, desk.baselines["oracle"].make(0)).actions
    rollout = replay(desk, case, [*BAD_CALLS, *calls, *calls[-1:] * repeat, FINISH])
    texts = [desk.describe_observation(seen) for seen in rollout.observations[1:]]
    return SimpleNamespace(calls=rollout.actions, texts=texts, score=desk.grade(rollout.state).score)


def strict_model(calls, at_once):
    """Makes `at_once` calls a reply. Like OpenAI, it refuses a history in which a call lacks its `tool` message."""

    def reply(request):
        waiting, made = [], 0
        for message in request.messages:
            if message.get("tool_call_id") != (waiting.pop(0) if waiting else None):
                return Reply("Each tool call must be followed by its tool message.", status=400)
            for call in message.get("tool_calls") or ():
                if not call["function"]["arguments"].startswith(('{"', "{}")):
                    return Reply("Arguments must be a JSON object.", status=400)
                waiting.append(call["id"])
                made += 1
        if waiting:
            return Reply("A tool call has no answer.", status=400)
        numbered = list(enumerate(calls))[made : made + at_once]
        return calling(*(tool_call(call["tool"], call["arguments"], id=f"call{n}") for n, call in numbered))

    return reply


@pytest.fixture(params=["verifiers", "Inspect"])
def chat(request):
    """`chat(task_id, **arguments)` plays one case: its score, its episode's id and the messages after the opening."""
    run = request.getfixturevalue(f"run_{request.param.lower()}")

    def by_verifiers(task_id, **arguments):
        (output,) = run(task_id, seeds=[SEED], **arguments)
        assert not output["error"], output["error"]
        messages = [(each["role"], each.get("content")) for each in output["completion"]]
        return output["reward"], output["episode_id"], messages

    def by_inspect(task_id, **arguments):
        (sample,) = run(task_id, {"seeds": [SEED], **arguments}).samples
        assert not sample.error, sample.error.traceback
        graded = sample.scores["desk_score"]
        return graded.value, graded.metadata["episode_id"], [(each.role, each.text) for each in sample.messages[2:]]

    return by_verifiers if request.param == "verifiers" else by_inspect


def said(role, messages):
    return [text for each, text in messages if each == role]


def assert_stored_and_replays(server, episode_id, task_id, expected):
    stored, (desk, task) = record(server, episode_id), find_task(task_id)
    actions = [step["action"] for step in stored["steps"]]
    rollout = replay(desk, Case(task_id, task.version, stored["kind"], stored["persona"]), actions)
    assert actions == expected.calls
    assert stored["score"] == desk.grade(rollout.state).score == expected.score


@pytest.fixture(params=["right, in process", "partly right, on a server"])
def way(request):
    """`way(task_id)` gives the episode, and `way.check` holds what an adapter reports against it."""
    server = request.getfixturevalue("server") if "server" in request.param else None

    def expected(task_id):
        played = episode(task_id, repeat=bool(server))
        assert 0 < played.score < 1 if server else played.score == 1
        return played

    def check(task_id, score, texts, episode_id):
        played = expected(task_id)
        assert (score, [text.removesuffix("\nThe case is over.") for text in texts]) == (played.score, played.texts)
        if server:
            assert_stored_and_replays(server, episode_id, task_id, played)

    expected.url, expected.check = server and server.url, check
    return expected


@pytest.mark.parametrize("task_id", TASKS)
def test_a_chat_offers_the_tools_and_answers_each_call_in_order(task_id, way, chat, endpoint):
    endpoint.handler = strict_model(way(task_id).calls, at_once=7)
    score, episode_id, messages = chat(task_id, base_url=way.url, **OPTIONS)
    way.check(task_id, score, said("tool", messages), episode_id)
    assert not said("user", messages)
    for sent, tool in zip(endpoint.calls[0].body["tools"], find_task(task_id)[1].tools, strict=True):
        sent = sent["function"]
        assert (sent["name"], sent["description"]) == (tool.name, tool.description)
        assert sent["parameters"].get("required", []) == tool.parameters["required"]
        for name, schema in tool.parameters["properties"].items():
            offered = sent["parameters"]["properties"][name]
            assert (offered["type"], offered.get("enum")) == (schema["type"], schema.get("enum"))


@pytest.mark.parametrize("task_id", TASKS)
def test_trl_plays_the_same(task_id, way):
    env = trl.environment_factory(task_id, way.url, level=1, language="hi")()
    env.reset(**trl.dataset(seeds=[SEED], level=2)[0])
    texts = [getattr(env, call["tool"])(**call["arguments"]) for call in way(task_id).calls]
    way.check(task_id, env.get_reward(), texts, env._env.episode_id)


@pytest.mark.parametrize("task_id", TASKS)
def test_gymnasium_plays_the_same_from_text_and_dicts(task_id, way):
    forms = [
        lambda call: call,
        lambda call: f"Next: {json.dumps(call)}",
        lambda call: tool_call(call["tool"], call["arguments"]),
        lambda call: {"name": call["tool"], "arguments": call["arguments"]},
    ]
    name = f"deskbench/{task_id}-v{find_task(task_id)[1].version}"
    with gymnasium.make(name, base_url=way.url, level=1, language="hi") as env:
        instructions = env.reset(seed=SEED, options={"level": 2})[0]["instructions"]
        steps = [env.step(forms[n % 4](call)) for n, call in enumerate(way(task_id).calls)]
        assert env.unwrapped.tools and all(f"{tool.name}(" in instructions for tool in env.unwrapped.tools)
        way.check(task_id, steps[-1][4]["score"], [step[0]["message"] for step in steps], env.unwrapped.episode_id)


def with_mcp(url, use):
    from mcp import ClientSession
    from mcp.client.streamable_http import streamable_http_client

    async def run():
        async with streamable_http_client(f"{url}/mcp") as streams, ClientSession(*streams[:2]) as mcp:
            await mcp.initialize()
            return await use(mcp, {tool.name: tool.inputSchema for tool in (await mcp.list_tools()).tools})

    return asyncio.run(run())


@pytest.mark.parametrize("repeat", [False, True])
@pytest.mark.parametrize("task_id", TASKS)
def test_mcp_plays_the_same_at_the_tasks_own_base(task_id, repeat, server):
    (desk, task), expected = find_task(task_id), episode(task_id, repeat)

    async def use(mcp, tools):
        started = await mcp.call_tool("start_episode", {"seed": SEED, **OPTIONS})
        named = {"episode_id": started.structuredContent["episode_id"]}
        unnamed = await mcp.call_tool("finish", {})
        replies = [await mcp.call_tool(call["tool"], call["arguments"] | named) for call in expected.calls]
        return tools, named["episode_id"], unnamed, replies

    tools, episode_id, unnamed, replies = with_mcp(f"{server.url}/{desk.name}/{task_id}", use)
    assert list(tools)[3:] == [tool.name for tool in task.tools]
    for tool in task.tools:
        assert tools[tool.name]["required"] == ["episode_id", *tool.parameters["required"]]
        assert list(tools[tool.name]["properties"].items())[1:] == list(tool.parameters["properties"].items())
    assert "tool" in tools["take_action"]["properties"]["action"]["properties"]
    assert unnamed.isError and "`episode_id` is required" in unnamed.content[0].text
    *texts, last = expected.texts
    assert [reply.content[0].text for reply in replies] == [*texts, f"{last}\nThe case is over."]
    assert replies[-1].structuredContent["reward"] == expected.score
    assert_stored_and_replays(server, episode_id, task_id, expected)


def test_mcp_at_the_root_tells_the_tools_when_the_episode_starts(server):
    expected = episode("casework")

    async def use(mcp, tools):
        started = await mcp.call_tool("start_episode", {"task_id": "casework", "seed": SEED, **OPTIONS})
        for call in expected.calls:
            await mcp.call_tool("take_action", {"episode_id": started.structuredContent["episode_id"], "action": call})
        return tools, started.structuredContent

    tools, started = with_mcp(server.url, use)
    assert list(tools) == ["start_episode", "take_action", "get_state"]
    assert ["tool"] in [each["required"] for each in tools["take_action"]["properties"]["action"]["anyOf"]]
    assert started["tools"] == [asdict(tool) for tool in find_task("casework")[1].tools]
    assert_stored_and_replays(server, started["episode_id"], "casework", expected)


def test_odd_calls_use_a_step_and_late_ones_none(chat, endpoint):
    odd = [("dance", {}), ("finish", '{"cut off'), ("read_page", "{'id': 'identity'}")]
    calls = [{"tool": name, "arguments": arguments} for name, arguments in odd]
    endpoint.handler = strict_model([*calls, FINISH, FINISH], at_once=3)
    unknown, broken, lenient, *ending = said("tool", chat("casework")[2])
    assert "no tool 'dance'" in unknown and "JSON object" in broken and not lenient.startswith("Error")
    assert ending == ["The case is closed.", "The case is over."]


@pytest.mark.parametrize("tools", [None, "native"])
def test_calls_are_answered_at_a_task_that_declares_no_tools(chat, endpoint, tools):
    arguments = {"ask_question": "field", "approve_scheme": "scheme"}
    calls = [(each["action_type"], each["value"]) for each in MISSING_DATA_PLAY]
    endpoint.handler = strict_model([{"tool": name, "arguments": {arguments[name]: v}} for name, v in calls], at_once=2)
    score, _, messages = chat("missing_data", tools=tools)
    assert (score, [role for role, _ in messages]) == (1, ["assistant", "tool", "tool", "assistant", "tool"])
    assert bool(endpoint.calls[0].body.get("tools")) == bool(tools)


def tagged(calls):
    blocks = (json.dumps({"name": call["tool"], "arguments": call["arguments"]}) for call in calls)
    return "".join(f"<tool_call>{block}</tool_call>" for block in blocks)


def test_as_text_the_tools_are_in_the_prompt_and_tagged_calls_are_all_played(chat, endpoint):
    expected = episode("casework")
    endpoint.handler = lambda request: tagged(expected.calls)
    score, _, messages = chat("casework", tools="text", **OPTIONS)
    assert (score, said("user", messages)) == (1, ["\n\n".join(expected.texts)])
    (request,) = endpoint.calls
    assert not request.body.get("tools") and "read_page(id)" in request.messages[0]["content"]


def test_gymnasium_plays_all_the_tagged_calls_of_a_text():
    env = DeskEnv("casework", **OPTIONS)
    env.reset(seed=SEED)
    assert env.step(tagged([*episode("casework").calls, FINISH]))[1:4] == (1, True, False)


@pytest.mark.parametrize("task_id", TASKS)
def test_trl_reads_the_declared_schemas_from_the_methods(task_id):
    from transformers.utils import get_json_schema

    env, tools = trl.environment_factory(task_id)(), find_task(task_id)[1].tools
    methods = {name for name, _ in inspect.getmembers(type(env), inspect.isfunction) if not name.startswith("_")}
    assert methods == {"reset", "get_reward", *(tool.name for tool in tools)}
    for tool in tools:
        read = get_json_schema(getattr(env, tool.name))["function"]
        assert (read["name"], read["description"]) == (tool.name, tool.description)
        assert read["parameters"].get("required", []) == tool.parameters["required"]
        assert list(read["parameters"]["properties"]) == list(tool.parameters["properties"])
        for name, schema in tool.parameters["properties"].items():
            offered = read["parameters"]["properties"][name]
            assert (offered["type"], offered.get("enum")) == (schema["type"], schema.get("enum"))
            assert offered["description"].startswith(schema.get("description", name))


def test_trl_is_told_in_words_what_a_signature_cannot_hold():
    from transformers.utils import get_json_schema

    properties = {
        "ids": {"type": "array", "items": {"type": "string"}, "description": "Which.\nnote: Returns: none."},
        "either": {"type": ["string", "null"]},
    }
    tool = ToolSpec("pick", "Pick.", {"type": "object", "properties": properties})
    assert get_json_schema(declared_tool(tool))["function"]["parameters"]["properties"] == {
        "ids": {"type": "array", "description": 'Which. note: Returns none. {"items": {"type": "string"}}'},
        "either": {"description": 'either {"type": ["string", "null"]}'},
    }
    with pytest.raises(InvalidRequest, match="`from` cannot be"):
        declared_tool(replace(tool, parameters={"properties": {"from": {}}}))
