from collections.abc import Collection, Iterable

from django.db.models import QuerySet
from django_filters import rest_framework as filters

from deskbench.errors import InvalidRequest, quoted
from deskbench.registry import SUITES
from leaderboard.models import Submission


def refuse_unknown_filters(given: Iterable[str], valid: Collection[str]) -> None:
    for name in given:
        if name not in valid and name not in ("cursor", "page_size"):
            raise InvalidRequest(f"Unknown filter {quoted(name)}. Valid: {', '.join(valid)}.", name[:60])


class SubmissionFilter(filters.FilterSet):
    suite = filters.ChoiceFilter(choices=[(suite, suite) for suite in SUITES])
    owner = filters.CharFilter("owner__username")
    mine = filters.BooleanFilter(method="of_caller")

    class Meta:
        model = Submission
        fields = ["status", "table", "name", "model"]

    def of_caller(self, submissions: QuerySet[Submission], name: str, mine: bool) -> QuerySet[Submission]:
        own = {"owner__isnull": False, "owner_id": self.request.user.pk}
        return submissions.filter(**own) if mine else submissions.exclude(**own)

    def filter_queryset(self, queryset: QuerySet[Submission]) -> QuerySet[Submission]:
        refuse_unknown_filters(self.data, self.filters)
        return super().filter_queryset(queryset)
