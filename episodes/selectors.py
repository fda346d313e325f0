"""Finding episodes, and who may read which."""

from collections.abc import Iterable
from uuid import UUID

from django.conf import settings
from django.contrib.auth.models import AnonymousUser, User
from django.db.models import OuterRef, Prefetch, Q, QuerySet, Subquery

from deskbench.errors import InvalidRequest, NotFound, quoted
from deskbench.registry import every_version, find_task, split_version
from episodes.ids import parse_id
from episodes.models import Episode, Grade
from episodes.permissions import staff_may

REVEALED = Q(published=True) | (
    ~Q(purpose=Episode.Purpose.RANKED) & Q(status__in=[Episode.Status.FINISHED, Episode.Status.ABANDONED])
)
"""`Episode.revealed`, as a filter."""


def _own_or_published(user: User | AnonymousUser) -> Q:
    if user.is_anonymous:
        return Q(published=True)
    # A reserved case is read by playing it.
    return Q(published=True) | (Q(owner_id=user.pk) & ~Q(status=Episode.Status.RESERVED))


def listed_episodes(user: User | AnonymousUser) -> QuerySet[Episode]:
    return (
        Episode.objects.all() if staff_may(user, "view", Episode) else Episode.objects.filter(_own_or_published(user))
    )


def readable_episodes(user: User | AnonymousUser) -> QuerySet[Episode]:
    """Those listed, and the keyless practice episodes, which anyone who knows the id may read."""
    if staff_may(user, "view", Episode) or settings.DESKBENCH_ACCESS != "open":
        return listed_episodes(user)
    return Episode.objects.filter(_own_or_published(user) | Q(owner=None, purpose=Episode.Purpose.PRACTICE))


def with_transcripts(episodes: QuerySet[Episode]) -> QuerySet[Episode]:
    grades = Prefetch("grades", Grade.objects.defer("prompt", "raw_answer"))
    return episodes.select_related("persona").prefetch_related("steps", grades)


def group_named(text: str) -> UUID:
    """The id of the run or submission whose id is, or starts with, `text`."""
    digits = text.strip().replace("-", "")
    low, high = parse_id(digits.ljust(32, "0")), parse_id(digits.ljust(32, "f"))
    groups = Episode.objects.filter(group__range=(low, high)).values_list("group", flat=True).distinct()
    found = list(groups[:2]) if digits and low and high else []
    if len(found) > 1:
        raise InvalidRequest(f"Several runs or submissions start with {quoted(text)}. Give more of the id.")
    if not found or found[0] is None:
        raise NotFound(f"No episode belongs to a run or submission {quoted(text)}.")
    return found[0]


def judged(episodes: QuerySet[Episode]) -> QuerySet[Episode]:
    """Those whose version of their task has questions for the judge."""
    versions = [Q(task_id=task.id, task_version=task.version) for _, task in every_version() if task.judged]
    return episodes.filter(Q(*versions, _connector=Q.OR))


def latest_judge_status() -> Subquery:
    """For a query on episodes."""
    grades = Grade.objects.filter(episode=OuterRef("pk"), source=Grade.Source.JUDGE)
    return Subquery(grades.order_by("-id").values("status")[:1])


def of_tasks(episodes: QuerySet[Episode], names: Iterable[str]) -> QuerySet[Episode]:
    """`live_call` is every version of that task, and `live_call@1` is one. A stored task need not be installed."""
    wanted = Q()
    for name in names:
        task_id, version = split_version(name)
        task = Q(task_id=task_id) if version is None else Q(task_id=task_id, task_version=version)
        if not Episode.objects.filter(task).exists():
            find_task(name)  # Its refusal lists the tasks or the versions.
        wanted |= task
    return episodes.filter(wanted)
