"""Opening a user's file within a size limit, whatever saved it."""

import codecs
from pathlib import Path

from deskbench.errors import InvalidRequest

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def read_bytes(path: Path, limit: int) -> bytes:
    try:
        with path.expanduser().open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise InvalidRequest(f"{path}: cannot be read: {error.strerror}.") from None
    if len(data) > limit:
        raise InvalidRequest(f"{path}: larger than the limit of {limit // 1024:,} KB.")
    return data


def decode(path: Path, data: bytes) -> str:
    """Text with `\\n` line ends. What is not Unicode is taken to be from Excel or Notepad on Windows."""
    marked = [encoding for mark, encoding in _MARKS if data.startswith(mark)]
    for encoding in marked[:1] or ("utf-8", "cp1252"):
        try:
            text = data.decode(encoding)
        except UnicodeDecodeError:
            continue
        if "\0" in text:
            line = text.count("\n", 0, text.index("\0")) + 1
            raise InvalidRequest(f"{path}, line {line}: holds a NUL character. Save it as UTF-8 text.")
        return text.lstrip("\ufeff").rstrip("\x1a").replace("\r\n", "\n").replace("\r", "\n")
    raise InvalidRequest(f"{path}: not text in a known encoding. Save it as UTF-8.")
