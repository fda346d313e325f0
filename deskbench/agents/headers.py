"""The user's own HTTP headers. Any value may be a secret, so no message quotes one."""

import re
from collections.abc import Iterable, Mapping
from urllib.parse import parse_qsl, quote_plus, unquote, urlsplit

from deskbench.errors import InvalidRequest

MAX_HEADERS = 32
MAX_HEADER_CHARS = 8_000
SHORTEST_SECRET = 6
"""Blanking out a placeholder such as "x" would garble every message."""
SECRET_NAME = re.compile(
    r"(?:^|[_-]|api|access)(?:key|token|secret|password|sig|signature|credentials?|authorization|headers)$",
    re.IGNORECASE,
)

_NAME = re.compile(r"[A-Za-z0-9_.-]{1,100}")
_SET_BY_THE_CLIENT = ("host", "content-length", "content-type", "transfer-encoding", "connection")


def read_headers(lines: Iterable[str]) -> dict[str, str]:
    """From `Name: value`, as `--header` takes them."""
    pairs = [line.partition(":") for line in lines]
    if not all(colon for _, colon, _ in pairs):
        raise InvalidRequest("--header takes 'Name: value'.", "headers")
    headers = {name.strip(): value.strip() for name, _, value in pairs}
    if len({name.lower() for name in headers}) < len(pairs):
        raise InvalidRequest("--header names the same header twice.", "headers")
    check_headers(headers)
    return headers


def check_headers(headers: Mapping[str, str]) -> None:
    if len(headers) > MAX_HEADERS or sum(map(len, headers.values())) > MAX_HEADER_CHARS:
        raise InvalidRequest(f"Give up to {MAX_HEADERS} headers, of {MAX_HEADER_CHARS:,} characters in all.", "headers")
    for name, value in headers.items():
        if not _NAME.fullmatch(name):
            raise InvalidRequest("A header's name may hold only letters, digits, dots, - and _.", "headers")
        if name.lower() in _SET_BY_THE_CLIENT:
            raise InvalidRequest(f"The header {name} is set by Deskbench.", "headers")
        if not re.fullmatch(r"[!-~]([ -~]*[!-~])?", value):
            raise InvalidRequest(f"The header {name} needs a value of printable ASCII, on one line.", "headers")


def secrets_in(url: str, headers: Mapping[str, str]) -> list[str]:
    """What a server might quote back: of `Bearer abc`, also the last word."""
    parts = urlsplit(url)
    in_query = [value for name, value in parse_qsl(parts.query) if SECRET_NAME.search(name) or name == "code"]
    in_headers = [text for value in headers.values() for text in (value, value.split()[-1])]
    return [unquote(parts.password or ""), *in_query, *map(quote_plus, in_query), *in_headers]


def blank_out(text: str, secrets: Iterable[str | None], shortest: int = SHORTEST_SECRET) -> str:
    for secret in sorted(filter(None, secrets), key=len, reverse=True):
        if len(secret) >= shortest:
            text = text.replace(secret, "[key]")
    return text
