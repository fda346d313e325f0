"""Reading a chat completion, from providers that keep to the format only loosely."""

import json
from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import Any, NamedTuple

from deskbench.agents.tokens import Tokens, read_tokens
from deskbench.desk import Json

_CUT_OFF = ("length", "max_tokens", "model_length")
_FILTERED = ("content_filter", "safety", "prohibited_content", "recitation", "blocklist", "sensitive")
_BROKEN_OFF = ("error", "abort", "insufficient_system_resource")
_THOUGHT_PARTS = ("thinking", "reasoning")


class Completion(NamedTuple):
    text: str
    """It may still hold thoughts: see `deskbench.agents.thoughts`."""
    tool_calls: list[Json]
    """Each with `name` and `arguments`."""
    prompt_tokens: int
    completion_tokens: int
    finish_reason: str = ""
    reasoning: str = ""
    """The thoughts that the provider gave apart from the text."""
    tokens: Tokens = Tokens(known=False)
    call_extras: Sequence[Json] = ()
    """For each tool call, what its provider wants to see again: its `id`, and Gemini's `extra_content`."""
    message: Mapping[str, Any] = MappingProxyType({})
    """As it came."""

    @property
    def misfiled_json(self) -> str:
        """The reasoning, if it is only JSON: a server's parser files a reply there when the model does not think."""
        text = self.reasoning.strip()
        return text if text.startswith(("{", "```")) and text.endswith(("}", "```")) else ""

    @property
    def is_cut_off(self) -> bool:
        return self.finish_reason.lower() in _CUT_OFF

    @property
    def is_filtered(self) -> bool:
        return self.finish_reason.lower().startswith(_FILTERED)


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
    given, finish_reason = choices[0].get("message"), choices[0].get("finish_reason")
    if finish_reason in _BROKEN_OFF:
        raise NotACompletion(f"the response reports an error (finish_reason: {finish_reason})")
    message = given if isinstance(given, dict) else {}
    calls = [*_dicts(message.get("tool_calls")), {"function": message.get("function_call")}]
    calls = [call for call in calls if isinstance(call.get("function"), dict)]
    tokens = read_tokens(reply.get("usage"))
    completion = Completion(
        _text(message.get("content")) or _text(message.get("refusal")),
        [call["function"] for call in calls],
        tokens.prompt,
        tokens.completion,
        finish_reason[:100] if isinstance(finish_reason, str) else "",
        _reasoning(message),
        tokens._replace(known=tokens.known and tokens.prompt > 0),  # A server that does not count reports zeros.
        [{name: call[name] for name in ("id", "extra_content") if call.get(name)} for call in calls],
        message,
    )
    if not (isinstance(given, dict) or completion.is_cut_off or completion.is_filtered):
        raise NotACompletion("the response has no message")
    return completion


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
    parts = [part for part in _dicts(content) if part.get("type") not in _THOUGHT_PARTS and not part.get("thought")]
    return "".join(part["text"] for part in parts if isinstance(part.get("text"), str))


def _reasoning(message: Json) -> str:
    parts = [
        part for part in _dicts(message.get("content")) if part.get("type") in _THOUGHT_PARTS or part.get("thought")
    ]
    in_parts = "".join(_text(part.get("thinking") or part.get("text")) for part in parts)
    return _text(message.get("reasoning_content")) or _text(message.get("reasoning")) or in_parts
