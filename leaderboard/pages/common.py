from collections.abc import Callable
from functools import wraps
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from deskbench.errors import DeskbenchError

View = Callable[..., Any]


def explains_refusals(view: View) -> View:
    """A refusal becomes a page with its reason."""

    @wraps(view)
    def explaining(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        try:
            return view(request, *args, **kwargs)
        except DeskbenchError as error:
            return render(request, "leaderboard/refused.html", {"reason": str(error)}, status=error.status)

    return explaining


def site_url(request: HttpRequest) -> str:
    return request.build_absolute_uri("/").rstrip("/")
