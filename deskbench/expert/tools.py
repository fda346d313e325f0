"""Typed tools: each is declared once, for its JSON Schema and for checking what an agent sends."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Any

from deskbench.desk import Json, ToolSpec
from deskbench.errors import quoted

MAX_TEXT_LENGTH = 200
MAX_WHOLE = 1_000_000_000

_DIGITS = re.compile(r"-?[0-9]{1,12}")


class BadCall(Exception):
    """A call that cannot be carried out. It uses a step, and its message says what is valid."""


@dataclass(frozen=True)
class Argument:
    name: str
    schema: Json
    expects: str
    """Completes "`name` must be ..."."""
    read: Callable[[Any], Any]
    """The value as the tool takes it, or None if it is not valid."""
    required: bool = True

    def optional(self) -> "Argument":
        return replace(self, required=False)


def text(name: str, description: str = "") -> Argument:
    def read(value: Any) -> str | None:
        value = str(value) if type(value) is int else value  # Models send an id made of digits as a number.
        return value.strip() if isinstance(value, str) and value.strip() and len(value) <= MAX_TEXT_LENGTH else None

    schema = {"type": "string"} | ({"description": description} if description else {})
    return Argument(name, schema, f"text of 1 to {MAX_TEXT_LENGTH} characters", read)


def choice(name: str, description: str, options: Iterable[str]) -> Argument:
    by_lower_case = {option.lower(): option for option in options}

    def read(value: Any) -> str | None:
        return by_lower_case.get(value.strip().lower()) if isinstance(value, str) else None

    valid = list(by_lower_case.values())
    schema = {"type": "string", "enum": valid} | ({"description": description} if description else {})
    return Argument(name, schema, f"one of {', '.join(valid)}", read)


def whole(name: str, description: str, minimum: int = 0, maximum: int = MAX_WHOLE) -> Argument:
    def read(value: Any) -> int | None:
        if (isinstance(value, str) and _DIGITS.fullmatch(value.strip())) or (type(value) is float and value % 1 == 0):
            value = int(value)
        return value if type(value) is int and minimum <= value <= maximum else None

    schema = {"type": "integer", "minimum": minimum, "maximum": maximum, "description": description}
    return Argument(name, schema, f"a whole number from {minimum} to {maximum}", read)


@dataclass(frozen=True)
class TypedTool:
    name: str
    description: str
    arguments: tuple[Argument, ...]
    run: Callable[..., Any]
    """Takes the `Visit` and the checked arguments by keyword. It returns a `Reply`, or raises `BadCall`."""

    @property
    def spec(self) -> ToolSpec:
        parameters = {
            "type": "object",
            "properties": {argument.name: argument.schema for argument in self.arguments},
            "required": [argument.name for argument in self.arguments if argument.required],
            "additionalProperties": False,
        }
        return ToolSpec(self.name, self.description, parameters)

    @property
    def signature(self) -> str:
        return f"{self.name}({', '.join(argument.name for argument in self.arguments)})"

    def check(self, given: Any) -> Json:
        """The arguments as `run` takes them. An optional one that is absent or null is left out."""
        if not isinstance(given, dict):
            raise BadCall(f"`arguments` must be a short JSON object, for {self.signature}.")
        checked = {}
        for argument in self.arguments:
            if (value := given.get(argument.name)) is None:
                if argument.required:
                    raise BadCall(f"{self.signature} needs `{argument.name}`: {argument.expects}.")
            elif (read := argument.read(value)) is None:
                raise BadCall(f"`{argument.name}` must be {argument.expects}, not {quoted(value)}.")
            else:
                checked[argument.name] = read
        if len(checked) < len(given) and (unknown := given.keys() - {argument.name for argument in self.arguments}):
            raise BadCall(f"{self.signature} has no argument {quoted(min(unknown))}.")
        return checked


def tool(description: str, *arguments: Argument) -> Callable[[Callable[..., Any]], TypedTool]:
    """Makes a function a tool of the same name."""
    return lambda run: TypedTool(run.__name__, description, arguments, run)


def find_id(given: str, valid: Iterable[str], what: str, where: str = "") -> str:
    """The id that `given` spells, in either letter case.

    A refusal lists the valid ids, or with `where`, names the tool that shows them and so gives none away.
    """
    ids = list(valid)
    if given in ids:
        return given
    for id in ids:
        if id.lower() == given.lower():
            return id
    hint = f"{where} shows the valid ids" if where else f"Valid: {', '.join(ids) or 'none'}"
    raise BadCall(f"There is no {what} {quoted(given)}. {hint}.")
