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
from episodes.models import Grade
from grading.call import Answer, judge_endpoint
from grading.caller import Caller
from grading.judgement import Failed, Judgement, Retry
from grading.limit import take_call
from grading.pace import Pace
from grading.selectors import due_grades, due_grades_by_urgency
from grading.services import store
from workers.leases import Leases, unleased
from workers.outages import DATABASE_AWAY, Outage

POLL_SECONDS = 0.05
OUTAGE_POLL_SECONDS = 1.0
LINGER_SECONDS = 5.0

logger = logging.getLogger(__name__)


class Drain:
    """Keeps, from one run to the next, what it has learnt about the endpoint."""

    def __init__(self) -> None:
        self._pace = Pace()
        self._refused: frozenset[str] = frozenset()

    def run(self, stop: threading.Event, linger: float = LINGER_SECONDS) -> None:
        """Returns once nothing was due for `linger` seconds, or at `stop`."""
        self._claimed: dict[int, Grade] = {}
        self._ready: dict[int, Judgement] = {}
        self._calls: dict[Future[Answer | Failure], Judgement] = {}
        self._caller: Caller | None = None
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
        if self._caller is not None:
            self._caller.close()

    def _claim(self) -> None:
        free = settings.JUDGE_CONCURRENCY - len(self._calls) - len(self._ready)
        room = self._pace.room(free, time.monotonic())
        if not unleased(due_grades()).exists():
            return
        for due in due_grades_by_urgency():
            self._claimed |= {grade.pk: grade for grade in self._leases.claim(due, room - len(self._claimed))}

    # Each item below leaves its collection only after its writes, so that a database outage loses none.

    def _start_calls(self) -> None:
        for key, grade in list(self._claimed.items()):
            with self._failing_alone(grade):
                self._ready[key] = Judgement(grade, self._refused)
            del self._claimed[key]
        for key, judgement in list(self._ready.items()):
            with self._failing_alone(judgement.grade):
                self._start(judgement)
            del self._ready[key]

    def _start(self, judgement: Judgement) -> None:
        self._caller = self._caller or Caller(judge_endpoint(), settings.JUDGE_TIMEOUT_SECONDS)
        if judgement.grade.by_staff or take_call():
            self._calls[self._caller.start(judgement.request())] = judgement
        else:
            error = f"The judge's daily limit is reached (JUDGE_DAILY_LIMIT is {settings.JUDGE_DAILY_LIMIT} calls)."
            store(self._leases, judgement.grade, Failed(f"{error} {judgement.grade.error}".strip()))

    def _settle_replies(self) -> None:
        for call in [call for call in self._calls if call.done()]:
            judgement = self._calls[call]
            with self._failing_alone(judgement.grade):
                self._settle(judgement, call.result())
            del self._calls[call]

    def _settle(self, judgement: Judgement, reply: Answer | Failure) -> None:
        if isinstance(reply, Failure) and judgement.fall_back(reply):
            self._ready[judgement.grade.pk] = judgement
            return
        result = judgement.result(reply)
        if isinstance(reply, Answer):
            self._refused = judgement.refused
            self._pace.answered()
        elif reply.status == 429 and isinstance(result, Retry):
            self._pace.refused(result.seconds, time.monotonic())
        store(self._leases, judgement.grade, result, **judgement.record(reply))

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
