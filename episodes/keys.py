"""API keys. Only a hash is stored; a key is random enough that a fast one will do."""

import base64
import hashlib
import secrets
import time

from django.conf import settings
from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.utils import timezone

from deskbench.errors import Unauthorized
from episodes.models import ApiKey, PlayAllowance
from episodes.play.calls import Caller
from episodes.play.database import query

# Play checks a key on every call. Another process therefore notices a revocation after at most this long.
_TRUSTED_SECONDS = 1.0
_MOST_TRUSTED = 10_000
_trusted: dict[str, tuple[float, Caller]] = {}


def _digest(key: str) -> str:
    return hashlib.sha256(key.encode(errors="replace")).hexdigest()


def create_key(owner: User, name: str = "") -> str:
    """The key itself, which cannot be read back later."""
    key = f"dsk_{secrets.token_hex(24)}"
    ApiKey.objects.create(owner=owner, name=name, hint=key[-4:], digest=_digest(key))
    return key


def revoke_keys(keys: QuerySet[ApiKey]) -> int:
    revoked = keys.filter(revoked_at=None).update(revoked_at=timezone.now())
    _trusted.clear()
    return revoked


def find_key(authorization: str) -> ApiKey:
    """The key in an Authorization header: a bearer token, or the password of Basic auth."""
    scheme, _, secret = authorization.strip().partition(" ")
    if scheme.lower() == "basic":
        try:
            secret = base64.b64decode(secret).decode().partition(":")[2]
        except ValueError:
            raise Unauthorized("The Basic credentials are not valid Base64.") from None
    elif scheme.lower() != "bearer":
        raise Unauthorized("Send the API key as `Authorization: Bearer KEY`, or as the password of Basic auth.")
    usable = ApiKey.objects.select_related("owner").filter(revoked_at=None, owner__is_active=True)
    key = usable.filter(digest=_digest(secret.strip())).first()
    if key is None:
        raise Unauthorized("This API key is unknown or revoked.")
    return key


def _holder(authorization: str) -> Caller:
    key = find_key(authorization)
    is_limited = PlayAllowance.objects.filter(pk=key.owner_id).exists()
    return Caller(key.owner_id, key.owner.is_staff, f"key {key.pk}", is_unlimited=not is_limited)


async def identify(authorization: str, address: str) -> Caller:
    if not authorization:
        if settings.DESKBENCH_ACCESS == "keys":
            raise Unauthorized("This server needs an API key: send `Authorization: Bearer KEY`.")
        return Caller(origin=address[:64] or "local")
    until, caller = _trusted.get(authorization, (0.0, None))
    if caller is None or until < time.monotonic():
        caller = await query(_holder, authorization)
        if len(_trusted) >= _MOST_TRUSTED:
            _trusted.clear()
        _trusted[authorization] = time.monotonic() + _TRUSTED_SECONDS, caller
    return caller
