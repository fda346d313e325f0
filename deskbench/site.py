"""Calls to a leaderboard's API."""

import asyncio
from typing import Any

import httpx

from deskbench.client.address import read_address
from deskbench.client.backoff import pause_after
from deskbench.errors import DeskbenchError, Unavailable, error_for

_TRIES = 6


class Site:
    def __init__(self, url: str, key: str) -> None:
        address = read_address(url, None, key)
        self.url = address.url
        self._http = httpx.AsyncClient(base_url=f"{self.url}/api/v1/", headers=address.headers, timeout=120)
        self._reached = False

    async def call(self, method: str, path: str, *, repeatable: bool = True, **options: Any) -> Any:
        """A `repeatable` call is tried again while a server that has answered before is away."""
        for failures in range(1, _TRIES):
            try:
                return await self._once(method, path, options)
            except Unavailable:
                if not (repeatable and self._reached):
                    raise
            await asyncio.sleep(pause_after(failures, 1.0, 15.0))
        return await self._once(method, path, options)

    async def _once(self, method: str, path: str, options: dict[str, Any]) -> Any:
        try:
            response = await self._http.request(method, path, **options)
        except httpx.RequestError as error:
            raise Unavailable(f"Cannot reach {self.url}: {str(error) or type(error).__name__}") from None
        self._reached = True
        body = _json(response)
        if response.is_success and body:
            return body
        raise refusal(response, self.url)

    async def aclose(self) -> None:
        await self._http.aclose()


def refusal(response: httpx.Response, url: str) -> DeskbenchError:
    detail = _json(response).get("detail")
    if isinstance(detail, list):
        detail = " ".join(f"{problem['loc'][-1]}: {problem['msg']}" for problem in detail)
    if response.is_redirect:
        detail = f"{url} redirects to {response.headers.get('location')}. Use that site's address."
    status = 503 if response.status_code in (502, 504) else response.status_code
    return error_for(status, str(detail or f"{url} gave HTTP {response.status_code}. Is it a Deskbench site?"))


def _json(response: httpx.Response) -> dict[str, Any]:
    try:
        body = response.json()
    except ValueError:
        return {}
    return body if isinstance(body, dict) else {}
