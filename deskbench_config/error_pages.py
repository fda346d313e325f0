"""Browsers get a page, and programs get JSON."""

import sys

from django.http import HttpRequest, HttpResponse
from django.views import defaults

from deskbench.errors import DeskbenchError, NotFound
from episodes.api.errors import plain_error_response
from episodes.play.database import unavailable
from episodes.protocol.bases import all_bases
from workers.outages import DATABASE_AWAY


def _from_a_browser(request: HttpRequest) -> bool:
    return "text/html" in request.headers.get("Accept", "")


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    if _from_a_browser(request):
        return defaults.page_not_found(request, exception)
    bases = ", ".join(path or "/" for path in all_bases())
    return plain_error_response(NotFound(f"Nothing is here. /openapi.json lists the routes. The bases are: {bases}."))


def server_error(request: HttpRequest) -> HttpResponse:
    if isinstance(sys.exc_info()[1], DATABASE_AWAY):
        return plain_error_response(unavailable())
    if _from_a_browser(request):
        return defaults.server_error(request)
    return plain_error_response(DeskbenchError("The server failed on this request."))
