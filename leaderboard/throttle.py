"""Limits on signing in and signing up, shared by every process."""

import ipaddress
import unicodedata
from collections.abc import Callable
from datetime import timedelta
from functools import wraps
from math import ceil
from typing import Any, NamedTuple

from django.db import transaction
from django.db.models import F
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.utils.crypto import salted_hmac

from leaderboard.models import Allowance

View = Callable[..., Any]
_QUARTER_HOUR = timedelta(minutes=15)


class Limit(NamedTuple):
    who: str
    tries: int
    period: timedelta

    @property
    def key(self) -> str:
        # Keyed, because people type their password into the name's field.
        return salted_hmac("leaderboard.throttle", self.who, algorithm="sha256").hexdigest()


def limit_sign_in(view: View) -> View:
    """Counts failures. One address cannot lock an account: it runs out long before the account does."""

    def limits(request: HttpRequest) -> list[Limit]:
        name = unicodedata.normalize("NFKC", request.POST.get("username", "").strip()[:200]).casefold()
        return [
            Limit(f"address {_address(request)}", 50, _QUARTER_HOUR),
            Limit(f"both {_address(request)} {name}", 10, _QUARTER_HOUR),
            Limit(f"name {name}", 100, _QUARTER_HOUR),
        ]

    return _limited(view, limits, refund_success=True)


def limit_password_change(view: View) -> View:
    return _limited(
        view, lambda request: [Limit(f"password {request.user.pk}", 10, _QUARTER_HOUR)], refund_success=True
    )


def limit_sign_up(view: View) -> View:
    return _limited(view, lambda request: [Limit(f"sign-up {_address(request)}", 20, timedelta(hours=1))])


def _limited(view: View, limits_for: Callable[[HttpRequest], list[Limit]], refund_success: bool = False) -> View:
    @wraps(view)
    def limited(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        # Django's form views treat PUT as POST.
        if request.method not in ("POST", "PUT"):
            return view(request, *args, **kwargs)
        limits = limits_for(request)
        # Taken before the password is checked, so that guesses sent together cannot all get in under the limit.
        if seconds := _take(limits):
            response = render(request, "leaderboard/too_many.html", {"minutes": ceil(seconds / 60)}, status=429)
            response["Retry-After"] = str(seconds)
            return response
        response = view(request, *args, **kwargs)
        if refund_success and response.status_code == 302:
            for limit in limits:
                Allowance.objects.filter(key=limit.key, used__gt=0).update(used=F("used") - 1)
        return response

    return limited


@transaction.atomic
def _take(limits: list[Limit]) -> int:
    """One try from each limit; or from none, and then the seconds to wait."""
    now = timezone.now()
    for limit in limits:
        fresh = {"used": 0, "resets_at": now + limit.period}
        allowance, _ = Allowance.objects.select_for_update().get_or_create(key=limit.key, defaults=fresh)
        if allowance.resets_at <= now:
            allowance = Allowance(key=limit.key, **fresh)
        if allowance.used >= limit.tries:
            transaction.set_rollback(True)
            return ceil((allowance.resets_at - now).total_seconds())
        allowance.used += 1
        allowance.save()
    return 0


def _address(request: HttpRequest) -> str:
    """An IPv6 subscriber has a whole /64 to choose from."""
    address = request.META.get("REMOTE_ADDR", "")
    try:
        parsed = ipaddress.IPv6Address(address)
    except ValueError:
        return address
    return str(parsed.ipv4_mapped or int(parsed) >> 64)


def forget_old_tries() -> None:
    Allowance.objects.filter(resets_at__lt=timezone.now()).delete()
