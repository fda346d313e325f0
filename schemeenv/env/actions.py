"""Reading an agent's action, and working out what it means."""

import json
from functools import lru_cache
from typing import Any, NamedTuple

from deskbench.desk import Json
from deskbench.errors import InvalidRequest, quoted
from deskbench.wire import clean, clean_text
from schemeenv.env.facts import FACT_NAMES, NOISE, PAPER_NAMES, squash

MAX_TEXT = 1000
_KEPT_OF_BIG_VALUE = 150
"""Small enough that the stand-in is within `MAX_TEXT` however it is escaped, and so is read again unchanged."""

ASK, REQUEST, APPROVE, REJECT, ESCALATE = ACTION_TYPES = (
    "ask_question",
    "request_document",
    "approve_scheme",
    "reject_applicant",
    "escalate",
)
INVALID = "invalid"
_TYPE_NAMES = {squash(name): name for name in ACTION_TYPES} | {"verifydocument": REQUEST}
_FIELD_NAMES = FACT_NAMES | {squash(name): name for name in NOISE}


class Move(NamedTuple):
    type: str
    name: str
    """The field or paper as the desk spells it, the scheme as it was sent, or what makes the move invalid."""


def read_action(raw: Json) -> Json:
    action_type, value = raw.get("action_type"), raw.get("value")
    if not isinstance(action_type, str):
        if "action_type" not in raw:
            message = f"An action needs `action_type`: one of {', '.join(ACTION_TYPES)}."
            raise InvalidRequest(message, "action_type", kind="missing")
        raise InvalidRequest("`action_type` must be a string.", "action_type", kind="string_type")
    if isinstance(value, str):
        value = _cut(value)
    elif value is not None:
        value = _bounded(clean(value))
    return {"action_type": _cut(action_type), "value": value}


def _cut(text: str) -> str:
    return text if len(text) <= MAX_TEXT and text.isprintable() else clean_text(text[:MAX_TEXT])


def _bounded(value: Any) -> Any:
    text = json.dumps(value, ensure_ascii=False)
    return value if len(text) <= MAX_TEXT else {"cut": text[:_KEPT_OF_BIG_VALUE]}


def interpret(action: Json) -> Move:
    value = action.get("value")
    if value is None or isinstance(value, str):
        return _interpret(action["action_type"], value or "")
    return Move(INVALID, "`value` must be text.")


@lru_cache(maxsize=1024)
def _interpret(action_type: str, value: str) -> Move:
    meant = _TYPE_NAMES.get(squash(action_type))
    if meant is None:
        return Move(INVALID, f"There is no action {quoted(action_type)}.")
    if meant in (REJECT, ESCALATE):
        return Move(meant, "")
    if meant == APPROVE:
        return Move(APPROVE, value) if value.strip() else Move(INVALID, "An approval needs a scheme's name.")
    names, noun = (_FIELD_NAMES, "field") if meant == ASK else (PAPER_NAMES, "document")
    name = names.get(squash(value))
    return Move(meant, name) if name else Move(INVALID, f"There is no {noun} {quoted(value)}.")


def describe_action(action: Json) -> str:
    action_type, value = action["action_type"], action.get("value")
    name = action_type if action_type.isidentifier() else quoted(action_type)
    return f"{name}({'' if value is None else repr(value)})"


ACTIONS_TEXT = (
    'Reply with one JSON action a turn, such as {"action_type": "ask_question", "value": "age"}.\n'
    "Actions and their values: ask_question (a field), request_document (a document), approve_scheme (a scheme), "
    "reject_applicant (a reason), escalate (a reason). The last three end the case. You have 20 steps."
)
