"""Untrusted names as cells, lines and file names, and files as editors and spreadsheets save them."""

import codecs
import os
import re
import unicodedata
from collections.abc import Iterator
from hashlib import blake2b
from pathlib import Path

MAX_LINE_CHARS = 1_000_000

_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_FORMULA = re.compile(r"'*\s*[=+\-@]")
_UNSAFE_IN_FILE_NAME = re.compile(r'[/\\:*?"<>|]' if os.name == "nt" else r"[/\\]")
_MAX_STEM_BYTES = 200
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_WINDOWS_FALLBACK = "deskbench-cp1252"


def _as_windows_text(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error(_WINDOWS_FALLBACK, _as_windows_text)


class ReportError(Exception):
    """The bundle cannot be read or written; the message names the cause."""


def one_line(text: str) -> str:
    """Control characters become escapes, so the text cannot start a line of its own or drive a terminal."""
    return _CONTROL.sub(lambda match: match[0].encode("unicode_escape").decode(), text)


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
    """Lines of UTF-8, UTF-16 or Windows text, whatever ends them."""
    try:
        with path.open("rb") as raw:
            head = raw.read(512)
        encoding = _encoding(path, head)
        errors = _WINDOWS_FALLBACK if encoding == "utf-8-sig" else "replace"
        with path.open(encoding=encoding, errors=errors) as file:
            for number, line in enumerate(iter(lambda: file.readline(MAX_LINE_CHARS + 1), ""), 1):
                if len(line) > MAX_LINE_CHARS:
                    raise ReportError(f"{path.name}, line {number}: longer than {MAX_LINE_CHARS:,} characters.")
                yield unicodedata.normalize("NFC", line.lstrip("\ufeff").rstrip("\x1a\x00"))
    except OSError as error:
        raise ReportError(f"Cannot read {path}: {error.strerror}.") from None


def _encoding(path: Path, head: bytes) -> str:
    if head.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"\x1f\x8b")):
        raise ReportError(f"{path.name} is a workbook or an archive. Save or unpack it as plain text (CSV UTF-8).")
    for mark, encoding in _MARKS.items():
        if head.startswith(mark):
            return encoding
    if head[1::2].count(0) > len(head) / 4:
        return "utf-16-le"
    return "utf-16-be" if head[::2].count(0) > len(head) / 4 else "utf-8-sig"
