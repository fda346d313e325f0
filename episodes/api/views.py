from typing import Any

from django.db.models import QuerySet
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import BaseSerializer
from rest_framework.viewsets import ReadOnlyModelViewSet, ViewSet

from deskbench.errors import NotFound, quoted
from deskbench.registry import all_desks
from episodes import selectors
from episodes.api.filters import EpisodeFilter
from episodes.api.serializers import EpisodeSerializer, EpisodeSummarySerializer
from episodes.models import Episode
from episodes.protocol.descriptions import describe_desk
from episodes.snapshot import snapshot


class EpisodeViewSet(ReadOnlyModelViewSet[Episode]):
    """Staff see every episode; others see their own and the published ones."""

    permission_classes = [AllowAny]
    filterset_class = EpisodeFilter
    queryset = Episode.objects.none()

    def get_queryset(self) -> QuerySet[Episode]:
        if self.action == "list":
            return selectors.listed_episodes(self.request.user)
        return selectors.with_transcripts(selectors.readable_episodes(self.request.user))

    def get_object(self) -> Episode:
        with snapshot():
            return super().get_object()

    def get_serializer_class(self) -> type[BaseSerializer[Any]]:
        return EpisodeSummarySerializer if self.action == "list" else EpisodeSerializer


class EnvironmentViewSet(ViewSet):
    """The installed desks, with their tasks and built-in agents."""

    permission_classes = [AllowAny]
    lookup_field = "name"
    lookup_value_regex = "[^/]+"

    @extend_schema(operation_id="environments_list", responses=OpenApiTypes.OBJECT)
    def list(self, request: Request) -> Response:
        return Response({"next": None, "previous": None, "results": [describe_desk(desk) for desk in all_desks()]})

    @extend_schema(responses=OpenApiTypes.OBJECT)
    def retrieve(self, request: Request, name: str) -> Response:
        for desk in all_desks():
            if desk.name == name:
                return Response(describe_desk(desk))
        raise NotFound(f"Unknown desk {quoted(name)}.")
