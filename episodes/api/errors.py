"""One shape for every refusal: `{"detail": text}`, or for 422 `{"detail": [{type, loc, msg}]}`."""

from collections.abc import Iterator
from typing import Any

from django.http import HttpResponse, JsonResponse
from rest_framework.exceptions import ValidationError
from rest_framework.response import Response

from deskbench.desk import Json
from deskbench.errors import DeskbenchError, InvalidRequest
from episodes.play.database import unavailable
from workers.outages import DATABASE_AWAY

_RETRY = {"Retry-After": "1"}
_HEADERS = {401: {"WWW-Authenticate": "Bearer"}, 429: _RETRY, 503: _RETRY}


def error_body(error: DeskbenchError, where: str = "body") -> Json:
    if isinstance(error, InvalidRequest):
        return {"detail": [{"type": error.kind, "loc": [where, *error.loc], "msg": str(error)}]}
    return {"detail": str(error)}


def _headers(error: DeskbenchError) -> dict[str, str] | None:
    seconds = getattr(error, "retry_after", None)
    return {"Retry-After": str(seconds)} if seconds else _HEADERS.get(error.status)


def plain_error_response(error: DeskbenchError) -> HttpResponse:
    """For code that runs outside a DRF view."""
    return JsonResponse(error_body(error, "request"), status=error.status, headers=_headers(error))


def error_response(error: Exception, context: dict[str, Any]) -> Response | None:
    from rest_framework.views import exception_handler  # That module reads the settings that name this one.

    where = "query" if context["request"].method == "GET" else "body"
    if isinstance(error, DATABASE_AWAY):
        error = unavailable()
    if isinstance(error, DeskbenchError):
        return Response(error_body(error, where), status=error.status, headers=_headers(error))
    if isinstance(error, ValidationError):
        return Response({"detail": list(_problems(error.detail, [where]))}, status=InvalidRequest.status)
    return exception_handler(error, context)


def _problems(detail: Any, loc: list[str]) -> Iterator[Json]:
    if isinstance(detail, dict):
        for name, inner in detail.items():
            yield from _problems(inner, [*loc, str(name)])
    elif isinstance(detail, list):
        for inner in detail:
            yield from _problems(inner, loc)
    else:
        yield {"type": getattr(detail, "code", None) or "value_error", "loc": loc, "msg": str(detail)}
