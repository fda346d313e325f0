"""What a person needs to play a desk by hand: its screen, and a form for its action."""

from typing import Any, NamedTuple

import orjson
from django.http import QueryDict
from pydantic import TypeAdapter, ValidationError

from deskbench.desk import Desk, Json, Task
from deskbench.errors import InvalidRequest, quoted
from deskbench.wire import clean
from episodes.transcript.facts import Fact, lay_out, screen_of
from leaderboard.pages.tool_forms import ToolForm

WHOLE_ACTION = "whole_action"
"""The field in which a tool call is typed as JSON."""


class Field(NamedTuple):
    name: str
    help: str
    choices: list[str]
    long: bool
    required: bool = False
    limit: int | None = None
    """In characters."""


def fields(desk: Desk[Any]) -> list[Field]:
    """From the action's model, so that any desk can be played."""
    schema = desk.action_model.model_json_schema()
    found = []
    for name, about in schema["properties"].items():
        about = schema.get("$defs", {}).get(about.get("$ref", "").rpartition("/")[2], {}) | about
        choices = ["true", "false"] if about.get("type") == "boolean" else list(map(str, about.get("enum", [])))
        long = len(schema["properties"]) == 1 and about.get("type") == "string"
        help, limit = about.get("description", "").replace("`", ""), desk.text_limits.get(name, about.get("maxLength"))
        found.append(Field(name, help, choices, long, name in schema.get("required", ()), limit))
    return found


def read_move(desk: Desk[Any], task: Task | None, form: QueryDict) -> Json:
    """The action in any of the page's forms. What would only waste a step is refused with `InvalidRequest`."""
    if task and task.tools:
        if WHOLE_ACTION in form:
            return _from_json(desk, form.get(WHOLE_ACTION, ""))
        for tool in task.tools:
            if tool.name == form.get("tool"):
                return ToolForm(tool, form).action()
        raise InvalidRequest(f"There is no tool {quoted(form.get('tool', ''))}.", "tool")
    action = read_action(desk, form)
    for kind in desk.tools:
        blank = kind.action("")
        if kind.required and {name: str(action.get(name) or "").strip() for name in blank} == blank:
            raise InvalidRequest(f"{kind.name} needs a value. {kind.argument_help}", kind.argument)
    return action


def read_action(desk: Desk[Any], form: QueryDict) -> Json:
    """The rules tell a model to send JSON, so a box of text may hold the whole action."""
    action, model = {}, desk.action_model.model_fields
    texts = {name: form.get(name, "").replace("\r\n", "\n") for name in model}
    for name, text in texts.items():
        if model[name].annotation in (str, str | None, Any) and text.lstrip().startswith(("{", "```")):
            return _from_json(desk, text)
    for field in fields(desk):
        if text := _checked(field, texts[field.name]):
            action[field.name] = _typed(field.name, text, TypeAdapter(model[field.name].annotation or str))
    return action


def _from_json(desk: Desk[Any], text: str) -> Json:
    try:
        action = orjson.loads(text.strip().strip("`").removeprefix("json"))
    except orjson.JSONDecodeError as error:
        raise InvalidRequest(f"That is not valid JSON: {error}.") from None
    if not isinstance(action, dict):
        raise InvalidRequest("An action is a JSON object.")
    for field in fields(desk):
        if isinstance(action.get(field.name), str):
            _checked(field, action[field.name])
    return desk.read_action(clean(action))


def _checked(field: Field, text: str) -> str:
    title = field.name.replace("_", " ").capitalize()
    if field.required and not text.strip():
        raise InvalidRequest(f"{title} is empty.", field.name)
    if field.limit and len(text) > field.limit:
        raise InvalidRequest(f"{title} has {len(text):,} characters, and the most is {field.limit:,}.", field.name)
    return text


def _typed(name: str, text: str, adapter: TypeAdapter[Any]) -> Any:
    try:
        try:
            value = adapter.validate_python(text)
        except ValidationError:
            value = adapter.validate_json(text)
    except ValidationError:
        raise InvalidRequest(f"That is not a valid value for {name}.", name) from None
    return adapter.dump_python(value, mode="json")


def buttons(desk: Desk[Any], observation: Json) -> list[Json]:
    return [row._asdict() for row in desk.buttons(observation)]


def screen(observation: Json) -> tuple[Fact, ...]:
    return lay_out(screen_of(observation))
