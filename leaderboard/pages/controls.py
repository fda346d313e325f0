"""What a person needs to play a desk by hand: its screen, and a form for its action."""

from typing import Any, NamedTuple

from django.http import QueryDict
from pydantic import TypeAdapter, ValidationError

from deskbench.desk import Desk, Json
from deskbench.errors import InvalidRequest

# The transcript and the rules' panel show these already.
_SHOWN_ELSEWHERE = {"instructions", "metadata", "done", "reward", "task_id", "turn", "notification", "missing_data"}
_SHOWN_ELSEWHERE |= {"customer_message", "conversation_history", "is_terminated", "grader_score"}


class Field(NamedTuple):
    name: str
    help: str
    choices: list[str]
    long: bool


def fields(desk: Desk[Any]) -> list[Field]:
    """From the action's model, so that any desk can be played."""
    schema = desk.action_model.model_json_schema()
    found = []
    for name, about in schema["properties"].items():
        about = schema.get("$defs", {}).get(about.get("$ref", "").rpartition("/")[2], {}) | about
        choices = ["true", "false"] if about.get("type") == "boolean" else list(map(str, about.get("enum", [])))
        long = len(schema["properties"]) == 1 and about.get("type") == "string"
        found.append(Field(name, about.get("description", "").replace("`", ""), choices, long))
    return found


def read_action(desk: Desk[Any], form: QueryDict) -> Json:
    action = {}
    for name, field in desk.action_model.model_fields.items():
        text = form.get(name, "").replace("\r\n", "\n")
        if text or field.is_required():
            action[name] = _typed(name, text, TypeAdapter(field.annotation or str))
    return action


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


def screen(observation: Json) -> list[tuple[str, list[tuple[str, list[str]]]]]:
    """Titled lists of facts, each with its lines of text."""
    return [
        (name, [(key, _lines(item)) for key, item in (value if isinstance(value, dict) else {"": value}).items()])
        for name, value in observation.items()
        if name not in _SHOWN_ELSEWHERE and value not in (None, [], {})
    ]


def _lines(value: Any) -> list[str]:
    items = value if isinstance(value, list) else [value]
    return [" · ".join(map(str, item.values())) if isinstance(item, dict) else str(item) for item in items]
