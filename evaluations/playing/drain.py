"""One task plays many attempts of a run at once, until none is left for it."""

import asyncio
import logging
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any, TypeVar

from django.conf import settings
from django.db import connections

from deskbench.agents import Agent, FatalAgentError, ModelAgent
from deskbench.errors import DeskbenchError, Unavailable
from episodes.grades import require_judge
from episodes.play.database import reconnecting
from evaluations.access import agent_for, may_play
from evaluations.models import Attempt, Run
from evaluations.playing.attempt import AttemptRunner, Result
from evaluations.playing.records import RunRecords
from evaluations.services import check_versions, stop_run
from workers.leases import Leases
from workers.outages import Outage

T = TypeVar("T")
logger = logging.getLogger(__name__)

_TICK_SECONDS = 0.5
_FEWEST_FAILURES_TO_STOP = 8


def drain_run(run_id: str, stop: threading.Event) -> None:
    run = Run.objects.filter(id=run_id, status=Run.Status.RUNNING).first()
    if run is None or not may_play(run):
        return
    try:
        check_versions(run)
        if run.judge:
            require_judge()
        agent = agent_for(run)
    except DeskbenchError as error:
        stop_run(run, str(error))
        return
    if isinstance(agent, ModelAgent) and run.kind == Run.Kind.MODEL and not _pin(run, agent.endpoint.public_url):
        return
    with Leases(Attempt) as leases, ThreadPoolExecutor(1, "records") as thread:
        records = RunRecords(run, leases)
        try:
            if fault := asyncio.run(_Drain(run, agent, records, thread).run(stop)):
                stop_run(run, fault)
        finally:
            thread.submit(connections.close_all)
            with Outage(logger, "Giving up a share").watching():
                records.give_up_share()


def _pin(run: Run, url: str) -> bool:
    """The first worker's endpoint becomes the run's, so that one figure never mixes two providers."""
    return bool(Run.objects.filter(id=run.id, endpoint__in=["", url]).update(endpoint=url))


class _Drain:
    """Holds twice as many attempts as it may play, so that the next is ready when one ends."""

    def __init__(self, run: Run, agent: Agent, records: RunRecords, thread: ThreadPoolExecutor) -> None:
        self._agent = agent
        self._records = records
        self._thread = thread
        self._runner = AttemptRunner(run, agent)
        self._gate = self._runner.moves
        self._held: set[asyncio.Task[None]] = set()
        self._results: list[tuple[Attempt, Result]] = []
        self._due = asyncio.Event()
        self._renew_at = 0.0
        self._fault = ""

    async def run(self, stop: threading.Event) -> str:
        """Returns the fault that must stop the whole run, if there was one."""
        try:
            while not (stop.is_set() or self._fault):
                self._due.clear()
                with suppress(Unavailable):
                    if not await self._turn():
                        break
                with suppress(asyncio.TimeoutError):
                    await asyncio.wait_for(self._due.wait(), _TICK_SECONDS)
        finally:
            for task in self._held:
                task.cancel()
            await asyncio.gather(*self._held, return_exceptions=True)
            with suppress(Unavailable):
                await self._record()
            await self._agent.aclose()
        return self._fault

    async def _turn(self) -> bool:
        if time.monotonic() >= self._renew_at:
            if time.monotonic() > self._renew_at + settings.DESKBENCH_LEASE_SECONDS / 2:
                # After a stall or an outage, other workers may soon have this one's share.
                self._runner.resize(0)
            # Until the answer comes, the gate may still fill to its present size.
            size = await self._query(self._records.renew_share, max(self._gate.inside, self._gate.size))
            if size is None:
                return False
            self._runner.resize(size)
            self._renew_at = time.monotonic() + _TICK_SECONDS
        claimed = await self._query(self._records.claim, 2 * self._gate.size - len(self._held))
        if not self._fault:
            self._held.update(asyncio.create_task(self._play(*claim)) for claim in claimed)
        await self._record()
        return bool(self._held or self._results) or await self._query(self._records.has_more)

    async def _record(self) -> None:
        if results := self._results[:]:
            await self._query(self._records.record, results)
            del self._results[: len(results)]

    async def _play(self, attempt: Attempt, begun: bool) -> None:
        try:
            result = await self._runner.play(attempt, begun)
            self._results.append((attempt, result))
            if result.cause and (fault := self._lasting_fault()):
                self._stop(f"{fault} {result.error}")
        except FatalAgentError as error:
            self._stop(str(error))
        self._held.discard(asyncio.current_task())
        if len(self._held) <= 1.5 * self._gate.size:
            self._due.set()

    def _lasting_fault(self) -> str:
        runner = self._runner
        # Such replies are paid for in full, and may come between good ones.
        if runner.unanswered >= max(_FEWEST_FAILURES_TO_STOP, self._gate.size, runner.finished + 1):
            return f"The run stopped after {runner.unanswered} attempts got a reply with no answer."
        if runner.failures_in_a_row >= max(_FEWEST_FAILURES_TO_STOP, 2 * self._gate.size):
            return f"The endpoint failed {runner.failures_in_a_row} attempts in a row."
        return ""

    def _stop(self, fault: str) -> None:
        self._fault = self._fault or fault
        for task in self._held - {asyncio.current_task()}:
            task.cancel()
        self._due.set()

    async def _query(self, function: Callable[..., T], *arguments: Any) -> T:
        return await asyncio.get_running_loop().run_in_executor(self._thread, reconnecting, function, *arguments)
