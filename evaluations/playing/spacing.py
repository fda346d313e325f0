"""Spreading calls to a model evenly in time. Runs are no faster for it and do not use it, but it is a released name."""

import asyncio
import math
import time

# Below 1, so that the spacing never holds the rate under what the concurrency allows.
_SHARE_OF_THE_EVEN_GAP = 0.8
# About what one call costs the loop. A wider gap would gain nothing.
_LONGEST_GAP = 0.003


class Spacing:
    """Calls that start together end together, and each then waits while the event loop handles all the others."""

    def __init__(self) -> None:
        self._fastest = math.inf
        self._next_at = 0.0

    def note(self, seconds: float) -> None:
        self._fastest = min(self._fastest, seconds)

    def delay(self, concurrency: int, now: float) -> float:
        """Takes the next turn, and says how far off it is."""
        gap = 0 if self._fastest == math.inf else _SHARE_OF_THE_EVEN_GAP * self._fastest / max(concurrency, 1)
        start = max(now, self._next_at)
        self._next_at = start + min(gap, _LONGEST_GAP)
        return start - now

    async def wait(self, concurrency: int) -> None:
        if delay := self.delay(concurrency, time.monotonic()):
            await asyncio.sleep(delay)
