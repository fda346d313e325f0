"""An episode as the chat that `GRPOTrainer` has with our environment, so that SFT, DPO and GRPO teach one format."""

from collections.abc import Iterable
from functools import cache
from itertools import chain, repeat
from typing import Any

from deskbench.adapters._tool_methods import declared_tool, kind_of_action, schema_of, take_action
from deskbench.agents.history import said_in
from deskbench.agents.toolbox import Toolbox, declared_tools
from deskbench.desk import Desk, Json
from deskbench.rollout import Rollout
from deskbench.tool_calls import CASE_OVER, NATIVE_NOTE

SYSTEM = f"{NATIVE_NOTE} Stop when the case is over."
OPENING_MESSAGES = 2
LAST_WORD = "Done."
"""The trainer ends a rollout at the first reply without a call, so a model must learn to write one."""


def opening_text(desk: Desk[Any], observation: Json) -> str:
    return f"{observation['instructions']}\n\n{desk.describe_observation(observation)}"


def result_text(desk: Desk[Any], observation: Json, done: bool) -> str:
    return desk.describe_observation(observation) + (f"\n{CASE_OVER}" if done else "")


@cache
def tool_schemas(desk: Desk[Any], task_id: str) -> list[Json]:
    """By name, which is the order in which the trainer finds them."""
    declared = [declared_tool(tool) for tool in declared_tools(desk, task_id)]
    methods = declared or [kind_of_action(tool) for tool in desk.tools] or [take_action(desk.action_model)]
    return [schema_of(method) for method in sorted(methods, key=lambda method: method.__name__)]


def tool_chat(desk: Desk[Any], task_id: str, rollout: Rollout, usages: Iterable[Json | None] = ()) -> list[Json]:
    """An assistant turn for each step of a finished episode, however it was played, and one that ends the chat.

    A step that no call gives stays what it was: text, which a `user` message answers.
    """
    messages: list[Json] = [
        {"role": "system", "content": SYSTEM},
        {"role": "user", "content": opening_text(desk, rollout.observations[0])},
    ]
    toolbox = Toolbox(desk, task_id)
    steps = zip(rollout.actions, rollout.observations[1:], chain(usages, repeat(None)), strict=False)
    for number, (action, observation, usage) in enumerate(steps, 1):
        result = result_text(desk, observation, number == len(rollout.actions))
        call = toolbox.call(action) if toolbox.definitions else {"name": "take_action", "arguments": action}
        if call and isinstance(call["arguments"], dict):
            words = (usage or {}).get("message", {}).get("content") or ""
            calls = [{"type": "function", "function": call}]
            messages.append({"role": "assistant", "content": words, "tool_calls": calls})
            messages.append({"role": "tool", "name": call["name"], "content": result})
        else:
            messages.append({"role": "assistant", "content": said_in(action, usage)})
            messages.append({"role": "user", "content": result})
    return [*messages, {"role": "assistant", "content": LAST_WORD}]
