"""Opening a user's file within a size limit, whatever saved it."""

from pathlib import Path

from deskbench.errors import InvalidRequest
from deskbench.text import decode_text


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
    """Text with `\\n` line ends."""
    if (text := decode_text(data)) is None:
        raise InvalidRequest(f"{path}: not text in a known encoding. Save it as UTF-8.")
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise InvalidRequest(f"{path}, line {line}: holds a NUL character. Save it as UTF-8 text.")
    return text.rstrip("\x1a").replace("\r\n", "\n").replace("\r", "\n")
