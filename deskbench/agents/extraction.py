"""Finding the action in what models really write."""

import ast
import json
import re
import warnings
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any

from pydantic import BaseModel

from deskbench.desk import Desk, Json
from deskbench.errors import InvalidRequest
from deskbench.wire import clean, clean_text

# Each broken object may cost a pass over the text, so these two bound the time.
MAX_SEARCHED_CHARACTERS = 100_000
MAX_BROKEN_OBJECTS = 100

_MAX_WRAPPERS = 4
_THOUGHT_END = re.compile(r"</(?:think|thinking|reasoning)>", re.IGNORECASE)
_THOUGHT_START = re.compile(r"<(?:think|thinking|reasoning)>", re.IGNORECASE)
_OBJECT_START = re.compile(r"""\{\s*["']""")
_FLAT_OBJECT = re.compile(r"\{[^{}]{1,4000}\}")
_OPENS_WITH_JSON = re.compile(r"(?:```\w*\s*)?[\[{]")
_decode = json.JSONDecoder(strict=False).raw_decode  # Not strict: models put real line breaks in strings.


def without_thoughts(text: str) -> str:
    """Chat templates often supply the opening tag themselves, and a thought that was cut off has no closing one."""
    return _THOUGHT_START.split(_THOUGHT_END.split(text)[-1], maxsplit=1)[0].strip()


def extract_action(desk: Desk[Any], text: str, tool_calls: Sequence[Json] = ()) -> Json:
    """The action in a model's output. Without one, the text is played as it is: as speech, or as an invalid step."""
    text = without_thoughts(text)[:MAX_SEARCHED_CHARACTERS]
    for action in _actions(desk, list(tool_calls)):
        return action
    actions = [action for value in _objects(text) for action in _actions(desk, value)]
    if not actions:
        return desk.read_action(desk.action_from_text(clean_text(text)))
    # A model that opens with its answer may run on into later turns; one that reasons first ends with its answer.
    return actions[0] if _OPENS_WITH_JSON.match(text) else actions[-1]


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
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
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
    arguments = call.get("arguments", call.get("parameters"))
    if isinstance(arguments, str):
        arguments = next(_objects(arguments), None) if arguments.strip("{} \n") else {}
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
