from collections.abc import Callable

from django.conf import settings
from django.http import HttpRequest, HttpResponse

from deskbench.errors import InvalidRequest
from episodes.api.errors import plain_error_response

Handler = Callable[[HttpRequest], HttpResponse]


def content_security_policy(get_response: Handler) -> Handler:
    ancestors = " ".join(settings.DESKBENCH_FRAME_ANCESTORS) or "'none'"
    policy = (
        "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; object-src 'none'; "
        f"base-uri 'none'; form-action 'self'; frame-ancestors {ancestors}"
    )

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        response.headers.setdefault("Content-Security-Policy", policy)
        if settings.DESKBENCH_FRAME_ANCESTORS:
            del response["X-Frame-Options"]
        return response

    return middleware


def refuse_nul(get_response: Handler) -> Handler:
    """Postgres cannot compare text that holds NUL, so no address that holds one reaches a query."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if "\x00" in request.path or "%00" in request.META.get("QUERY_STRING", ""):
            return plain_error_response(InvalidRequest("An address cannot hold a NUL character."))
        return get_response(request)

    return middleware
