"""The action of a task that declares tools: `{"tool": NAME, "arguments": {...}}`."""

import json
from collections.abc import Iterable
from typing import Any

from pydantic import BaseModel, Field

from deskbench.desk import Json, ToolSpec
from deskbench.errors import InvalidRequest
from deskbench.wire import clean, clean_text

MAX_NAME_LENGTH = 100
MAX_ARGUMENTS_LENGTH = 2_000
"""As JSON. Longer arguments are stored as the text of their beginning, which no tool accepts."""

NATIVE_NOTE = "Every action is a tool call, never JSON in your reply."
CASE_OVER = "The case is over."


class ToolAction(BaseModel):
    tool: str = Field(description="The tool's name.")
    arguments: dict[str, Any] = Field(default_factory=dict, description="As the tool's JSON Schema describes them.")


def read_tool_call(raw: Json) -> Json:
    """`Desk.read_action` for such a task. An unknown tool and bad arguments pass: `step` answers them."""
    if "tool" not in raw:
        raise InvalidRequest('`tool` is required, as in {"tool": NAME, "arguments": {...}}.', "tool", kind="missing")
    if not isinstance(raw["tool"], str):
        raise InvalidRequest("`tool` must be a string.", "tool", kind="string_type")
    arguments = {} if raw.get("arguments") is None else clean(raw["arguments"], 3)
    if arguments:
        text = arguments if isinstance(arguments, str) else json.dumps(arguments, ensure_ascii=False)
        if len(text) > MAX_ARGUMENTS_LENGTH:
            arguments = text[:MAX_ARGUMENTS_LENGTH]
    return {"tool": clean_text(raw["tool"][:MAX_NAME_LENGTH]), "arguments": arguments}


def describe_tool_call(action: Json) -> str:
    """As in `read_page(id="fees")`."""
    arguments = action["arguments"]
    if isinstance(arguments, dict):
        shown = ", ".join(f"{name}={json.dumps(value, ensure_ascii=False)}" for name, value in arguments.items())
    else:
        shown = json.dumps(arguments, ensure_ascii=False)
    return f"{action['tool']}({shown})"


def describe_tools(tools: Iterable[ToolSpec]) -> str:
    """The tools and the form of a call, as text: for a prompt, where they cannot be offered natively."""
    lines = ['Reply with one call, as JSON: {"tool": NAME, "arguments": {...}}. The tools:']
    for tool in tools:
        arguments, required = tool.parameters.get("properties", {}), tool.parameters.get("required", ())
        lines.append(f"{tool.name}({', '.join(arguments)}): {tool.description}")
        for name, schema in arguments.items():
            kind = " | ".join(map(str, schema["enum"])) if "enum" in schema else schema.get("type", "any")
            optional = "" if name in required else ", optional"
            lines.append(f"  {name} ({kind}{optional}) {schema.get('description', '')}".rstrip())
    return "\n".join(lines)
