from typing import Any

from django.db.models import QuerySet
from django_filters import rest_framework as filters
from drf_spectacular.utils import extend_schema
from rest_framework.decorators import action
from rest_framework.permissions import BasePermission
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import BaseSerializer
from rest_framework.viewsets import ReadOnlyModelViewSet

from episodes.api.pagination import NewestFirst
from episodes.permissions import staff_may
from episodes.protocol.openapi import request_example
from evaluations.api.serializers import AttemptSerializer, NewRunSerializer, RunDetailSerializer, RunSerializer
from evaluations.creation import create_run
from evaluations.models import Run
from evaluations.selectors import INTERRUPTED, with_counts, with_status
from evaluations.services import cancel_run, resume_on_workers, start_run
from evaluations.spec import RunSpec


class _StaffWithPermission(BasePermission):
    def has_permission(self, request: Request, view: Any) -> bool:
        verb = {"create": "add", "cancel": "change", "resume": "change"}.get(view.action, "view")
        self.message = f"This needs a staff account with the permission evaluations.{verb}_run."
        return staff_may(request.user, verb, Run)


class _ByDate(NewestFirst):
    ordering = "-created_at"


class _InOrderOfPlay(NewestFirst):
    ordering = "id"


_FILTERS = ["agent", "status", "suite"]


class _RunFilter(filters.FilterSet):
    status = filters.ChoiceFilter(
        choices=[*Run.Status.choices, (INTERRUPTED, "Interrupted")],
        method=lambda runs, _, status: with_status(runs, status),
    )

    class Meta:
        model = Run
        fields = _FILTERS


class RunViewSet(ReadOnlyModelViewSet[Run]):
    """For staff. The workers play a run, on the endpoint that their own settings name."""

    permission_classes = [_StaffWithPermission]
    pagination_class = _ByDate
    filterset_class = _RunFilter
    filterset_fields = _FILTERS  # The released name.
    queryset = Run.objects.none()

    def get_queryset(self) -> QuerySet[Run]:
        return with_counts(Run.objects.all())

    def get_serializer_class(self) -> type[BaseSerializer[Any]]:
        return RunSerializer if self.action == "list" else RunDetailSerializer

    @extend_schema(
        request=NewRunSerializer,
        responses={201: RunDetailSerializer},
        examples=request_example({"agent": "oracle", "tasks": ["walk_in"], "cases": 5}),
    )
    def create(self, request: Request) -> Response:
        asked = NewRunSerializer(data=request.data)
        asked.is_valid(raise_exception=True)
        run = create_run(RunSpec(**asked.validated_data), request.user.pk)
        start_run(run)
        return self._show(run, 201)

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def cancel(self, request: Request, pk: str) -> Response:
        """Stops the run, and keeps what it has played. A run that is over stays as it is."""
        run = self.get_object()
        cancel_run(run)
        return self._show(run)

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def resume(self, request: Request, pk: str) -> Response:
        """Goes on with a run that is over or interrupted, and tries its unscored attempts again."""
        run = self.get_object()
        resume_on_workers(run)
        return self._show(run)

    @extend_schema(responses=AttemptSerializer(many=True), filters=False)
    @action(detail=True, pagination_class=_InOrderOfPlay)
    def attempts(self, request: Request, pk: str) -> Response:
        """Each attempt's score, with the id of its episode."""
        attempts: Any = self.get_object().attempts.all()
        page: Any = self.paginate_queryset(attempts)
        return self.get_paginated_response(AttemptSerializer(page, many=True).data)

    def filter_queryset(self, queryset: QuerySet[Run]) -> QuerySet[Run]:  # type: ignore[override]
        return super().filter_queryset(queryset) if self.action == "list" else queryset

    def _show(self, run: Run, status: int = 200) -> Response:
        return Response(RunDetailSerializer(self.get_queryset().get(id=run.id)).data, status)
