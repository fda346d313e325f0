"""Telling a model's thoughts from its answer, where a server has left both in one text."""

import json
import re
from typing import NamedTuple

_TAG = "(?:\\w{1,10}:)?(?:think|thinking|thought|thoughts|reasoning)"
# A server that drops gpt-oss's special tokens leaves only the channels' names, as in "analysis...assistantfinal...".
_START = re.compile(
    rf"<{_TAG}>|\[THINK\]|◁think▷|<\|(?:START_THINKING|begin_of_thought)\|>|<\|channel>thought"
    r"|(?:<\|start\|>assistant)?<\|channel\|>analysis(?:<\|message\|>)?|\A\s*(?-i:analysis(?=[A-Z]))",
    re.IGNORECASE,
)
_END = re.compile(
    rf"</{_TAG}>|\[/THINK\]|◁/think▷|<\|(?:END_THINKING|end_of_thought)\|>|<channel\|>"
    r"|<\|channel\|>(?:final|commentary)(?P<header>[^{}\n]{0,200}?)<\|message\|>"
    r"|assistantfinal|assistantcommentary(?P<bare_header> to=[\w.-]{1,100}(?: ?json)?)?",
    re.IGNORECASE,
)
_RECIPIENT = re.compile(r"to=functions\.([\w-]+)")
_LEFTOVERS = re.compile(
    r"<\|start\|>assistant|<\|(?:end|return|call|START_RESPONSE|END_RESPONSE|(?:begin|end)_of_solution)\|>|</?answer>"
)


class Split(NamedTuple):
    answer: str
    closed: bool
    """A thought was closed, so the answer is not the beginning of one."""
    unfinished: bool
    """A thought was opened and never closed."""


def split_thoughts(text: str) -> Split:
    """Chat templates often supply the opening mark themselves, and a thought that was cut off has no closing one."""
    ends = list(_END.finditer(text))
    answer, *unclosed = _START.split(text[ends[-1].end() :] if ends else text, maxsplit=1)
    answer = _LEFTOVERS.sub("", answer).strip()
    if ends and not answer and not unclosed:
        before, *opened = _START.split(text[: ends[0].start()], maxsplit=1)
        answer = _LEFTOVERS.sub("", before).strip() if opened else ""  # It answered first, and thought afterwards.
    elif ends and (tool := _RECIPIENT.search(ends[-1]["header"] or ends[-1]["bare_header"] or "")):
        answer = f'{{"name": {json.dumps(tool[1])}, "arguments": {answer}}}'
    return Split(answer, bool(ends), bool(unclosed))


def after_first_thought(text: str) -> str | None:
    """For an answer that may quote a closing mark. None if the text is a thought that never ends."""
    if end := _END.search(text):
        return text[end.end() :]
    return None if _START.match(text.lstrip()) else text


def without_thoughts(text: str) -> str:
    return split_thoughts(text).answer
