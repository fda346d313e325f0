"""The play service. A reply from it means that the step is on disk.

Every method is a coroutine that any event loop may run; sync code calls one through `async_to_sync`.
"""

from collections.abc import Sequence
from functools import partial
from typing import Any
from uuid import UUID

from deskbench.desk import Desk, Json
from deskbench.errors import DeskbenchError
from deskbench.options import Base, ResetOptions
from episodes.grades import judge_mode
from episodes.play.batch import Batch
from episodes.play.caller import Caller
from episodes.play.calls import Call, StepCall
from episodes.play.judgement import apply_judgements
from episodes.play.live import Head, Place, Plan, Source, plan_opening
from episodes.play.planning import Planner
from episodes.play.stored import Stored
from episodes.play.writer import Writer


class PlayService:
    def __init__(self) -> None:
        self._writer = Writer()
        self._planner = Planner()

    async def reset(self, caller: Caller, base: Base, options: ResetOptions, as_latest: bool = False) -> Json:
        """With `as_latest`, this becomes the episode that the caller's steps go to when they carry no id."""
        plan = await self._planner.reset(caller, base, options, caller.origin if as_latest else "")
        return await self._open(plan) if isinstance(plan, Plan) else plan

    async def step(self, caller: Caller, call: StepCall) -> Json:
        # Each loss means that the episode moved on or closed, so this ends.
        while isinstance(plan := await self._planner.step(caller, call), Plan):
            if self._planner.settle(plan, await self._writer.commit([plan.write])):
                if plan.awaits_judge:
                    await apply_judgements([plan.reply])
                return plan.reply
            call = call._replace(episode_id=plan.live.head.id)
        return plan

    async def batch(self, caller: Caller, base: Base, calls: Sequence[Call | DeskbenchError]) -> list[Json]:
        """The calls share one commit, unless several are steps of one episode: those are played in order."""
        return await Batch(self._planner, self._writer, caller, partial(self.step, caller)).play(base, calls)

    async def state(self, caller: Caller, episode_id: str | None) -> Json:
        found = await self.load(caller, episode_id)
        head, episode = found.live.head, found.episode
        return {
            **head.desk.describe_state(found.live.state, episode.revealed),
            "episode_id": head.label or head.id,
            "session_id": head.id,
            "step_count": found.live.step_count,
            "task_id": head.task_id,
            "status": episode.status,
            "done": found.rollout.done,
            "score": episode.score,
        }

    async def load(self, caller: Caller, episode_id: str | None) -> Stored:
        """The episode as stored, with its steps and every observation so far. A reserved episode is opened."""
        return await self._planner.load(caller, episode_id)

    async def begin_attempt(self, episode_id: UUID, desk: Desk[Any], source: Source, place: Place, judge: str) -> Json:
        """For workers: an evaluation's episode under an id chosen beforehand.

        Nothing is read back. If the episode was under way after all, it is left as it is, and step 1 meets a conflict.
        """
        task = desk.tasks[source.case.task_id]
        head = Head(str(episode_id), desk, task.id, judge_mode(judge, task.judged), None, "evaluation")
        return await self._open(plan_opening(head, source, place=place))

    async def _open(self, plan: Plan) -> Json:
        await self._writer.commit([plan.write])
        self._planner.remember(plan.live)
        return plan.reply


play = PlayService()
