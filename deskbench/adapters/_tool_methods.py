"""Tools as Python methods, because TRL reads a tool's schema from its name, signature, annotations and docstring."""

import json
import re
from collections.abc import Callable
from inspect import Parameter, Signature
from keyword import iskeyword
from typing import Any, Literal

from pydantic import BaseModel, TypeAdapter

from deskbench.desk import Json, Tool, ToolSpec
from deskbench.errors import InvalidRequest

Method = Callable[..., str]
"""Its class has `_play(action)`."""

_TYPES = {"string": str, "integer": int, "number": float, "boolean": bool, "array": list, "object": dict}
_DOCSTRING_HEADING = re.compile("(Args|Returns|Raises):")


def declared_tool(tool: ToolSpec) -> Method:
    """It checks no argument: the desk does, and a bad one uses a step as it does everywhere else."""

    def method(self: Any, /, **arguments: Any) -> str:
        return str(self._play({"tool": tool.name, "arguments": arguments}))

    arguments = {}
    for name, schema in tool.parameters.get("properties", {}).items():
        if not name.isidentifier() or iskeyword(name) or name == "self":
            raise InvalidRequest(f"TRL cannot offer {tool.name}: `{name}` cannot be the name of a Python argument.")
        default = Parameter.empty if name in tool.parameters.get("required", ()) else None
        annotation, rest = _annotation(schema)
        help = _one_line(rest.pop("description", "") or name)
        argument = Parameter(name, Parameter.KEYWORD_ONLY, annotation=annotation, default=default)
        arguments[argument] = f"{help} {json.dumps(rest, ensure_ascii=False)}" if rest else help
    return _described(method, tool.name, _one_line(tool.description), arguments)


def _annotation(schema: Json) -> tuple[Any, Json]:
    """The type, and the part of the schema that it does not express."""
    kind, values = schema.get("type"), schema.get("enum")
    annotation: Any = Any
    expressed: tuple[str, ...] = ()
    if values and all(isinstance(value, str | int | float) for value in values):
        annotation, expressed = Literal[tuple(values)], ("type", "enum")
    elif isinstance(kind, str) and kind in _TYPES:
        annotation, expressed = _TYPES[kind], ("type",)
    return annotation, {key: value for key, value in schema.items() if key not in expressed}


def _one_line(text: str) -> str:
    """A line break or a heading would end the text early in a docstring."""
    return _DOCSTRING_HEADING.sub(r"\1", " ".join(text.split()))


def kind_of_action(tool: Tool) -> Method:
    default = Parameter.empty if tool.required else ""
    argument = Parameter(tool.argument, Parameter.POSITIONAL_OR_KEYWORD, annotation=str, default=default)

    def method(self: Any, *given: str, **named: str) -> str:
        bound = Signature([argument]).bind(*given, **named)
        return str(self._play(tool.action(bound.arguments.get(tool.argument, ""))))

    return _described(method, tool.name, tool.summary, {argument: tool.argument_help})


def take_action(action_model: type[BaseModel]) -> Method:
    """For a desk that declares no tools: one whose arguments are the action's fields."""

    def method(self: Any, **action: Any) -> str:
        return str(self._play(action))

    arguments = {}
    for name, field in action_model.model_fields.items():
        default = Parameter.empty if field.is_required() else None
        argument = Parameter(name, Parameter.KEYWORD_ONLY, annotation=field.annotation, default=default)
        arguments[argument] = field.description or name
    return _described(method, "take_action", "Play one turn.", arguments)


def _described(method: Method, name: str, summary: str, arguments: dict[Parameter, str]) -> Method:
    method.__name__ = method.__qualname__ = name
    receiver = Parameter("self", Parameter.POSITIONAL_OR_KEYWORD)
    method.__signature__ = Signature([receiver, *arguments])  # type: ignore[attr-defined]
    method.__annotations__ = {argument.name: argument.annotation for argument in arguments} | {"return": str}
    lines = "".join(f"\n    {argument.name}: {help}" for argument, help in arguments.items())
    method.__doc__ = f"{summary}\n\nArgs:{lines}"
    method.described = summary, arguments  # type: ignore[attr-defined]
    return method


def schema_of(method: Method) -> Json:
    """The tool as TRL shows it to a model. TRL asks `transformers`, which a server that exports does not have."""
    summary, arguments = method.described  # type: ignore[attr-defined]
    properties = {}
    for argument, help in arguments.items():
        schema = TypeAdapter(argument.annotation).json_schema()
        # Pydantic sorts the keys, and writes a single value as `const`.
        kind = {"type": schema.pop("type")} if "type" in schema else {}
        values = {"enum": [schema.pop("const")]} if "const" in schema else {}
        properties[argument.name] = {**kind, **values, **schema, "description": help}
    required = [argument.name for argument in arguments if argument.default is Parameter.empty]
    parameters = {"type": "object", "properties": properties, **({"required": required} if required else {})}
    function = {"name": method.__name__, "description": summary, "parameters": parameters, "return": {"type": "string"}}
    return {"type": "function", "function": function}
