"""Fitting requests to what one endpoint has shown that it takes."""

from deskbench.agents.endpoint import Failure
from deskbench.desk import Json

FEWEST_TOKENS = 128
"""With less room than this for a reply, the prompt counts as too long."""

_NO_SIGNATURE = {"google": {"thought_signature": "skip_thought_signature_validator"}}
_ADAPTABLE = frozenset({"system", "max_completion_tokens", "reasoning_content", "thought_signature"})


class Dialect:
    """Shared by the calls to a model, so that each lesson costs one refused request."""

    def __init__(self, settings: Json) -> None:
        self.settings = {name: value for name, value in settings.items() if name != "max_tokens"}
        self.asked_limit: int | None = settings.get("max_tokens")
        self.limit = self.asked_limit
        self.lessons: frozenset[str] = frozenset()


class Request:
    """One call, over all its tries."""

    def __init__(self, dialect: Dialect, messages: list[Json], tools: list[Json]) -> None:
        self._dialect, self._messages, self._tools = dialect, messages, tools
        self._lessons = dialect.lessons
        self.limit = dialect.limit

    def body(self) -> Json:
        messages = self._messages
        if "system" in self._lessons and messages[0]["role"] == "system":
            system, first, *rest = messages
            messages = [{"role": "user", "content": f"{system['content']}\n\n{first['content']}"}, *rest]
        if self._lessons & {"reasoning_content", "thought_signature"}:
            messages = [self._signed(message) if "tool_calls" in message else message for message in messages]
        # OpenAI's reasoning models take the same limit under another name.
        name = "max_completion_tokens" if "max_completion_tokens" in self._lessons else "max_tokens"
        optional = {name: self.limit, "tools": self._tools}
        return {**self._dialect.settings, **{k: v for k, v in optional.items() if v}, "messages": messages}

    def _signed(self, message: Json) -> Json:
        """A call that was rebuilt from its action lacks the thoughts that some providers insist on seeing again."""
        if "reasoning_content" in self._lessons:
            message = {"reasoning_content": " ", **message}
        if "thought_signature" in self._lessons:
            message = {**message, "tool_calls": [{"extra_content": _NO_SIGNATURE, **c} for c in message["tool_calls"]]}
        return message

    def adapt(self, failure: Failure) -> bool:
        """Changes what the failure complains of. False if there is nothing left to change."""
        if failure.complaint and self.limit and (smaller := failure.complaint.smaller_limit(self.limit)) is not None:
            if smaller >= FEWEST_TOKENS:
                self.limit = smaller
            return smaller >= FEWEST_TOKENS
        new = (failure.named_fields & _ADAPTABLE) - self._lessons if failure.status != 429 else frozenset()
        self._lessons |= new
        return bool(new)

    def accepted(self) -> None:
        self._dialect.lessons |= self._lessons
        if len(self._messages) <= 2:  # A long conversation's limit would starve the short ones.
            self._dialect.limit = self.limit

    def changes(self) -> Json:
        """How the request differed from the settings in ways that the model can notice."""
        lowered = {"max_tokens": self.limit} if self.limit != self._dialect.asked_limit else {}
        return lowered | ({"no_system_turn": True} if "system" in self._lessons else {})
