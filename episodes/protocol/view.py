from typing import Any

from django.http import HttpRequest
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from deskbench import wire
from deskbench.errors import Forbidden
from episodes.keys import identify
from episodes.play.calls import Caller
from episodes.protocol.origin import is_foreign


class ProtocolView(APIView):
    """A DRF view whose handlers are coroutines, so that waiting for the disk or the judge holds no thread.

    DRF's own authentication would query the database from the event loop; handlers call `caller` instead.
    """

    authentication_classes = ()
    permission_classes = ()
    view_is_async = True

    async def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Response:  # type: ignore[override]
        self.request = self.initialize_request(request)
        self.headers = {}
        method = (request.method or "").lower()
        try:
            self.initial(self.request)
            if is_foreign(request.META.get("HTTP_ORIGIN"), request.META.get("HTTP_HOST", "")) and hasattr(self, "post"):
                raise Forbidden("A page of another site cannot play here: `Origin` must name this server.")
            if method not in ("get", "post") or not hasattr(self, method):
                self.headers = {"Allow": "GET" if hasattr(self, "get") else "POST"}
                self.http_method_not_allowed(self.request)
            response = await getattr(self, method)(self.request, **kwargs)
        except Exception as error:
            response = self.handle_exception(error)
        return self.finalize_response(self.request, response)


async def caller(request: Request) -> Caller:
    return await identify(request.META.get("HTTP_AUTHORIZATION", ""), request.META.get("REMOTE_ADDR", ""))


def body(request: Request) -> Any:
    data = request.body
    return wire.loads(data) if data and not data.isspace() else {}
