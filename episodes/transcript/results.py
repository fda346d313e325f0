"""A tool's reply, which is plain text, as the headings, lists and tables that its lines suggest."""

import re
from itertools import groupby
from typing import NamedTuple

_CELL_BREAK = " | "
_ITEM = "- "
_LONGEST_HEADING = 64
_ID_AND_TITLE = re.compile(r"^([a-z][a-z0-9_-]*): ")


class Block(NamedTuple):
    kind: str
    """`heading`, `text`, `list` or `table`."""
    lines: list[list[str]]
    """A row's cells. Any other line is split at its backticks, so every second piece is code."""


def blocks_of(text: str) -> list[Block]:
    lines = [line for line in text.split("\n") if line.strip()]
    kinds = [_kind(line) for line in lines]
    if len(lines) > 1 and kinds[0] == "text" and len(lines[0]) <= _LONGEST_HEADING and not lines[0].endswith("."):
        kinds[0] = "heading"
    runs = groupby(zip(kinds, lines, strict=True), lambda pair: pair[0])
    return [Block(kind, [_pieces(kind, line) for _, line in run]) for kind, run in runs]


def _kind(line: str) -> str:
    if line.startswith(_ITEM) or _ID_AND_TITLE.match(line):
        return "list"
    return "table" if _CELL_BREAK in line else "text"


def _pieces(kind: str, line: str) -> list[str]:
    if kind == "table":
        return line.split(_CELL_BREAK)
    line = _ID_AND_TITLE.sub(r"`\1`: ", line).removeprefix(_ITEM)
    return [line] if line.count("`") % 2 else line.split("`")
