"""`/metrics`, for Prometheus."""

from collections.abc import Iterator
from hmac import compare_digest
from typing import Any

from django.conf import settings
from django.db.models import Count
from django.http import HttpResponse
from drf_spectacular.utils import extend_schema
from rest_framework.permissions import IsAdminUser
from rest_framework.request import Request
from rest_framework.views import APIView

from episodes.models import Grade
from episodes.play.meters import meters
from evaluations.models import Attempt, Run
from workers.heartbeats import live_heartbeats
from workers.outages import DATABASE_AWAY


class _DatabaseFigures:
    """The same on every server. While the database is away they are left out, and the other figures still come."""

    def collect(self) -> Iterator[Any]:
        from prometheus_client.core import GaugeMetricFamily as Gauge

        try:
            judged = Grade.objects.filter(source=Grade.Source.JUDGE, status__in=["pending", "failed"])
            grades = dict(judged.order_by().values_list("status").annotate(Count("id")))
            going = Run.objects.filter(status=Run.Status.RUNNING)
            attempts = Attempt.objects.filter(run__in=going, status=Attempt.Status.PENDING).count()
            workers = live_heartbeats().values("worker").distinct().count()
        except DATABASE_AWAY:
            yield Gauge("deskbench_database_up", "Whether the database answers.", 0)
            return
        yield Gauge("deskbench_database_up", "Whether the database answers.", 1)
        yield Gauge("deskbench_judge_queue_depth", "Grades waiting for the judge.", grades.get("pending", 0))
        yield Gauge("deskbench_judge_failures", "Stored judge grades that failed.", grades.get("failed", 0))
        yield Gauge("deskbench_attempt_queue_depth", "Attempts of running runs still to be played.", attempts)
        yield Gauge("deskbench_workers", "Workers with a recent heartbeat.", workers)


def _has_token(request: Request) -> bool:
    token, sent = settings.DESKBENCH_METRICS_TOKEN, request.META.get("HTTP_AUTHORIZATION", "")
    return bool(token) and compare_digest(sent.encode(), f"Bearer {token}".encode())


class MetricsView(APIView):
    permission_classes = [IsAdminUser]

    def perform_authentication(self, request: Request) -> None:
        """Left to `check_permissions`, since the token is no API key."""

    def check_permissions(self, request: Request) -> None:
        if not _has_token(request):
            super().check_permissions(request)

    @extend_schema(exclude=True)
    def get(self, request: Request) -> HttpResponse:
        from prometheus_client import generate_latest
        from prometheus_client.multiprocess import MultiProcessCollector

        counted: Any = meters().registry
        if meters().shared:
            counted = MultiProcessCollector(None)
        text = generate_latest(counted) + generate_latest(_DatabaseFigures())
        return HttpResponse(text, content_type="text/plain; version=0.0.4; charset=utf-8")
