"""How many calls a worker may start now, given the endpoint's rate limit."""

import math

_LONGEST_PAUSE_SECONDS = 60.0


class Pace:
    """A 429 pauses every new call, after which they resume a few at a time.

    Otherwise a backlog would spend each grade's tries on an endpoint that is known to be refusing.
    """

    def __init__(self) -> None:
        self._resume_at = -math.inf
        self._burst = math.inf

    def room(self, free: int, now: float) -> int:
        return 0 if now < self._resume_at else int(min(free, self._burst))

    def refused(self, seconds: float, now: float) -> None:
        self._resume_at = max(self._resume_at, now + min(seconds, _LONGEST_PAUSE_SECONDS))
        self._burst = 1.0

    def answered(self) -> None:
        self._burst += 0.1
