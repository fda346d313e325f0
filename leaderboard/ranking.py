"""Ranks, and what else an entry's row shows that depends on other entries."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from functools import reduce
from math import hypot
from operator import or_
from typing import NamedTuple

from django.db.models import Count, Q

from deskbench.statistics import Estimate
from leaderboard.models import Submission
from leaderboard.selectors import progress, public_submissions


class Standing(NamedTuple):
    submission: Submission
    rank: int | None
    """None for a baseline, and for an entry that is not on the board."""
    owner_submissions: int | None
    """All that its owner has opened, hidden and unfinished ones too."""
    played: int


def standings(submissions: Sequence[Submission]) -> list[Standing]:
    """In a fixed number of queries. A rank is one more than the number of rivals whose interval lies wholly above."""
    ranked = {s.id for s in submissions if s.finished and not s.hidden and s.table != Submission.Table.BASELINE}
    lows = _lower_bounds({_field(submission) for submission in submissions if submission.id in ranked})
    theirs = Submission.objects.filter(owner_id__in={s.owner_id for s in submissions if s.owner_id})
    made = dict(theirs.values_list("owner_id").annotate(Count("number")))
    played = progress(submissions)

    def rank(submission: Submission) -> int:
        rivals = lows[_field(submission)]
        return 1 + len(rivals) - bisect_right(rivals, submission.estimate.high)

    return [Standing(s, rank(s) if s.id in ranked else None, made.get(s.owner_id), played[s.id]) for s in submissions]


_Field = tuple[str, str, str]


def _field(submission: Submission) -> _Field:
    """The entries that are ranked together."""
    return submission.suite, submission.versions, submission.table


def _lower_bounds(fields: set[_Field]) -> dict[_Field, list[float]]:
    lows: dict[_Field, list[float]] = defaultdict(list)
    if fields:
        wanted = reduce(or_, (Q(suite=suite, versions=versions, table=table) for suite, versions, table in fields))
        rivals = public_submissions().filter(wanted).order_by("low")
        for suite, versions, table, low in rivals.values_list("suite", "versions", "table", "low"):
            lows[suite, versions, table].append(low or 0.0)
    return lows


def difference(first: Estimate, second: Estimate) -> Estimate:
    """First minus second, on independent cases: Newcombe's interval, which keeps the skew of the two."""
    gap = first.mean - second.mean
    below = hypot(first.mean - first.low, second.high - second.mean)
    above = hypot(first.high - first.mean, second.mean - second.low)
    return Estimate(gap, gap - below, gap + above)
