"""Where a server is, and the key to show it."""

import re
from dataclasses import dataclass, field
from urllib.parse import unquote, urlsplit

from deskbench.client.urls import is_http_url, public_url
from deskbench.errors import InvalidRequest


@dataclass(frozen=True)
class Address:
    url: str
    """The HTTP base, with no credentials."""
    socket_url: str | None
    """Set when resets and steps go over a WebSocket."""
    headers: dict[str, str] = field(repr=False)


def read_address(base_url: str, desk: str | None, api_key: str | None) -> Address:
    given = base_url.strip()
    url = re.sub(r"^ws(?=s?://)", "http", given)
    over_socket = url != given
    if not is_http_url(url):
        raise InvalidRequest("The server's address must be a URL such as http://localhost:7860.", "base_url")
    key = (api_key or unquote(urlsplit(url).password or "")).strip()
    if not re.fullmatch(r"[!-~]*", key):
        raise InvalidRequest("The API key holds a space or a character that no key has.", "api_key")
    url = public_url(url)
    if over_socket and urlsplit(url).path.endswith("/ws"):
        url = url.removesuffix("/ws")
    # The root would play the server's default desk, which need not be this client's.
    if desk is not None and desk not in urlsplit(url).path.split("/")[-2:]:
        url = f"{url}/{desk}"
    socket_url = f"ws{url.removeprefix('http')}/ws" if over_socket else None
    return Address(url, socket_url, {"Authorization": f"Bearer {key}"} if key else {})
