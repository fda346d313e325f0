"""What in a completion is the model's answer, if it holds one."""

import json
import re
from typing import Any, NamedTuple

from deskbench.agents.completion import Completion
from deskbench.agents.extraction import MAX_SEARCHED_CHARACTERS, find_action, opens_with_json, read_arguments
from deskbench.agents.thoughts import split_thoughts
from deskbench.desk import Desk, Json

MAX_CALLS = 64
"""Of one reply. Any more are neither played nor kept in the history."""

_MARK = re.compile(r"<[^<>]{1,40}>")
_TAGGED_CALL = re.compile(r"<tool_call>((?:(?!<tool_call>).)*?)</tool_call>", re.DOTALL)


class Answer(NamedTuple):
    text: str
    """Free of thoughts."""
    calls: list[Json]
    """Each with `name` and `arguments`, and with what its provider wants to see again."""


def read_answer(desk: Desk[Any], completion: Completion) -> Answer | None:
    """None if the reply ends before any action, or holds only thoughts. An empty reply is an answer: silence."""
    text, closed, unfinished = split_thoughts(completion.text)
    text = text[:MAX_SEARCHED_CHARACTERS]
    calls = [call | extras for call, extras in zip(completion.tool_calls, completion.call_extras, strict=True)]
    if completion.is_cut_off:
        # Where the chat template opens the thought, one that was cut off looks like any other text.
        if not (closed or completion.reasoning or opens_with_json(text) or text.startswith("<tool_call>")):
            text = ""
        calls = [call for call in calls if _is_whole(call)] or tagged_calls(text)
        return Answer(text, calls[:MAX_CALLS]) if calls or find_action(desk, text) else None
    if text or calls:
        return Answer(text, (calls or tagged_calls(text))[:MAX_CALLS])
    if find_action(desk, completion.misfiled_json):
        return Answer(completion.misfiled_json, [])
    return None if completion.reasoning.strip() or unfinished or _is_only_thought(completion.text) else Answer("", [])


def _is_only_thought(text: str) -> bool:
    """For a text with no answer: whether it has words between its marks."""
    return bool(_MARK.sub("", text).strip())


def _is_whole(call: Json) -> bool:
    if isinstance(arguments := call.get("arguments"), dict):
        return True
    try:
        return isinstance(arguments, str) and json.loads(arguments) is not None
    except (ValueError, RecursionError):
        return False


def tagged_calls(text: str) -> list[Json]:
    """Those that a server without a tool parser leaves in the text."""
    found = [read_arguments(block) for block in _TAGGED_CALL.findall(text)[:MAX_CALLS]]
    named = [call for call in found if isinstance(call, dict) and isinstance(call.get("name"), str)]
    return [{"name": call["name"], "arguments": call.get("arguments", call.get("parameters"))} for call in named]
