"""Pairing the best and the worst play of each case, in constant memory."""

from collections.abc import Iterator
from itertools import groupby
from tempfile import TemporaryFile
from uuid import UUID

from django.db.models import QuerySet, TextField
from django.db.models.functions import MD5

from episodes.export import PAGE, first_page
from episodes.models import Episode

_ID_BYTES = 16


def each_pair(episodes: QuerySet[Episode], floor: float = 0, ceiling: float = 1) -> Iterator[tuple[Episode, Episode]]:
    """Where their scores differ, the best scores `floor` or more, and the worst `ceiling` or less.

    The ids wait in a file, so that the query that sorts them does not stay open behind a slow reader.
    """
    with TemporaryFile() as waiting:
        waiting.writelines(best.bytes + worst.bytes for best, worst in _best_and_worst(episodes, floor, ceiling))
        waiting.seek(0)
        while packed := waiting.read(PAGE * _ID_BYTES):  # A page is even, so it splits no pair.
            ids = [UUID(bytes=packed[start : start + _ID_BYTES]) for start in range(0, len(packed), _ID_BYTES)]
            found = {episode.id: episode for episode in first_page(Episode.objects.filter(id__in=ids))}
            for best, worst in zip(ids[::2], ids[1::2], strict=True):
                if best in found and worst in found:  # Either may have been pruned since.
                    yield found[best], found[worst]


def _best_and_worst(episodes: QuerySet[Episode], floor: float, ceiling: float) -> Iterator[tuple[UUID, UUID]]:
    # By its facts, because one seed gives another case at each level, and an imported case has no seed.
    case = ("environment", "task_id", "task_version", "facts")
    finished = episodes.filter(status=Episode.Status.FINISHED)
    plays = finished.annotate(facts=MD5("persona__facts", output_field=TextField()))
    rows = plays.order_by(*case, "-score", "step_count", "id").values_list(*case, "score", "id", named=True)
    for _, of_one_case in groupby(rows.iterator(), key=lambda row: row[: len(case)]):
        best = next(of_one_case)
        worst = min(of_one_case, key=lambda row: row.score, default=best)  # noqa: B031 (the rest of them)
        if best.score > worst.score and best.score >= floor and worst.score <= ceiling:
            yield best.id, worst.id
