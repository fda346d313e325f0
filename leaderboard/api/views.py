from typing import Any

from asgiref.sync import async_to_sync
from django.db.models import QuerySet
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.decorators import action
from rest_framework.permissions import AllowAny, IsAuthenticated, IsAuthenticatedOrReadOnly
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.viewsets import GenericViewSet

from deskbench.desk import Json
from deskbench.errors import NotFound
from deskbench.registry import DEFAULT_SUITE, SUITES
from episodes.api.pagination import NewestFirst
from episodes.models import Episode
from episodes.play.calls import Caller
from episodes.play.service import play
from episodes.protocol.openapi import request_example
from leaderboard import selectors, services
from leaderboard.api.filters import SubmissionFilter, refuse_unknown_filters
from leaderboard.api.serializers import (
    CaseSoFarSerializer,
    NewSubmissionSerializer,
    SubmissionChangeSerializer,
    SubmissionSerializer,
)
from leaderboard.board import Board
from leaderboard.models import Submission
from leaderboard.ranking import standings
from leaderboard.records import record, tags_and_figures


class _Submissions(GenericViewSet[Submission]):
    queryset = Submission.objects.none()
    serializer_class = SubmissionSerializer

    def page_of(self, submissions: QuerySet[Submission]) -> Response:
        page = self.paginate_queryset(submissions) or []
        return self.get_paginated_response([record(standing) for standing in standings(page)])


class SubmissionViewSet(_Submissions):
    """Anyone sees the published submissions, and an owner all their own."""

    permission_classes = [IsAuthenticatedOrReadOnly]
    filterset_class = SubmissionFilter

    def get_queryset(self) -> QuerySet[Submission]:
        readable = selectors.readable_submissions(self.request.user).defer("breakdown")
        return readable if self.action in ("list", "retrieve") else readable.filter(owner_id=self.request.user.pk)

    def list(self, request: Request) -> Response:
        return self.page_of(self.filter_queryset(self.get_queryset()))

    def retrieve(self, request: Request, pk: str) -> Response:
        return Response(_detail(self.get_object()))

    @extend_schema(
        request=NewSubmissionSerializer,
        responses={201: SubmissionSerializer},
        examples=request_example({"name": "My agent", "suite": DEFAULT_SUITE}),
    )
    def create(self, request: Any) -> Response:
        """Reserves fresh cases. Play case k with `POST /reset {"submission": id, "index": k}`."""
        details = NewSubmissionSerializer(data=request.data)
        details.is_valid(raise_exception=True)
        try:
            return Response(_detail(services.open_submission(request.user, **details.validated_data)), 201)
        except services.QuotaReached as error:
            return Response({"detail": str(error)}, error.status, headers={"Retry-After": str(error.retry_after)})

    @extend_schema(request=SubmissionChangeSerializer, examples=request_example({"organisation": "Acme"}))
    def partial_update(self, request: Request, pk: str) -> Response:
        """Changes the organisation or the link of your open submission, or reports its tokens."""
        submission = self.get_object()
        change = SubmissionChangeSerializer(submission, request.data, partial=True)
        change.is_valid(raise_exception=True)
        return Response(_detail(services.change_details(submission.id, **change.validated_data)))

    @extend_schema(request=None)
    @action(["POST"], detail=True)
    def finish(self, request: Request, pk: str) -> Response:
        """Publishes it with its score. An unplayed or unfinished case counts 0."""
        return Response(_detail(services.finish_submission(self.get_object().id)))

    @extend_schema(responses=CaseSoFarSerializer, parameters=[OpenApiParameter("index", int, "path")])
    @action(detail=True, url_path="cases/(?P<index>[0-9]{1,9})", permission_classes=[IsAuthenticated])
    def case(self, request: Request, pk: str, index: str) -> Response:
        """What your agent has seen and done in a case, so that it can take the case up again."""
        begun = Episode.objects.filter(group=self.get_object().id).exclude(status=Episode.Status.RESERVED)
        id = begun.filter(position=int(index)).values_list("id", flat=True).first()
        if id is None:
            raise NotFound("No case with that index has been begun.")
        rollout = async_to_sync(play.load)(Caller(request.user.pk), str(id)).rollout
        for observation in rollout.observations:
            observation["metadata"]["episode_id"] = str(id)
        return Response({"episode_id": id, "observations": rollout.observations, "actions": rollout.actions})


def _detail(submission: Submission) -> Json:
    listed = record(standings([submission])[0])
    return {**listed, **tags_and_figures(submission), "remaining": selectors.remaining_indexes(submission)}


class BestFirst(NewestFirst):
    ordering = ("-score", "id")
    # Entries with the same score are told apart by an offset, and very many may have 0 or 1.
    offset_cutoff = 1_000_000


_BOARD_FILTERS = [
    OpenApiParameter("suite", enum=SUITES, default=DEFAULT_SUITE),
    OpenApiParameter("table", enum=Submission.Table.values),
    OpenApiParameter("q", description="Part of a name, model, organisation or owner."),
    OpenApiParameter("versions", description="Earlier task versions, such as `walk_in@1,live_call@1`."),
]


class LeaderboardViewSet(_Submissions):
    """One suite's published entries, best first. Each `table` is ranked apart, and baselines have no rank."""

    permission_classes = [AllowAny]
    pagination_class = BestFirst

    @extend_schema(parameters=_BOARD_FILTERS)
    def list(self, request: Request) -> Response:
        refuse_unknown_filters(request.query_params, [parameter.name for parameter in _BOARD_FILTERS])
        return self.page_of(Board.from_query(request.query_params).entries())
