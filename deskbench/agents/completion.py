"""Reading a chat completion, from providers that keep to the format only loosely."""

import json
from typing import Any, NamedTuple

from deskbench.desk import Json

_MOST_TOKENS = 2**31 - 1


class Completion(NamedTuple):
    text: str
    tool_calls: list[Json]
    """Each with `name` and `arguments`."""
    prompt_tokens: int
    completion_tokens: int


def read_completion(body: bytes) -> Completion | None:
    """None when the body holds no message at all, which is the provider's fault and not the model's."""
    try:
        reply = json.loads(body.decode(errors="replace"))
        choice = reply["choices"][0]
        message = choice["message"]
    except (ValueError, RecursionError, LookupError, TypeError):
        return None
    if not isinstance(message, dict) or choice.get("finish_reason") == "error":
        return None
    calls = [call.get("function") for call in _dicts(message.get("tool_calls"))] + [message.get("function_call")]
    usage = reply["usage"] if isinstance(reply.get("usage"), dict) else {}
    return Completion(
        _text(message.get("content")) or _text(message.get("refusal")),
        _dicts(calls),
        _count(usage.get("prompt_tokens")),
        _count(usage.get("completion_tokens")),
    )


def _dicts(items: Any) -> list[Json]:
    return [item for item in items if isinstance(item, dict)] if isinstance(items, list) else []


def _text(content: Any) -> str:
    if isinstance(content, str):
        return content
    if isinstance(content, dict):
        return json.dumps(content, ensure_ascii=False)
    return "".join(part["text"] for part in _dicts(content) if isinstance(part.get("text"), str))


def _count(value: Any) -> int:
    return value if type(value) is int and 0 <= value <= _MOST_TOKENS else 0
