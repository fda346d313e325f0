"""A log-linear policy over any task's tools. It picks a tool, and then each argument.

An argument is one of its schema's `enum`, or a token copied from the chat: first a line, then a token of that line.
So it cannot work out a number that it has not been shown.
"""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from benchmarks.learning.features import Chat, Line, Option, hashed
from deskbench.desk import Json, ToolSpec

BITS = 20
_OWN_WEIGHT = 0.5


def _paired(first: Any, second: Any) -> np.ndarray:
    """The place in the weights of two hashes together."""
    return (first ^ second) & (2**BITS - 1)


class Choice(NamedTuple):
    """One pick among options, with what its gradient needs."""

    crossed: np.ndarray
    """A weight's place for each option and each feature of the chat."""
    values: np.ndarray
    own: np.ndarray
    owners: np.ndarray
    chances: np.ndarray
    picked: int


class Weights:
    """Trained by AdaGrad."""

    def __init__(self) -> None:
        self.values = np.zeros(2**BITS, np.float32)
        self._squares = np.zeros(2**BITS, np.float32)
        self._gradient = np.zeros(2**BITS, np.float32)

    def favour(self, choice: Choice, advantage: float) -> None:
        slopes = -advantage * choice.chances
        slopes[choice.picked] += advantage
        slopes = slopes.astype(np.float32)
        if abs(slopes).max() > 1e-3:
            np.add.at(self._gradient, choice.crossed.ravel(), np.outer(slopes, choice.values).ravel())
            np.add.at(self._gradient, choice.own, _OWN_WEIGHT * slopes[choice.owners])

    def update(self, rate: float, damping: float) -> None:
        places = np.flatnonzero(self._gradient != 0)
        gradient = self._gradient[places]
        self._squares[places] += gradient**2
        self.values[places] += rate * gradient / (np.sqrt(self._squares[places]) + damping)
        self._gradient[places] = 0


class Player:
    """Plays one episode from the observations' `result` alone. Without `random` it makes the likeliest pick.

    With a `teacher` it plays the teacher's calls, and `choices` has the picks that would have made them.
    """

    def __init__(
        self,
        weights: Weights,
        tools: Sequence[ToolSpec],
        random: np.random.Generator | None = None,
        teacher: Iterator[Json] | None = None,
    ) -> None:
        self._weights, self._tools, self._random, self._teacher = weights.values, tools, random, teacher
        self._chat = Chat()
        self.choices: list[Choice] = []

    def __call__(self, observation: Json) -> Json:
        chat = self._chat
        chat.read(observation["result"], observation["error"])
        shown = next(self._teacher) if self._teacher else None
        used = [call["tool"] for call in chat.calls]
        options = [chat.named_option(tool.name, used.count(tool.name)) for tool in self._tools]
        tool = self._tools[
            self._pick(hashed("tool"), options, [each.name for each in self._tools], shown and shown["tool"])
        ]
        arguments = {}
        for name, schema in tool.parameters["properties"].items():
            value = shown["arguments"].get(name) if shown else None
            if name in tool.parameters["required"] or self._gives(name, arguments, shown and value is not None):
                arguments[name] = self._argument(name, schema, value)
        chat.note_call(call := {"tool": tool.name, "arguments": arguments})
        return call

    def _gives(self, name: str, earlier: Json, taught: bool | None) -> bool:
        """Whether to give an optional argument."""
        options = [Option(hashed(gives), [hashed(gives, *earlier.values())]) for gives in (False, True)]
        return bool(self._pick(hashed(name, "given"), options, [False, True], taught))

    def _argument(self, name: str, schema: Json, taught: Any) -> Any:
        chat, slot = self._chat, hashed(name)
        if values := schema.get("enum"):
            used = [call["arguments"].get(name) for call in chat.calls]
            options = [chat.named_option(value, used.count(value)) for value in values]
            return values[self._pick(slot, options, values, taught)]
        copies = {row: found for row, line in enumerate(chat.lines) if (found := _copies(line, schema))}
        holds = [taught in found.values() for found in copies.values()]
        if not copies or (taught is not None and not any(holds)):
            return taught
        options = [chat.line_options[row] for row in copies]
        row = list(copies)[self._pick(hashed(slot, "line"), options, holds, None if taught is None else True)]
        options, values = chat.token_options(chat.lines[row], list(copies[row])), list(copies[row].values())
        return values[self._pick(hashed(slot, "token"), options, values, taught, in_context=False)]

    def _pick(
        self, slot: int, options: Sequence[Option], meanings: Sequence[Any], taught: Any, in_context: bool = True
    ) -> int:
        """If `taught` is not None, it picks among the options that have that meaning."""
        chat, (names, owns) = self._chat, zip(*options, strict=True)
        features, values = (chat.features, chat.values) if in_context else (np.zeros(1, int), np.ones(1, np.float32))
        crossed = _paired(np.array(names)[:, None] + slot, features)
        own = _paired(np.fromiter(chain.from_iterable(owns), int), slot)
        owners = np.arange(len(options)).repeat(list(map(len, owns)))
        logits = self._weights[crossed] @ values + _OWN_WEIGHT * np.bincount(owners, self._weights[own], len(options))
        odds = np.exp(logits - logits.max())
        if self._random:
            logits += self._random.gumbel(size=len(options))
        if taught is not None:
            logits = np.where([meaning == taught for meaning in meanings], logits, -np.inf)
        picked = int(logits.argmax())
        self.choices.append(Choice(crossed, values, own, owners, odds / odds.sum(), picked))
        return picked


def _copies(line: Line, schema: Json) -> dict[int, Any]:
    """The values that an argument could take from a line, by their place in it."""
    if schema["type"] == "integer":
        return {at: int(line.tokens[at].replace(",", "")) for at in line.numbers}
    return dict(enumerate(line.tokens))
