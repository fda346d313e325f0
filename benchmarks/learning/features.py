"""A chat as hashed features. It knows lines and words, and nothing of any task."""

import re
from functools import lru_cache
from hashlib import blake2b
from typing import NamedTuple

import numpy as np

from deskbench.desk import Json

# Devanagari is named because `\w` leaves out its vowel signs.
_TOKEN = re.compile(r"[\w\u0900-\u0963]+(?:[-*][\w]+|,\d+)*|[+]")
_DIGIT = re.compile(r"\d")
_NUMBER = re.compile(r"[0-9][0-9,]{0,11}")
_OPENING = "opening"


@lru_cache(1 << 18)
def hashed(*parts: object) -> int:
    return int.from_bytes(blake2b(repr(parts).encode(), digest_size=4).digest(), "big")


@lru_cache(1 << 16)
def word_of(token: str) -> str:
    """Digits are masked, so that one id or amount is like another."""
    return _DIGIT.sub("9", token.lower())


class Line(NamedTuple):
    tokens: tuple[str, ...]
    words: tuple[str, ...]
    numbers: tuple[int, ...]
    """The places of the tokens that are whole numbers."""


@lru_cache(1 << 14)
def read_line(text: str) -> Line:
    tokens = tuple(_TOKEN.findall(text))
    numbers = tuple(place for place, token in enumerate(tokens) if _NUMBER.fullmatch(token))
    return Line(tokens, tuple(map(word_of, tokens)), numbers)


class Option(NamedTuple):
    """One thing that can be chosen. Its `name` is paired with every feature of the chat, and its `own` stand alone."""

    name: int
    own: list[int]


class Chat:
    """What a policy has been shown and has done in one episode."""

    def __init__(self) -> None:
        self.lines: list[Line] = []
        self.line_options: list[Option] = []
        self.calls: list[Json] = []
        self._first_seen: dict[str, tuple[str, str]] = {}
        """Each token's source, and the word before it there."""
        self._last_seen: dict[str, tuple[str, str]] = {}
        self._opening: set[int] = set()
        self._links: set[int] = set()
        self._call_names = [_OPENING]
        self.features, self.values = np.zeros(0, int), np.zeros(0)

    def note_call(self, call: Json) -> None:
        self.calls.append(call)
        words = (word_of(value) for value in call["arguments"].values() if isinstance(value, str))
        self._call_names.append(" ".join([call["tool"], *words]))

    def read(self, text: str, error: bool) -> None:
        """The opening, or the reply to the last call."""
        if error:
            self.calls.pop()
            self._call_names.pop()
            return
        source = self.calls[-1]["tool"] if self.calls else _OPENING
        lines = [line for line in map(read_line, text.splitlines()) if line.tokens]
        words: set[int] = set()
        links: set[int] = set()
        for line in lines:
            own = [hashed(source, word) for word in line.words]
            repeats = self._repeats(line, source)
            words.update(own)
            links.update(repeats)
            if repeats:
                links.update(hashed("beside a repeat", source, word) for word in line.words)
            self.lines.append(line)
            self.line_options.append(Option(hashed(line.words[0]), [hashed(source), *{*own}, *repeats]))
        for line in lines:
            for before, token in zip(("", *line.words), line.tokens, strict=False):
                self._first_seen.setdefault(token, (source, before))
                self._last_seen[token] = source, before
        self._opening = self._opening or words
        self._summarise(words, links)

    def named_option(self, name: str, uses: int) -> Option:
        """A tool, or a value of an `enum`."""
        source, before = self._last_seen.get(name, (None, None))
        own = [
            hashed("uses", uses),
            hashed("named", source is not None, uses > 0),
            hashed("named by", source, uses > 0),
        ]
        return Option(hashed(name), [*own, hashed("named after", before, uses > 0), hashed("uses of", name, uses)])

    def token_options(self, line: Line, places: list[int]) -> list[Option]:
        words = ("", *line.words, "")
        return [
            Option(hashed(words[at + 1]), [hashed("after", words[at]), hashed("before", words[at + 2])])
            for at in places
        ]

    def _repeats(self, line: Line, source: str) -> list[int]:
        """The line's names and numbers that an earlier text, or an earlier line of this one, also had."""
        found = []
        for token, word in zip(line.tokens, line.words, strict=True):
            if token in self._first_seen and word != token:
                earlier, before = self._first_seen[token]
                found.append(hashed("repeat", source, earlier, word if "9" in word else ""))
                found.append(hashed("repeat after", source, earlier, before))
        return found

    def _summarise(self, words: set[int], links: set[int]) -> None:
        last = self._call_names[-1]
        tool = last.partition(" ")[0]
        now = {hashed("always"), hashed("last", last), hashed("last tool", tool)}
        history = {hashed("made", name) for name in self._call_names}
        history |= {hashed("made before", tool, name) for name in self._call_names}
        groups = [now, history, {feature ^ hashed(tool) for feature in self._opening}, words, links, self._links]
        self.features = np.array([feature for group in groups for feature in group])
        # A long text weighs no more than a short one.
        sizes = [len(group) for group in groups]
        self.values = (np.maximum(sizes, 1, dtype=np.float32) ** -0.5).repeat(sizes)
        self._links = {feature + 1 for feature in links}
