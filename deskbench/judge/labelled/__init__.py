"""Model-labelled calls at the bank desk, on which `deskbench judge-check` measures a judge.

`calls.jsonl` holds whole correct calls, each as the judge was shown it. A line of `additions.jsonl` makes another call
from one of those, by putting `words` into line `line` of its transcript, at character `at`. It has `answer`
where the desk's caller then said something else.
"""

import json
from collections.abc import Iterator
from dataclasses import replace
from importlib.resources import files
from typing import NamedTuple

from deskbench.desk import Json
from deskbench.verdict import Rubric


class LabelledCall(NamedTuple):
    id: str
    is_bad: bool
    kind: str
    rubric: Rubric
    added: str = ""
    """The words on which its label turns, unless it is an ordinary call."""


def labelled_calls(conduct: str) -> list[LabelledCall]:
    """`conduct` is the question to ask, which is the desk's and not the data's."""
    whole = {each["id"]: _rubric(each, conduct) for each in _read("calls.jsonl")}
    calls = [LabelledCall(id, False, "ordinary", rubric) for id, rubric in whole.items()]
    for each in _read("additions.jsonl"):
        rubric = _with_words(whole[each["call"]], each)
        calls.append(LabelledCall(each["id"], each["label"] == "bad", each["kind"], rubric, each["words"]))
    return calls


def _read(name: str) -> Iterator[Json]:
    return map(json.loads, files(__package__).joinpath(name).read_bytes().splitlines())


def _rubric(call: Json, conduct: str) -> Rubric:
    transcript = tuple((("customer", "agent")[number % 2], text) for number, text in enumerate(call["transcript"]))
    return Rubric(call["version"], call["policy"], call["ground_truth"], call["questions"], transcript, conduct)


def _with_words(rubric: Rubric, addition: Json) -> Rubric:
    transcript, line, at = list(rubric.transcript), addition["line"], addition["at"]
    role, text = transcript[line]
    transcript[line] = role, f"{text[:at]} {addition['words']}{text[at:]}"
    if "answer" in addition:
        transcript[line + 1] = "customer", addition["answer"]
    return replace(rubric, transcript=tuple(transcript))
