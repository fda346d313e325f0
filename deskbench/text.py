"""Text from outside: bytes as a person saved them, and words that must stay on their line."""

import math
import re

_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp1252"]


def one_line(text: str) -> str:
    """Control characters become escapes, so the text cannot start a line of its own or drive a terminal."""
    return _CONTROL.sub(lambda match: match[0].encode("unicode_escape").decode(), text)


def decode_text(data: bytes) -> str | None:
    """UTF-8, UTF-16 or Windows-1252, without a byte order mark. None if it is none of them."""
    from charset_normalizer import from_bytes  # Most commands read no file, and need not wait for this import.

    # No threshold: a table of numbers, or a log full of banners, would be refused as too unlike prose.
    matches = from_bytes(data, cp_isolation=_ENCODINGS, threshold=math.inf, preemptive_behaviour=False)
    best_first = {match.encoding: match for match in matches}
    # In a short file, the library can find "â‚¬5" likelier than "€5", and take colour codes for UTF-16.
    if "utf_8" in best_first:
        best_first.pop("cp1252", None)
        if b"\0" not in data:
            best_first = {"utf_8": best_first["utf_8"]}
    return next((str(match).lstrip("\ufeff") for match in best_first.values()), None)
