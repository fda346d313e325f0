"""The daily allowance of an account that signed up on the site. It applies only where play needs a key."""

from contextlib import suppress
from datetime import datetime, time, timedelta
from math import ceil

from django.conf import settings
from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import F
from django.utils import timezone

from deskbench.desk import Json
from deskbench.errors import DeskbenchError, Overloaded, Unavailable
from episodes.models import PlayAllowance
from episodes.play.calls import Caller
from episodes.play.database import query


class AllowanceSpent(Overloaded):
    code = DeskbenchError.code  # A socket stays open, for the episodes already begun.

    def __init__(self) -> None:
        now = timezone.now()
        tomorrow = datetime.combine(now.date() + timedelta(days=1), time(), now.tzinfo)
        self.retry_after = ceil((tomorrow - now).total_seconds())
        super().__init__(
            f"An account may begin {settings.DESKBENCH_DAILY_EPISODES:,} practice episodes a day on this site. The "
            "count starts again at 00:00 UTC. To play more, play in process or run `deskbench serve` yourself."
        )

    def as_json(self) -> Json:
        return super().as_json() | {"retry_after": self.retry_after}


async def take_episodes(caller: Caller, wanted: int) -> int:
    """How many of `wanted` new episodes the caller may begin. They count from now on."""
    return await query(_take, caller, wanted) if wanted and _may_be_limited(caller) else wanted


async def return_episodes(caller: Caller, count: int) -> None:
    """For those that were taken and then certainly not stored."""
    if count and _may_be_limited(caller):
        theirs = PlayAllowance.objects.filter(pk=caller.user_id, used__gte=count)
        with suppress(Unavailable):
            await query(lambda: theirs.update(used=F("used") - count))


def _may_be_limited(caller: Caller) -> bool:
    return (
        not (caller.is_unlimited or caller.is_staff or caller.user_id is None) and settings.DESKBENCH_ACCESS == "keys"
    )


@transaction.atomic
def _take(caller: Caller, wanted: int) -> int:
    allowance = PlayAllowance.objects.select_for_update().filter(pk=caller.user_id).first()
    if allowance is None:
        return wanted
    left = _left_today(allowance)
    if granted := min(wanted, left):
        allowance.day, allowance.used = timezone.now().date(), settings.DESKBENCH_DAILY_EPISODES - left + granted
        allowance.save()
    return granted


def episodes_left(user: User) -> int | None:
    """Today. None for an account that has no limit."""
    allowance = (
        PlayAllowance.objects.filter(owner=user).first() if _may_be_limited(Caller(user.pk, user.is_staff)) else None
    )
    return None if allowance is None else _left_today(allowance)


def _left_today(allowance: PlayAllowance) -> int:
    used = allowance.used if allowance.day == timezone.now().date() else 0
    return max(settings.DESKBENCH_DAILY_EPISODES - used, 0)
