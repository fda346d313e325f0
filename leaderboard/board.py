"""The board for one suite, sorted and filtered as a URL asks."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from django.db.models import Count, F, Q, QuerySet
from django.db.models.fields.json import KeyTransform

from deskbench.errors import InvalidRequest, quoted
from deskbench.registry import DEFAULT_SUITE, SUITES, suite_of_task
from deskbench.wire import clean_text
from leaderboard.models import Submission
from leaderboard.search import search_words
from leaderboard.selectors import public_submissions
from leaderboard.suites import current_versions, read_versions

MAX_SEARCH = 200
_SORTS = {"score": "score", "judge": "judge_score", "steps": "steps", "cost": "cost", "date": "finished_at"}
_SORTS |= {"perfect": "perfect", "tokens": "tokens_per_case"}


@dataclass(frozen=True)
class Board:
    suite: str
    versions: str
    table: str = ""
    search: str = ""
    sort: str = "-score"

    @classmethod
    def from_query(cls, query: Mapping[str, Any], default_suite: str = DEFAULT_SUITE) -> "Board":
        suite = _choice(query, "suite", SUITES) or _suite_implied(query) or default_suite
        current = current_versions(suite)
        versions = query.get("versions") or current
        # An open submission links to its board too, which may still be empty.
        if versions != current and not _has_submissions(suite, versions):
            valid = "; ".join([current, *earlier_versions(suite)])
            raise InvalidRequest(f"Unknown versions {quoted(versions)}. Valid: {valid}.", "versions")
        search = query.get("q", "").strip()
        if len(search) > MAX_SEARCH:
            raise InvalidRequest(f"A search is at most {MAX_SEARCH} characters.", "q")
        keys = [*_SORTS, "name", *read_versions(versions)]
        sort = query.get("sort") or "-score"
        if sort.removeprefix("-") not in keys:
            raise InvalidRequest(f"Unknown sort {quoted(sort)}. Valid: {', '.join(keys)}; `-` reverses.", "sort")
        return cls(suite, versions, _choice(query, "table", tuple(Submission.Table.values)), search, sort)

    @property
    def task_ids(self) -> list[str]:
        return list(read_versions(self.versions))

    @property
    def is_current(self) -> bool:
        return self.versions == current_versions(self.suite)

    def entries(self, table: str = "") -> QuerySet[Submission]:
        """Each word of a search must be in the entry. A search leaves the baselines in, since they are the scale."""
        entries = public_submissions().filter(suite=self.suite, versions=self.versions)
        if table := table or self.table:
            entries = entries.filter(table=table)
        if words := search_words(self.search):
            matches = Q(*(("search_text__contains", word) for word in words))
            entries = entries.filter(matches | Q(table=Submission.Table.BASELINE))
        return entries.select_related("owner").defer("breakdown").order_by(self._ordering(), "id")

    def _ordering(self) -> Any:
        key = self.sort.removeprefix("-")
        if key in _SORTS:
            value: Any = F(_SORTS[key])
        else:
            value = F("search_text") if key == "name" else KeyTransform("mean", KeyTransform(key, "tasks"))
        direction = value.desc if self.sort.startswith("-") else value.asc
        return direction() if key in ("score", "date") else direction(nulls_last=True)


def earlier_versions(suite: str) -> dict[str, int]:
    """Each other set of task versions that has entries, with their number. Baselines are not counted."""
    others = public_submissions().filter(suite=suite).exclude(versions=current_versions(suite))
    entries = Count("table", filter=~Q(table=Submission.Table.BASELINE))
    return dict(others.values_list("versions").annotate(entries=entries).order_by("-versions"))


def _suite_implied(query: Mapping[str, Any]) -> str | None:
    """That of the task which `versions` or `sort` names."""
    by_versions = suite_of_task(query.get("versions", "").partition("@")[0])
    return by_versions or suite_of_task(query.get("sort", "").removeprefix("-"))


def _has_submissions(suite: str, versions: str) -> bool:
    return Submission.objects.filter(suite=suite, versions=clean_text(versions)).exists()


def _choice(query: Mapping[str, Any], name: str, valid: tuple[str, ...]) -> str:
    value = query.get(name, "")
    if value and value not in valid:
        raise InvalidRequest(f"Unknown {name} {quoted(value)}. Valid: {', '.join(valid)}.", name)
    return value
