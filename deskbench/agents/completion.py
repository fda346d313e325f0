"""Reading a chat completion, from providers that keep to the format only loosely."""

import json
from typing import Any, NamedTuple

from deskbench.desk import Json

_MOST_TOKENS = 10**8  # Low enough that a sum over retries fits a 32-bit column.


class Completion(NamedTuple):
    text: str
    tool_calls: list[Json]
    """Each with `name` and `arguments`."""
    prompt_tokens: int
    completion_tokens: int
    finish_reason: str = ""


class NotACompletion(ValueError):
    """The body holds no message at all, which is the provider's fault and not the model's. The text says why."""


def parse_completion(body: bytes) -> Completion:
    try:
        reply = json.loads(body.decode(errors="replace"))
    except (ValueError, RecursionError):
        raise NotACompletion("the response is not JSON") from None
    choices = _dicts(reply.get("choices")) if isinstance(reply, dict) else []
    if not choices:
        raise NotACompletion("the response has no choices")
    message, finish_reason = choices[0].get("message"), choices[0].get("finish_reason")
    if finish_reason == "error":
        raise NotACompletion("the response reports an error (finish_reason: error)")
    if not isinstance(message, dict):
        raise NotACompletion("the response has no message")
    calls = [call.get("function") for call in _dicts(message.get("tool_calls"))] + [message.get("function_call")]
    usage = reply["usage"] if isinstance(reply.get("usage"), dict) else {}
    return Completion(
        _text(message.get("content")) or _text(message.get("refusal")),
        _dicts(calls),
        _count(usage.get("prompt_tokens")),
        _count(usage.get("completion_tokens")),
        finish_reason if isinstance(finish_reason, str) else "",
    )


def read_completion(body: bytes) -> Completion | None:
    """For a caller that has no use for the cause."""
    try:
        return parse_completion(body)
    except NotACompletion:
        return None


def _dicts(items: Any) -> list[Json]:
    return [item for item in items if isinstance(item, dict)] if isinstance(items, list) else []


def _text(content: Any) -> str:
    if isinstance(content, str):
        return content
    if isinstance(content, dict):
        return json.dumps(content, ensure_ascii=False)
    parts = [part for part in _dicts(content) if part.get("type") not in ("thinking", "reasoning")]
    return "".join(part["text"] for part in parts if isinstance(part.get("text"), str))


def _count(value: Any) -> int:
    return value if type(value) is int and 0 <= value <= _MOST_TOKENS else 0
