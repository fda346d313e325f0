from django.db.models import Q, QuerySet
from django.db.models.functions import Now

from episodes.models import Episode, Grade


def judge_grades() -> QuerySet[Grade]:
    return Grade.objects.filter(source=Grade.Source.JUDGE)


def pending_grades() -> QuerySet[Grade]:
    return judge_grades().filter(status=Grade.Status.PENDING)


def due_grades() -> QuerySet[Grade]:
    return pending_grades().filter(Q(not_before__isnull=True) | Q(not_before__lte=Now()))


def due_grades_by_urgency() -> list[QuerySet[Grade]]:
    """Those that a held reply waits for, and then all."""
    due = due_grades().select_related("episode__persona")
    return [due.filter(by_staff=False, episode__judge=Episode.Judge.WAIT), due]
