"""A task's actions as a model's native tools: those that the task declares, or else its desk's kinds of action."""

import json
from typing import Any

from deskbench.agents.extraction import action_of_call, read_arguments
from deskbench.desk import Desk, Json, Tool, ToolSpec
from deskbench.wire import clean_text


def declared_tools(desk: Desk[Any], task_id: str) -> tuple[ToolSpec, ...]:
    task = desk.tasks.get(task_id)
    return task.tools if task else ()


def tool_mode(desk: Desk[Any], task_id: str, asked: str) -> str:
    """`native` or `text`. A desk whose action is speech has no tools, whatever was asked."""
    if declared_tools(desk, task_id):
        return asked or "native"
    return "native" if asked == "native" and desk.tools else "text"


class Toolbox:
    def __init__(self, desk: Desk[Any], task_id: str) -> None:
        self._desk = desk
        declared = declared_tools(desk, task_id)
        self._kinds = {} if declared else {tool.name: tool for tool in desk.tools}
        self.definitions: list[Json] = [
            {"type": "function", "function": {"name": s.name, "description": s.description, "parameters": s.parameters}}
            for s in declared or map(_spec, desk.tools)
        ]

    def action(self, call: Json) -> Json:
        """A call that the desk cannot read is played as text, which it answers as bad play."""
        tool, arguments = self._kinds.get(call["name"]), read_arguments(call["arguments"])
        if tool and isinstance(arguments, dict) and isinstance(value := arguments.get(tool.argument), str):
            return self._desk.read_action(tool.action(clean_text(value)))
        action = action_of_call(self._desk, call)
        return action or self._desk.read_action(self._desk.action_from_text(json.dumps(call, ensure_ascii=False)))

    def call(self, action: Json) -> Json | None:
        """The call that gives this action, if one does."""
        if not self._kinds:
            return {"name": action["tool"], "arguments": action["arguments"]} if action["tool"] else None
        values = [value for value in action.values() if isinstance(value, str)]
        for tool in self._kinds.values():
            for value in (*values, ""):
                if _filled(self._desk.read_action(tool.action(value))) == _filled(action):
                    return {"name": tool.name, "arguments": {tool.argument: value}}
        return None


def _filled(action: Json) -> Json:
    """A tool's argument is text, so the call for a field that was left out has it empty."""
    return {name: value for name, value in action.items() if value not in (None, "")}


def _spec(tool: Tool) -> ToolSpec:
    properties = {tool.argument: {"type": "string", "description": tool.argument_help}}
    required = [tool.argument] if tool.required else []
    return ToolSpec(tool.name, tool.summary, {"type": "object", "properties": properties, "required": required})
