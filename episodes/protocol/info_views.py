"""Routes that need no key."""

import asyncio
import re
from functools import cache

from django.urls import URLPattern, URLResolver, get_resolver
from drf_spectacular.generators import SchemaGenerator
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from deskbench.desk import Json
from deskbench.errors import InvalidRequest
from deskbench.options import Base, read_options
from episodes.play.database import query
from episodes.play.health import write_health
from episodes.protocol import descriptions
from episodes.protocol.bases import all_bases
from episodes.protocol.openapi import described
from episodes.protocol.view import ProtocolView

_VERSION = OpenApiParameter("version", int, description="The task's version. Default: the one that `/metadata` lists.")


class HealthView(ProtocolView):
    @described("Whether the database can be read and written")
    async def get(self, request: Request, base: Base) -> Response:
        await query(write_health.check)
        return Response({"status": "healthy"})


class MetadataView(ProtocolView):
    @described("The desk's name and tasks")
    async def get(self, request: Request, base: Base) -> Response:
        return Response(descriptions.metadata(base))


class SchemaView(ProtocolView):
    @described("JSON Schemas of the action, observation, state and reset options", parameters=[_VERSION])
    async def get(self, request: Request, base: Base) -> Response:
        asked = request.query_params.get("version")
        if asked is not None and not re.fullmatch("[0-9]{1,10}", asked):
            raise InvalidRequest("`version` must be a whole number.", "version")
        version = None if asked is None else read_options({"version": int(asked)}).version
        return Response(descriptions.schemas(base, version))


@cache
def _whole_api() -> Json:
    """The play routes as the root serves them, and the routes under /api/."""
    site = get_resolver().url_patterns
    included = [route for entry in site if isinstance(entry, URLResolver) for route in entry.url_patterns]
    root = {"base": all_bases()[""]}
    play = [route for route in included if isinstance(route, URLPattern) and route.default_args == root]
    records = [route for route in (*site, *included) if str(route.pattern).startswith("api/")]
    return SchemaGenerator(patterns=[*play, *records]).get_schema(public=True)


class OpenApiView(ProtocolView):
    @extend_schema(exclude=True)
    async def get(self, request: Request, base: Base) -> Response:
        document = await asyncio.to_thread(_whole_api)
        if base.any_desk:
            return Response(document)
        paths = {name: item for name, item in document["paths"].items() if not name.startswith("/api/")}
        return Response(document | {"paths": paths, "servers": [{"url": request.path.rpartition("/")[0]}]})
