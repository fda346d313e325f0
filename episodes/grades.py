"""Asking the judge for grades. The judge's worker is known here by its task's name alone."""

from itertools import islice

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet

from deskbench.errors import InvalidRequest
from episodes.models import Episode, Grade
from episodes.selectors import judged
from workers.wake import wake

JUDGE_TASK = "grading.judge"
_CHUNK = 500


def require_judge() -> None:
    if not settings.JUDGE_MODEL:
        raise InvalidRequest("No judge is configured: set JUDGE_MODEL on the server and its workers.", "judge")


def judge_mode(asked: str | None, judged: bool) -> str:
    """The reset option `judge` as it applies to an episode; `judged` says whether its task has a rubric."""
    if asked not in (None, "off"):
        require_judge()
    return (asked or "background") if judged and settings.JUDGE_MODEL else "off"


def wake_judge() -> None:
    wake(JUDGE_TASK)


def request_regrade(episodes: QuerySet[Episode]) -> int:
    """For staff: give each finished episode of a judged task a pending grade, and return how many have one."""
    require_judge()
    ids = list(judged(episodes).filter(status=Episode.Status.FINISHED).values_list("id", flat=True))
    orders = (Grade(episode_id=id, source=Grade.Source.JUDGE, status=Grade.Status.PENDING, by_staff=True) for id in ids)
    while chunk := list(islice(orders, _CHUNK)):
        Grade.objects.bulk_create(chunk, ignore_conflicts=True)
    transaction.on_commit(wake_judge)
    return len(ids)
