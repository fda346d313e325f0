"""Finding the action in what models really write."""

import ast
import json
import re
import warnings
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from typing import Any

from pydantic import BaseModel

from deskbench.agents.thoughts import without_thoughts
from deskbench.desk import Desk, Json
from deskbench.errors import InvalidRequest
from deskbench.tool_calls import ToolAction
from deskbench.wire import clean, clean_text

# Each broken object may cost a pass over the text, so these two bound the time.
MAX_SEARCHED_CHARACTERS = 100_000
MAX_BROKEN_OBJECTS = 100

_MAX_WRAPPERS = 4
_NOT_PYTHON = (ValueError, SyntaxError, TypeError, RecursionError, MemoryError)
_PYTHON_CALL = re.compile(r"(?:```\w*\n|[`\[])?(([A-Za-z_]\w{0,99})\(.{0,4000}\))(?:\n```|[`\]])?", re.DOTALL)
_OBJECT_START = re.compile(r"""\{\s*["']""")
_FLAT_OBJECT = re.compile(r"\{[^{}]{1,4000}\}")
_OPENS_WITH_JSON = re.compile(r"(?:```\w*\s*)?(?:\[\s*)?\{")
_decode = json.JSONDecoder(strict=False).raw_decode  # Not strict: models put real line breaks in strings.


def extract_action(desk: Desk[Any], text: str, tool_calls: Sequence[Json] = ()) -> Json:
    """The action in a model's output. Without one, the text is played as it is: as speech, or as an invalid step."""
    for call in tool_calls:
        if (action := action_of_call(desk, call)) is not None:
            return action
    text = without_thoughts(text)[:MAX_SEARCHED_CHARACTERS]
    action = find_action(desk, text)
    return desk.read_action(desk.action_from_text(clean_text(text))) if action is None else action


def find_action(desk: Desk[Any], answer: str) -> Json | None:
    """`answer` is free of thoughts."""
    answer = answer[:MAX_SEARCHED_CHARACTERS]
    if desk.action_model is ToolAction and (call := _python_call(answer)):
        return action_of_call(desk, call)
    actions = [action for value in _objects(answer) for action in _actions(desk, value)]
    # A model that opens with its answer may run on into later turns; one that reasons first ends with its answer.
    return actions[0 if opens_with_json(answer) else -1] if actions else None


def action_of_call(desk: Desk[Any], call: Json) -> Json | None:
    return next(_actions(desk, call, 1), None)


def opens_with_json(text: str) -> bool:
    return bool(_OPENS_WITH_JSON.match(text))


def read_arguments(arguments: Any) -> Any:
    """A tool call's arguments, which providers give as an object, as JSON, or as JSON within a JSON string."""
    if isinstance(arguments, str) and arguments.lstrip().startswith('"'):
        with suppress(ValueError):
            arguments = _decode(arguments.strip())[0]
    if not isinstance(arguments, str):
        return {} if arguments is None else arguments
    if arguments.strip("{} \n") in ("", "null"):
        return {}
    found = next(_objects(arguments[:MAX_SEARCHED_CHARACTERS]), None)
    return arguments if found is None else found


def _python_call(text: str) -> Json | None:
    """As in `read_page(id="fees")`, when that is the whole answer."""
    if not (found := _PYTHON_CALL.fullmatch(text)):
        return None
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            call = ast.parse(found[1], mode="eval").body
        if not isinstance(call, ast.Call) or call.args:
            return None
        return {"name": found[2], "arguments": {each.arg: ast.literal_eval(each.value) for each in call.keywords}}
    except _NOT_PYTHON:
        return None


def _objects(text: str) -> Iterator[Any]:
    position = broken = 0
    while broken < MAX_BROKEN_OBJECTS and (start := _OBJECT_START.search(text, position)):
        try:
            value, position = _decode(text, start.start())
        except (ValueError, RecursionError):
            value, position = _python_literal(text, start.start()), start.start() + 1
            broken += 1
        yield value


def _python_literal(text: str, start: int) -> Any:
    """Covers single quotes, `None` and a trailing comma."""
    if not (found := _FLAT_OBJECT.match(text, start)):
        return None
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return ast.literal_eval(found.group())
    except _NOT_PYTHON:
        return None


def _actions(desk: Desk[Any], value: Any, depth: int = 0) -> Iterator[Json]:
    """The actions in a JSON value, which may wrap them: `{"action": ...}`, a list, or a tool call."""
    if depth > _MAX_WRAPPERS or not isinstance(value, dict | list):
        return
    if isinstance(value, dict):
        required, optional = _fields(desk.action_model)
        if isinstance(value.get("name"), str) and not all(name in value for name in required):
            value = _from_tool_call(value, required, optional)
        if all(name in value for name in required) and any(name in value for name in required + optional):
            try:
                yield desk.read_action(clean(value))
            except InvalidRequest:
                pass
            else:
                return
        value = list(value.values())
    for item in value:
        yield from _actions(desk, item, depth + 1)


def _from_tool_call(call: Json, required: tuple[str, ...], optional: tuple[str, ...]) -> Json:
    if call.keys().isdisjoint(("arguments", "parameters")):
        return call
    arguments = read_arguments(call.get("arguments", call.get("parameters")))
    if required == ("tool",) and "arguments" in optional:
        return {"tool": call["name"], "arguments": arguments}
    if not isinstance(arguments, dict):
        return call
    if len(required) == 1 and optional and required[0] not in arguments and len(arguments) <= 1:
        (argument,) = arguments.values() or [None]
        if not (isinstance(argument, dict) and required[0] in argument):
            # The tool is named after the kind of action, as in `ask_question(field="age")`.
            return {required[0]: call["name"], optional[0]: argument}
    return arguments


@cache
def _fields(model: type[BaseModel]) -> tuple[tuple[str, ...], tuple[str, ...]]:
    fields = {name: field for name, field in model.model_fields.items() if name != "metadata"}
    required = tuple(name for name, field in fields.items() if field.is_required())
    return required, tuple(name for name in fields if name not in required)
