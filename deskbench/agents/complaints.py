"""What a provider's error says. Providers share few codes, so their words are read: here, and nowhere else."""

import re
from typing import Any

from deskbench.client.backoff import LONGEST_RETRY_AFTER

_NO_CREDIT_CODES = {"insufficient_quota", "billing_hard_limit_reached", "billing_not_active", "insufficient_balance"}
_WRONG_MODEL = re.compile(
    r"model_not_(found|supported)|(invalid|unknown|no such|not a valid) model"
    r"|model\b.{0,120}(not found|does not exist|not supported by any provider)"
)
_WRONG_KEY = re.compile(r"(invalid|incorrect|valid).api.key|api.key.(not.valid|invalid)")
_MODERATION = re.compile(r"moderation|was flagged|content.(filter|policy|management policy)|data_inspection_failed")
_WORDS_FOR_FIELD = {
    "temperature": re.compile("temperature"),
    "response_format": re.compile("response_format|schema|grammar|structured"),
    "max_completion_tokens": re.compile("max_completion_tokens"),
    "system": re.compile(
        r"system (role|message|prompt|instruction)s? (is |are )?not (supported|allowed|enabled)|roles must alternate"
        r"|not support\W+(the )?system|developer instruction is not enabled|only user\b.{0,40}roles are supported"
    ),
    "tools": re.compile(
        r"not support\W+(tool|function)|enable-auto-tool-choice|support tool use|tools param requires"
        r"|(tools|tool use|tool calling|function calling)\W* (is |are )?not (supported|enabled)"
    ),
    "reasoning_content": re.compile("reasoning_content.{0,60}(passed back|missing)|missing.{0,20}reasoning_content"),
    "thought_signature": re.compile("missing a thought_signature"),
}
_TOO_MANY_TOKENS = re.compile(
    r"context.(length|window|size|limit)|request too large|max_new_tokens|max_model_len"
    r"|max_(completion_)?tokens.{0,80}(too large|less than|at most|exceed|valid range|<=|maximum)"
)
_WINDOW = re.compile(r"context (?:length|window|size) (?:is|of) (\d{1,9})|max_new_tokens\W* must be <= (\d{1,9})")
_PROMPT = re.compile(r"(?<!least )\b(\d{1,9}) (?:in the messages|input tokens|of text input|`inputs` tokens)")
_CEILING = re.compile(r"(?:at most|less than or equal to|max_tokens: \d+ >|max_tokens is \[1,) `?(\d{1,9})")
_PER_MINUTE = re.compile(r"limit (\d{1,9}), requested ~?(\d{1,9})")
_WAIT = re.compile(r"(?:retry|try again) in (\d{1,4}(?:\.\d+)?)s|retrydelay\W+(\d{1,4})s")


class Complaint:
    def __init__(self, body: Any) -> None:
        """`body` is the error's JSON, or its text."""
        if isinstance(body, list) and body:  # Gemini's
            body = body[0]
        if isinstance(body, dict) and isinstance(body.get("error"), dict):
            body = body["error"]
        self._fields = body if isinstance(body, dict) else {}
        self.message = str(self._fields.get("message") or body or "")
        # OpenRouter passes on the words of the provider behind it.
        behind = metadata.get("raw", "") if isinstance(metadata := self._fields.get("metadata"), dict) else ""
        parts = self._fields.get("code"), self._fields.get("param"), self.message[:2000], str(behind)[:2000]
        self._words = " ".join(" ".join(map(str, parts)).lower().split())

    @property
    def is_out_of_credit(self) -> bool:
        """By the code alone: Groq's and Gemini's per-minute limits speak of billing too."""
        return any(str(self._fields.get(name)) in _NO_CREDIT_CODES for name in ("code", "type"))

    @property
    def is_wrong_key(self) -> bool:
        return bool(_WRONG_KEY.search(self._words))

    @property
    def is_wrong_model(self) -> bool:
        return bool(_WRONG_MODEL.search(self._words))

    @property
    def is_moderation(self) -> bool:
        return bool(_MODERATION.search(self._words))

    @property
    def named_fields(self) -> frozenset[str]:
        return frozenset(field for field, words in _WORDS_FOR_FIELD.items() if words.search(self._words))

    @property
    def retry_after(self) -> float | None:
        found = _WAIT.search(f"{self._words} {str(self._fields.get('details'))[:4000].lower()}")
        return min(float(found[1] or found[2]), LONGEST_RETRY_AFTER) if found else None

    @property
    def failed_generation(self) -> str:
        """Groq answers with an error when the model's tool call does not fit its schema. This is what it wrote."""
        written = self._fields.get("failed_generation")
        return written if self._fields.get("code") == "tool_use_failed" and isinstance(written, str) else ""

    def smaller_limit(self, limit: int) -> int | None:
        """The token limit to try after `limit`, if the complaint is of too many tokens."""
        if not _TOO_MANY_TOKENS.search(self._words):
            return None
        room = limit // 2
        if window := _WINDOW.search(self._words):
            size, prompt = int(window[1] or window[2]), _PROMPT.search(self._words)
            room = size - int(prompt[1]) if prompt else min(room, size * 3 // 4)
        elif minute := _PER_MINUTE.search(self._words):
            room = limit - (int(minute[2]) - int(minute[1]))
        elif ceiling := _CEILING.search(self._words):
            room = int(ceiling[1])
        return room if room < limit else limit // 2
