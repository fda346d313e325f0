"""The tools that MCP offers: three at every base, and at a task's own base those that the task declares."""

from dataclasses import asdict
from typing import Any

import orjson

from deskbench.desk import Json, ToolSpec
from deskbench.errors import InvalidRequest
from deskbench.options import Base, read_options
from deskbench.registry import all_desks, every_version, find_task
from deskbench.tool_calls import CASE_OVER, ToolAction
from episodes.play.calls import Caller, StepCall, read_step
from episodes.play.service import play
from episodes.protocol.descriptions import schemas, tasks_of
from episodes.protocol.openapi import TEXT, WHOLE, shape

_COMMON = ("start_episode", "take_action", "get_state")


def usage(base: Base) -> str:
    how = "call the task's tools, each with its episode_id," if _declared(base) else "call take_action"
    return f"Call start_episode, follow its `instructions`, and {how} until `done`."


def tool_names(base: Base) -> list[str]:
    return [*_COMMON, *(tool.name for tool in _declared(base))]


def list_tools(base: Base) -> list[Json]:
    return [
        {
            "name": "start_episode",
            "description": "Begin an episode. The reply has its episode_id and first observation, with the rules.",
            "inputSchema": schemas(base)["reset"],
        },
        {
            "name": "take_action",
            "description": "Play one action. The reply has the next observation, the reward and whether it is over.",
            "inputSchema": shape("episode_id", "action", episode_id=TEXT, action=_action(base), step_number=WHOLE),
        },
        {
            "name": "get_state",
            "description": "An episode's step count and status, and its score once it is over.",
            "inputSchema": shape("episode_id", episode_id=TEXT),
        },
        *map(_with_episode_id, _declared(base)),
    ]


async def use_tool(who: Caller, base: Base, name: str, arguments: Any) -> tuple[str, Json]:
    """The result as text and as data. `name` is one of `tool_names`."""
    if name == "start_episode":
        reply = await play.reset(who, base, read_options(arguments))
        if base.task_id is None and (tools := _tools_of(reply)):  # This base does not list them.
            reply = reply | {"tools": [asdict(tool) for tool in tools]}
    elif name == "take_action":
        reply = await play.step(who, _named(read_step(arguments)))
    elif name == "get_state":
        reply = await play.state(who, _named(read_step(arguments)).episode_id)
    else:
        return await _use_declared(who, name, arguments)
    return orjson.dumps(reply).decode(), reply


async def _use_declared(who: Caller, name: str, arguments: Any) -> tuple[str, Json]:
    if not isinstance(arguments, dict):
        raise InvalidRequest("`arguments` must be a JSON object.")
    own = {key: value for key, value in arguments.items() if key != "episode_id"}
    step = {"episode_id": arguments.get("episode_id"), "action": {"tool": name, "arguments": own}}
    reply = await play.step(who, _named(read_step(step)))
    metadata = reply["observation"]["metadata"]
    desk = find_task(metadata["task_id"], metadata["task_version"])[0]
    text = desk.describe_observation(reply["observation"])  # The JSON would repeat the instructions at every call.
    return (f"{text}\n{CASE_OVER}" if reply["done"] else text), reply


def _named(call: StepCall) -> StepCall:
    if call.episode_id is None:
        raise InvalidRequest("`episode_id` is required.")
    return call


def _tools_of(reply: Json) -> list[ToolSpec]:
    metadata = reply["observation"]["metadata"]
    played = metadata["task_id"], metadata["task_version"]
    return [tool for _, task in every_version() if (task.id, task.version) == played for tool in task.tools]


def _declared(base: Base) -> list[ToolSpec]:
    """A shared base lists none, since two tasks may give a name different arguments.

    A tool whose name or argument is taken here is played through `take_action`.
    """
    tools = base.task(base.desk, base.task_id)[1].tools if base.task_id else ()
    return [t for t in tools if t.name not in _COMMON and "episode_id" not in t.parameters.get("properties", ())]


def _with_episode_id(tool: ToolSpec) -> Json:
    schema = tool.parameters | {
        "properties": {"episode_id": TEXT | {"description": "From start_episode."}}
        | tool.parameters.get("properties", {}),
        "required": ["episode_id", *tool.parameters.get("required", ())],
    }
    return {"name": tool.name, "description": tool.description, "inputSchema": schema}


def _action(base: Base) -> Json:
    bases = [Base(desk, oldest=base.oldest) for desk in all_desks()] if base.any_desk else [base]
    actions = [schemas(each)["action"] for each in bases]
    if base.any_desk and any(task.tools for task in tasks_of(base)):
        actions.append(ToolAction.model_json_schema())
    return actions[0] if len(actions) == 1 else {"anyOf": actions}
