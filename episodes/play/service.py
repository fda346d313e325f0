"""The play service. A reply from it means that the step is on disk.

Every method is a coroutine that any event loop may run; sync code calls one through `async_to_sync`.
"""

import asyncio
import time
from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from typing import Any
from uuid import UUID

from django.conf import settings

from deskbench.desk import Desk, Json
from deskbench.episode_state import describe_episode
from deskbench.errors import DeskbenchError, Overloaded, Unavailable
from deskbench.options import Base, ResetOptions
from episodes.grades import judge_mode
from episodes.play.allowance import AllowanceSpent, return_episodes, take_episodes
from episodes.play.calls import Call, Caller, StepCall
from episodes.play.judge_wait import apply_judgements
from episodes.play.planning import CallPlanner
from episodes.play.plans import CaseSource, EpisodeSetup, PlaceInGroup, Plan, plan_opening
from episodes.play.stored import StoredEpisode
from episodes.play.writer import Writer, too_many_writes

_TURN_SECONDS = 0.004
"""How long a batch may keep the event loop before other clients get their turn."""


class PlayService:
    def __init__(self) -> None:
        self._writer = Writer()
        self._planner = CallPlanner()

    async def reset(self, caller: Caller, base: Base, options: ResetOptions, as_latest: bool = False) -> Json:
        """With `as_latest`, this becomes the episode that the caller's steps go to when they carry no id."""
        plan = await self._planner.reset(caller, base, options, caller.origin if as_latest else "")
        if not isinstance(plan, Plan):
            return plan
        if not await take_episodes(caller, 1):
            raise AllowanceSpent
        try:
            return await self._open(plan)
        except Overloaded:
            await return_episodes(caller, 1)
            raise

    async def step(self, caller: Caller, call: StepCall) -> Json:
        # Each loss means that the episode moved on or closed, so this ends.
        while isinstance(plan := await self._planner.step(caller, call), Plan):
            if self._planner.settle(plan, await self._writer.commit([plan.write])):
                if plan.awaits_judge:
                    await apply_judgements([plan.reply])
                return plan.reply
            call = call._replace(episode_id=plan.in_play.setup.id)
        return plan

    async def batch(self, caller: Caller, base: Base, calls: Sequence[Call | DeskbenchError]) -> list[Json]:
        """The calls share one commit, unless several are steps of one episode: those are played in order."""
        return await Batch(self._planner, self._writer, caller, partial(self.step, caller)).play(base, calls)

    async def state(self, caller: Caller, episode_id: str | None) -> Json:
        found = await self.load(caller, episode_id)
        setup, episode = found.in_play.setup, found.episode
        return describe_episode(
            setup.desk.describe_state(found.in_play.state, episode.revealed),
            id=setup.id,
            label=setup.label,
            task_id=setup.task_id,
            step_count=found.in_play.step_count,
            status=episode.status,
            score=episode.score,
        )

    async def load(self, caller: Caller, episode_id: str | None) -> StoredEpisode:
        """The episode as stored, with its steps and every observation so far. A reserved episode is opened."""
        return await self._planner.load(caller, episode_id)

    async def begin_attempt(
        self, episode_id: UUID, desk: Desk[Any], source: CaseSource, place: PlaceInGroup, judge: str
    ) -> Json:
        """For workers: an evaluation's episode under an id chosen beforehand.

        Nothing is read back. If the episode was under way after all, it is left as it is, and step 1 meets a conflict.
        """
        task = desk.tasks[source.case.task_id]
        setup = EpisodeSetup(str(episode_id), desk, task.id, judge_mode(judge, task.judged), None, "evaluation")
        return await self._open(plan_opening(setup, source, place=place))

    async def _open(self, plan: Plan) -> Json:
        await self._writer.commit([plan.write])
        self._planner.remember(plan.in_play)
        return plan.reply


class Batch:
    """A batch of calls. Its plans share one commit, which comes early only when a call depends on one of them."""

    _planning: dict["Batch", int] = {}
    """The size of each batch that is taking turns. Their plans fill memory before they reach the writer's queue."""

    def __init__(
        self, planner: CallPlanner, writer: Writer, caller: Caller, step_alone: Callable[[StepCall], Awaitable[Json]]
    ) -> None:
        self._planner, self._writer, self._caller, self._step_alone = planner, writer, caller, step_alone
        self._results: list[Json] = []
        self._uncommitted: dict[str, tuple[int, Call, Plan]] = {}
        self._for_judge: dict[int, Json] = {}
        self._outage: DeskbenchError | None = None

    async def play(self, base: Base, calls: Sequence[Call | DeskbenchError]) -> list[Json]:
        self._results = [{}] * len(calls)
        if self._planning and sum(self._planning.copy().values()) + len(calls) > settings.DESKBENCH_MAX_QUEUED_WRITES:
            self._outage = too_many_writes()
        self._planning[self] = len(calls)
        try:
            await self._plan_all(base, calls)
        finally:
            del self._planning[self]
        await self._commit_planned()
        await self._await_judge()
        return self._results

    async def _plan_all(self, base: Base, calls: Sequence[Call | DeskbenchError]) -> None:
        turn_ends = time.monotonic() + _TURN_SECONDS
        for place, call in enumerate(calls):
            if time.monotonic() > turn_ends:
                await asyncio.sleep(0)
                turn_ends = time.monotonic() + _TURN_SECONDS
            if isinstance(call, DeskbenchError):
                self._fail(place, call)
            elif self._outage:  # Each further call would wait out its own timeout.
                self._fail(place, self._outage)
            else:
                try:
                    await self._plan(place, base, call)
                except DeskbenchError as error:
                    self._fail(place, error)

    async def _plan(self, place: int, base: Base, call: Call) -> None:
        if isinstance(call, StepCall):
            if call.episode_id is None or call.episode_id in self._uncommitted:
                await self._commit_planned()
            plan = await self._planner.step(self._caller, call)
            if isinstance(plan, Plan) and plan.in_play.setup.id in self._uncommitted:  # The same id, spelt another way.
                await self._commit_planned()
                plan = await self._planner.step(self._caller, call)
        else:
            plan = await self._planner.reset(self._caller, base, call)
        if isinstance(plan, Plan):
            self._uncommitted[plan.in_play.setup.id] = place, call, plan
        else:
            self._results[place] = plan

    async def _commit_planned(self) -> None:
        planned, self._uncommitted = list(self._uncommitted.values()), {}
        resets = [place for place, call, _ in planned if not isinstance(call, StepCall)]
        granted = 0
        try:
            granted = await take_episodes(self._caller, len(resets))
            if refused := set(resets[granted:]):
                planned = [each for each in planned if each[0] not in refused]
                for place in refused:
                    self._fail(place, AllowanceSpent())
            if not planned:
                return
            lost = await self._writer.commit([plan.write for _, _, plan in planned])
        except DeskbenchError as error:
            if isinstance(error, Overloaded):
                await return_episodes(self._caller, granted)
            for place, _, _ in planned:
                self._fail(place, error)
            return
        for place, call, plan in planned:
            if self._planner.settle(plan, lost):
                self._results[place] = plan.reply
                if plan.awaits_judge:
                    self._for_judge[place] = plan.reply
            elif isinstance(call, StepCall):
                try:
                    self._results[place] = await self._step_alone(call)
                except DeskbenchError as error:
                    self._fail(place, error)

    async def _await_judge(self) -> None:
        try:
            if self._for_judge:
                await apply_judgements(list(self._for_judge.values()))
        except DeskbenchError as error:
            for place in self._for_judge:
                self._fail(place, error)

    def _fail(self, place: int, error: DeskbenchError) -> None:
        self._results[place] = {"error": error.as_json()}
        if isinstance(error, Unavailable):
            self._outage = error


play = PlayService()
