"""How long to wait before trying a call again."""

import math
import time
from collections.abc import Mapping
from contextlib import suppress
from random import Random

LONGEST_RETRY_AFTER = 120.0

_jitter = Random()  # Our own, so that a retry never disturbs a trainer's seeded `random`.


def read_retry_after(headers: Mapping[str, str]) -> float | None:
    """`Retry-After` in seconds, from a number or a date."""
    from email.utils import parsedate_to_datetime

    value, seconds = headers.get("retry-after", ""), math.nan
    try:
        seconds = float(value)
    except ValueError:
        with suppress(ValueError, OverflowError):
            seconds = parsedate_to_datetime(value).timestamp() - time.time()
    return None if math.isnan(seconds) else min(max(seconds, 0.0), LONGEST_RETRY_AFTER)


def pause_after(failures: int, first: float, longest: float, retry_after: float | None = None) -> float:
    """Doubles with each failure, and is never less than `retry_after`. Jitter keeps callers from returning together."""
    backoff = min(first * 2.0 ** min(failures - 1, 30), longest)
    return max(backoff * 0.75, retry_after or 0.0) + _jitter.uniform(0, backoff * 0.25)
