"""An episode as a chat. It is made only of what is stored, so that a resumed episode has the same prompt."""

import json
import re
from collections import deque
from collections.abc import Iterable
from typing import Any

from deskbench.agents.answer import Answer
from deskbench.agents.completion import Completion
from deskbench.agents.extraction import read_arguments
from deskbench.agents.setup import Setup
from deskbench.agents.thoughts import without_thoughts
from deskbench.agents.toolbox import Toolbox, declared_tools, tool_mode
from deskbench.desk import Desk, Json
from deskbench.errors import InvalidRequest
from deskbench.tool_calls import NATIVE_NOTE, describe_tools
from deskbench.wire import clean, clean_text

MAX_STORED_OUTPUT = 16_000
_MAX_REMEMBERED_OUTPUT = 2_000
_MAX_ARGUMENTS = 4_000
_MAX_SIGNATURE = 100_000
_CUT = "\n[cut]\n"
_NOT_IN_A_NAME = re.compile(r"[^A-Za-z0-9_-]")


class History:
    """Call `observe` and `played` in turn."""

    def __init__(self, desk: Desk[Any], setup: Setup) -> None:
        self._desk, self._setup = desk, setup
        self.messages: list[Json] = []
        self.toolbox: Toolbox | None = None
        """Set by the first observation, if the tools are native."""
        self._unanswered: deque[Json] = deque()
        """The last reply's calls that have no `tool` message yet."""
        self._awaits_action = False

    def observe(self, observation: Json) -> None:
        if self._awaits_action:  # The last call gave no move, and is being tried again.
            return
        self._awaits_action = True
        if not self.messages:
            self._open(observation)
        content = self._desk.describe_observation(observation)
        if self._unanswered:
            self.messages.append({"role": "tool", "tool_call_id": self._unanswered.popleft()["id"], "content": content})
        else:
            self.messages.append({"role": "user", "content": content})

    def _open(self, observation: Json) -> None:
        task_id, instructions, note = observation["metadata"]["task_id"], observation["instructions"], ""
        if tool_mode(self._desk, task_id, self._setup.tools) == "native":
            self.toolbox, note = Toolbox(self._desk, task_id), NATIVE_NOTE
        elif tools := declared_tools(self._desk, task_id):
            note = describe_tools(tools)
        parts = instructions, "" if note in instructions else note, self._setup.system_prompt
        self.messages.append({"role": "system", "content": "\n\n".join(filter(None, parts))})

    def next_call(self) -> Json | None:
        """The next call of the last reply, while it has one that is not played."""
        return self._unanswered[0]["function"] if self._unanswered else None

    def played(self, action: Json, usage: Json | None) -> None:
        self._awaits_action = False
        if self._unanswered:
            return
        stored = (usage or {}).get("message")
        if self.toolbox and not stored and "output" not in (usage or {}) and (call := self.toolbox.call(action)):
            stored = {"content": None, "tool_calls": [self._wire_call(call, 0)]}
        if self.toolbox and stored:
            self.messages.append({"role": "assistant", **stored})
            self._unanswered.extend(stored["tool_calls"])
            return
        self.messages.append({"role": "assistant", "content": said_in(action, usage)})

    def message_for(self, answer: Answer, completion: Completion) -> Json:
        """A reply with tool calls as it is stored, and shown to the model from then on."""
        calls = [self._wire_call(call, place) for place, call in enumerate(answer.calls)]
        if len({call["id"] for call in calls}) < len(calls):
            calls = [call | {"id": self._new_id(place)} for place, call in enumerate(calls)]
        message = {"content": shorten(answer.text, _MAX_REMEMBERED_OUTPUT) or None, "tool_calls": calls}
        if "<tool_call>" in answer.text:
            message["content"] = None
        # DeepSeek and OpenRouter refuse a history whose calls have lost their reasoning.
        if completion.message.get("reasoning_content"):
            message["reasoning_content"] = shorten(completion.reasoning, MAX_STORED_OUTPUT)
        return message | _signature("reasoning_details", completion.message.get("reasoning_details"))

    def _wire_call(self, call: Json, place: int) -> Json:
        """Strict providers refuse a history with an odd name, or with arguments that are no JSON object."""
        arguments = _storable(read_arguments(call.get("arguments")))
        text = json.dumps(arguments, ensure_ascii=False)
        if not isinstance(arguments, dict) or len(text) > _MAX_ARGUMENTS:
            text = json.dumps({"unreadable": clean_text(str(call.get("arguments"))[:500])}, ensure_ascii=False)
        # gpt-oss may run on from the name into its next special token.
        name = str(call.get("name") or "").partition("<|")[0].removeprefix("functions.")
        function = {"name": _NOT_IN_A_NAME.sub("_", name[:64]) or "unnamed", "arguments": text}
        given = call.get("id")
        id = clean_text(given) if isinstance(given, str) and len(given) <= _MAX_SIGNATURE else self._new_id(place)
        signed = _signature("extra_content", call.get("extra_content"))
        return {"id": id, "type": "function", "function": function, **signed}

    def _new_id(self, place: int) -> str:
        """Mistral takes only nine letters and digits."""
        return f"c{len(self.messages):05d}{place:03d}"


def said_in(action: Json, usage: Json | None) -> str:
    """A step as a turn of text: what the model wrote, without its thoughts, or else the action as JSON."""
    written = usage and "output" in usage and not usage.get("message")
    said = without_thoughts(usage["output"]) if usage and written else json.dumps(action, ensure_ascii=False)
    return shorten(said, _MAX_REMEMBERED_OUTPUT) or "(no reply)"  # Providers refuse an empty turn.


def _signature(name: str, value: Any) -> Json:
    value = _storable(value)
    return {name: value} if value and len(json.dumps(value)) <= _MAX_SIGNATURE else {}


def _storable(value: Any) -> Any:
    try:
        return clean(value, 8)  # It is stored that deep within a step.
    except InvalidRequest:
        return None


def chat_messages(desk: Desk[Any], turns: Iterable[tuple[Json, Json, Json | None]]) -> list[Json]:
    """The chat of an episode's turns, as text: each an observation, the action that answered it, and its usage."""
    history = History(desk, Setup(tools="text"))
    for observation, action, usage in turns:
        history.observe(observation)
        history.played(action, usage)
    return history.messages


def shorten(text: str, limit: int) -> str:
    """Keeps both ends, since the answer may be at either."""
    half = (limit - len(_CUT)) // 2
    return clean_text(text if len(text) <= limit else text[:half] + _CUT + text[-half:])
