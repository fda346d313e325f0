"""Reading the `usage` of a reply."""

from typing import Any, NamedTuple

from deskbench.desk import Json

_MOST_TOKENS = 10**8  # Low enough that a sum over retries fits a 32-bit column.


class Tokens(NamedTuple):
    prompt: int = 0
    completion: int = 0
    """Those of the reasoning included."""
    reasoning: int = 0
    cached: int = 0
    known: bool = True

    def plus(self, other: "Tokens") -> "Tokens":
        counts = self.prompt + other.prompt, self.completion + other.completion, self.reasoning + other.reasoning
        return Tokens(*counts, self.cached + other.cached, self.known and other.known)

    def as_json(self) -> Json:
        """As a step stores them. Counts that are unknown are None."""
        if not self.known:
            return {"prompt_tokens": None, "completion_tokens": None}
        parts = {"reasoning_tokens": self.reasoning, "cached_tokens": self.cached}
        totals = {"prompt_tokens": self.prompt, "completion_tokens": self.completion}
        return totals | {name: count for name, count in parts.items() if count}


def read_tokens(usage: Any) -> Tokens:
    prompt = _count(usage, "prompt_tokens", "input_tokens")
    completion = _count(usage, "completion_tokens", "output_tokens")
    total = _count(usage, "total_tokens") or 0
    if prompt is None or (completion is None and not total):
        return Tokens(prompt or 0, completion or 0, known=False)
    reasoning = _count(usage, "completion_tokens_details.reasoning_tokens", "reasoning_tokens") or 0
    cached = _count(usage, "prompt_tokens_details.cached_tokens", "prompt_cache_hit_tokens", "cached_tokens") or 0
    completion = completion or 0
    # OpenAI counts the reasoning within `completion_tokens`; xAI and Gemini count it only in the total.
    apart = max(total - prompt - completion, 0) or (reasoning if reasoning > completion else 0)
    return Tokens(prompt, min(completion + apart, _MOST_TOKENS), reasoning or apart, cached)


def _count(usage: Any, *paths: str) -> int | None:
    for path in paths:
        value = usage
        for name in path.split("."):
            value = value.get(name) if isinstance(value, dict) else None
        if type(value) is int and 0 <= value <= _MOST_TOKENS:
            return value
    return None
