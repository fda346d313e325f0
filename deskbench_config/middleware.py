from collections.abc import Callable
from traceback import walk_tb
from typing import Any

from django.conf import settings
from django.contrib.admin.helpers import ACTION_CHECKBOX_NAME
from django.core.exceptions import ValidationError
from django.db.backends.sqlite3.base import SQLiteCursorWrapper
from django.http import HttpRequest, HttpResponse
from django.utils.deprecation import MiddlewareMixin

from deskbench.errors import InvalidRequest
from deskbench_config.metrics import MetricsView
from episodes.api.errors import plain_error_response

Handler = Callable[[HttpRequest], HttpResponse]


def answer_scrapes(get_response: Handler) -> Handler:
    """Prometheus asks each server by its own address, past the proxy: so no redirect to HTTPS and no check of the host.

    A browser, which may be signed in by a cookie, goes the way of any page.
    """
    view: Any = MetricsView.as_view()

    def middleware(request: HttpRequest) -> HttpResponse:
        if request.path != "/metrics" or request.COOKIES:
            return get_response(request)
        response = view(request)
        return response.render() if hasattr(response, "render") else response

    return middleware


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


class RefuseImpossibleIds(MiddlewareMixin):
    """Django's admin passes the ids in a form to the database unchecked."""

    def process_view(self, request: HttpRequest, view: Any, args: Any, kwargs: Any) -> HttpResponse | None:
        if request.method == "POST" and hasattr(view, "model_admin"):
            try:
                for id in request.POST.getlist(ACTION_CHECKBOX_NAME):
                    view.model_admin.opts.pk.to_python(id)
            except ValidationError:
                return plain_error_response(InvalidRequest("The selection holds something that is not an id."))
        return None

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if isinstance(error, OverflowError) and _raised_by_sqlite(error):
            return plain_error_response(InvalidRequest("A number in this request is too large to be an id."))
        return None


def _raised_by_sqlite(error: Exception) -> bool:
    *_, (frame, _) = walk_tb(error.__traceback__)
    return frame.f_code is SQLiteCursorWrapper.execute.__code__
