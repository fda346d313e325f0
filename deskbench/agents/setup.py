"""What a user may add to a model's requests, and the part of it that may be recorded."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from deskbench.agents.headers import SECRET_NAME
from deskbench.desk import Json
from deskbench.errors import InvalidRequest, quoted
from deskbench.wire import clean, clean_text

MAX_PROMPT_CHARS = 100_000
MAX_EXTRA_BODY_CHARS = 20_000
TOOL_MODES = ("text", "native")
WITHHELD = "[withheld]"

_OWN_FIELDS = {
    **{name: f"use --{name.replace('_', '-')}" for name in ("model", "temperature", "top_p", "max_tokens", "tools")},
    "reasoning_effort": "use --reasoning-effort",
    "max_completion_tokens": "use --max-tokens",
    "messages": "use --system-prompt",
    "stream": "replies are read whole",
    "n": "use --repeats",
}


@dataclass(frozen=True)
class Setup:
    system_prompt: str = ""
    """Follows the desk's instructions."""
    extra_body: Json = field(default_factory=dict, repr=False)
    """More fields for every request."""
    tools: str = ""
    """`text` or `native`. Empty is native for a task that declares tools, and text for the others."""

    def __post_init__(self) -> None:
        if len(self.system_prompt) > MAX_PROMPT_CHARS or clean_text(self.system_prompt) != self.system_prompt:
            message = f"A system prompt is text of up to {MAX_PROMPT_CHARS:,} characters."
            raise InvalidRequest(message, "system_prompt")
        if self.tools not in ("", *TOOL_MODES):
            raise InvalidRequest(f"`tools` is text or native, not {quoted(self.tools)}.", "tools")
        if not isinstance(self.extra_body, dict) or len(json.dumps(clean(self.extra_body))) > MAX_EXTRA_BODY_CHARS:
            message = f"The extra body is a JSON object of up to {MAX_EXTRA_BODY_CHARS:,} characters."
            raise InvalidRequest(message, "extra_body")
        for name in sorted(self.extra_body.keys() & _OWN_FIELDS.keys()):
            raise InvalidRequest(f"The extra body may not set `{name}`: {_OWN_FIELDS[name]}.", "extra_body")

    def as_json(self) -> Json:
        """What is set, without the values of fields that are named like secrets."""
        values = {"system_prompt": self.system_prompt, "extra_body": _masked(self.extra_body), "tools": self.tools}
        return {name: value for name, value in values.items() if value}

    def secrets(self) -> list[str]:
        return list(_secrets(self.extra_body))


def _masked(value: Any, secret: bool = False) -> Any:
    if isinstance(value, dict):
        return {name: _masked(item, secret or bool(SECRET_NAME.search(name))) for name, item in value.items()}
    if isinstance(value, list):
        return [_masked(item, secret) for item in value]
    return WITHHELD if secret and isinstance(value, str) else value


def _secrets(value: Any, secret: bool = False) -> Iterator[str]:
    if isinstance(value, dict):
        for name, item in value.items():
            yield from _secrets(item, secret or bool(SECRET_NAME.search(name)))
    elif isinstance(value, list):
        for item in value:
            yield from _secrets(item, secret)
    elif secret and isinstance(value, str):
        yield value
