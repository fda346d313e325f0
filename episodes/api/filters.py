from datetime import datetime, timezone
from typing import Any

from django.db.models import QuerySet
from django_filters import rest_framework as filters

from deskbench.errors import InvalidRequest, quoted
from episodes.models import Episode
from episodes.selectors import REVEALED

_PAGING = ("cursor", "page_size")


class MomentFilter(filters.IsoDateTimeFilter):
    def filter(self, queryset: QuerySet[Any], moment: datetime | None) -> QuerySet[Any]:
        """In UTC, since Postgres knows fewer offsets than Python."""
        try:
            return super().filter(queryset, moment and moment.astimezone(timezone.utc))
        except OverflowError:
            raise InvalidRequest("A time must fall within the years 1 to 9999 in UTC.") from None


class EpisodeFilter(filters.FilterSet):
    task = filters.CharFilter("task_id", help_text="The same as `task_id`.")
    task_version = filters.NumberFilter("task_version", min_value=0, max_value=2**31 - 1, decimal_places=0)
    kind = filters.CharFilter(method="of_kind", help_text="Matches only episodes whose persona may be shown.")
    score_min = filters.NumberFilter("score", "gte")
    score_max = filters.NumberFilter("score", "lte")
    created_after = MomentFilter("created_at", "gte")
    created_before = MomentFilter("created_at", "lt")
    date = filters.DateFilter("created_at", "date", help_text="Begun on this day, in UTC.")
    run = filters.UUIDFilter("group")
    submission = filters.UUIDFilter("group")

    class Meta:
        model = Episode
        fields = ["environment", "task_id", "status", "purpose", "outcome"]

    def of_kind(self, episodes: QuerySet[Episode], name: str, kind: str) -> QuerySet[Episode]:
        return episodes.filter(REVEALED, persona__kind=kind)

    def filter_queryset(self, queryset: QuerySet[Any]) -> QuerySet[Any]:
        # A misspelt filter would otherwise return everything, and look right.
        for name in self.data:
            if name not in self.filters and name not in _PAGING:
                raise InvalidRequest(f"Unknown filter {quoted(name)}. Valid: {', '.join(self.filters)}.", name[:60])
        return super().filter_queryset(queryset)
