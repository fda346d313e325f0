"""Judging every grade that is due. This thread uses the database and never waits for any one call."""

import logging
import threading
import time
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import closing, contextmanager

from django.conf import settings

from deskbench.agents.endpoint import Failure
from deskbench.errors import DeskbenchError
from deskbench.judge.call import JudgeAnswer, judge_endpoint
from deskbench.judge.tries import Failed, Retry
from episodes.models import Grade
from grading.calls import BackgroundCalls, RateLimitBackoff, take_call
from grading.selectors import due_grades, due_grades_by_urgency
from grading.services import GradeTry, store
from workers.leases import Leases, unleased
from workers.outages import DATABASE_AWAY, Outage

POLL_SECONDS = 0.05
OUTAGE_POLL_SECONDS = 1.0
LINGER_SECONDS = 5.0

logger = logging.getLogger(__name__)


class Drain:
    """Keeps, from one run to the next, what it has learnt about the endpoint."""

    def __init__(self) -> None:
        self._backoff = RateLimitBackoff()
        self._refused: frozenset[str] = frozenset()

    def run(self, stop: threading.Event, linger: float = LINGER_SECONDS) -> None:
        """Returns once nothing was due for `linger` seconds, or at `stop`."""
        self._claimed: dict[int, Grade] = {}
        self._ready: dict[int, GradeTry] = {}
        self._calls: dict[Future[JudgeAnswer | Failure], GradeTry] = {}
        self._background: BackgroundCalls | None = None
        outage = Outage(logger, "Judging")
        busy_at = time.monotonic()
        with Leases(Grade) as self._leases, closing(self):
            while not stop.is_set():
                with outage.watching():
                    self._settle_replies()
                    self._claim()
                    if self._claimed or self._ready or self._calls:
                        busy_at = time.monotonic()
                    self._start_calls()
                if not (self._claimed or self._ready or self._calls) and time.monotonic() - busy_at > linger:
                    return
                stop.wait(OUTAGE_POLL_SECONDS if outage.failing else POLL_SECONDS)
            with outage.watching():
                self._settle_replies()

    def close(self) -> None:
        if self._background is not None:
            self._background.close()

    def _claim(self) -> None:
        free = settings.JUDGE_CONCURRENCY - len(self._calls) - len(self._ready)
        room = self._backoff.room(free, time.monotonic())
        if not unleased(due_grades()).exists():
            return
        for due in due_grades_by_urgency():
            self._claimed |= {grade.pk: grade for grade in self._leases.claim(due, room - len(self._claimed))}

    # Each item below leaves its collection only after its writes, so that a database outage loses none.

    def _start_calls(self) -> None:
        for key, grade in list(self._claimed.items()):
            with self._failing_alone(grade):
                self._ready[key] = GradeTry(grade, self._refused)
            del self._claimed[key]
        for key, attempt in list(self._ready.items()):
            with self._failing_alone(attempt.grade):
                self._start(attempt)
            del self._ready[key]

    def _start(self, attempt: GradeTry) -> None:
        self._background = self._background or BackgroundCalls(judge_endpoint(), settings.JUDGE_TIMEOUT_SECONDS)
        if attempt.grade.by_staff or take_call():
            self._calls[self._background.start(attempt.request())] = attempt
        else:
            error = f"The judge's daily limit is reached (JUDGE_DAILY_LIMIT is {settings.JUDGE_DAILY_LIMIT} calls)."
            store(self._leases, attempt.grade, Failed(f"{error} {attempt.grade.error}".strip()))

    def _settle_replies(self) -> None:
        for call in [call for call in self._calls if call.done()]:
            attempt = self._calls[call]
            with self._failing_alone(attempt.grade):
                self._settle(attempt, call.result())
            del self._calls[call]

    def _settle(self, attempt: GradeTry, reply: JudgeAnswer | Failure) -> None:
        if isinstance(reply, Failure) and attempt.fall_back(reply):
            self._ready[attempt.grade.pk] = attempt
            return
        result = attempt.result(reply)
        if isinstance(reply, JudgeAnswer):
            self._refused = attempt.refused
            self._backoff.answered()
        elif reply.status == 429 and isinstance(result, Retry):
            self._backoff.refused(result.seconds, time.monotonic())
        store(self._leases, attempt.grade, result, **attempt.record(reply))

    @contextmanager
    def _failing_alone(self, grade: Grade) -> Iterator[None]:
        """An episode that cannot be judged fails its own grade, and holds up no other."""
        try:
            yield
        except DATABASE_AWAY:
            raise
        except DeskbenchError as error:
            store(self._leases, grade, Failed(str(error)))
        except Exception as error:
            logger.exception("Judging raised an error", extra={"episode": grade.episode_id})
            store(self._leases, grade, Failed(f"Judging raised {type(error).__name__}; the worker's log has more."))
