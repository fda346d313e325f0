"""A worker's calls to the judge: many at once, within the endpoint's rate limit and the site's daily limit."""

import asyncio
import math
import threading
from concurrent.futures import Future

from django.conf import settings
from django.db.models import F
from django.utils import timezone

from deskbench.agents.endpoint import Endpoint, Failure
from deskbench.desk import Json
from deskbench.judge.call import JudgeAnswer, ask
from grading.models import DailyCalls

_LONGEST_PAUSE_SECONDS = 60.0


class BackgroundCalls:
    """Runs the calls on an event loop of its own, beside the thread that uses the database."""

    def __init__(self, endpoint: Endpoint, timeout: float) -> None:
        self._endpoint = endpoint
        self._timeout = timeout
        self._client = endpoint.async_client(timeout)
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, name="judge-calls", daemon=True)
        self._thread.start()

    def start(self, request: Json) -> "Future[JudgeAnswer | Failure]":
        return asyncio.run_coroutine_threadsafe(ask(self._endpoint, self._client, request, self._timeout), self._loop)

    def close(self) -> None:
        """Abandons the calls that are still open."""
        asyncio.run_coroutine_threadsafe(self._shut_down(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    async def _shut_down(self) -> None:
        while calls := asyncio.all_tasks() - {asyncio.current_task()}:
            for call in calls:
                call.cancel()
            await asyncio.wait(calls, timeout=0.1)
        await self._client.close()
        await self._loop.shutdown_asyncgens()


class RateLimitBackoff:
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


def take_call() -> bool:
    """Counts one call, unless JUDGE_DAILY_LIMIT is reached. The count is in the database, so workers share it."""
    day = timezone.now().date()
    DailyCalls.objects.get_or_create(day=day)
    return DailyCalls.objects.filter(day=day, calls__lt=settings.JUDGE_DAILY_LIMIT).update(calls=F("calls") + 1) == 1
