"""Untrusted names as cells, lines and file names, and files as editors and spreadsheets save them."""

import os
import re
import unicodedata
from collections.abc import Iterator
from hashlib import blake2b
from pathlib import Path

from deskbench.text import decode_text, one_line

MAX_FILE_BYTES = 2**30
MAX_LINE_CHARS = 1_000_000

_FORMULA = re.compile(r"'*\s*[=+\-@]")
_UNSAFE_IN_FILE_NAME = re.compile(r'[/\\:*?"<>|]' if os.name == "nt" else r"[/\\]")
_MAX_STEM_BYTES = 200
_LINE = re.compile(r"(?!\Z)([^\r\n]*)(\r\n?|\n)?")


class ReportError(Exception):
    """The bundle cannot be read or written; the message names the cause."""


def as_cell(text: str) -> str:
    """A spreadsheet shows this as text, never as a formula."""
    return f"'{text}" if _FORMULA.match(text) else text


def from_cell(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def log_stem(model: str) -> str:
    stem = _UNSAFE_IN_FILE_NAME.sub("_", one_line(model))
    encoded = stem.encode()
    if len(encoded) <= _MAX_STEM_BYTES:
        return stem
    return f"{encoded[:_MAX_STEM_BYTES].decode(errors='ignore')}~{blake2b(encoded, digest_size=4).hexdigest()}"


def folded(name: str) -> str:
    """The name as a file system that ignores letter case would compare it."""
    return unicodedata.normalize("NFKC", name).casefold()


def read_lines(path: Path) -> Iterator[str]:
    """Whatever ends a line in the file, it ends in `\\n` here."""
    for number, match in enumerate(_LINE.finditer(_read_text(path)), 1):
        line = match[1] + ("\n" if match[2] else "")
        if len(line) > MAX_LINE_CHARS:
            raise ReportError(f"{path.name}, line {number}: longer than {MAX_LINE_CHARS:,} characters.")
        yield unicodedata.normalize("NFC", line.lstrip("\ufeff").rstrip("\x1a\x00"))


def _read_text(path: Path) -> str:
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise ReportError(f"{path.name} is larger than 1 GB.")
        data = path.read_bytes()
    except OSError as error:
        raise ReportError(f"Cannot read {path}: {error.strerror}.") from None
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"\x1f\x8b")):
        raise ReportError(f"{path.name} is a workbook or an archive. Save or unpack it as plain text (CSV UTF-8).")
    if (text := decode_text(data)) is None:
        raise ReportError(f"{path.name} is not text in a known encoding. Save it as UTF-8.")
    return text
