"""The play service. A reply from it means that the step is on disk.

Every method is a coroutine that any event loop may run; sync code calls one through `async_to_sync`.
"""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any
from uuid import UUID

from deskbench.desk import Desk, Json
from deskbench.errors import DeskbenchError, NotFound
from deskbench.options import Base, ResetOptions
from episodes.grades import judge_mode
from episodes.play.caller import WORKER, Caller
from episodes.play.calls import Call, StepCall
from episodes.play.judgement import apply_judgements
from episodes.play.live import Head, Place, Plan, Source, plan_opening
from episodes.play.planning import Planner
from episodes.play.rows import Advance
from episodes.play.stored import Stored
from episodes.play.writer import Writer


class PlayService:
    def __init__(self) -> None:
        self.writer = Writer()
        self._planner = Planner()

    async def reset(self, caller: Caller, base: Base, options: ResetOptions, as_latest: bool = False) -> Json:
        """With `as_latest`, this becomes the episode that the caller's steps go to when they carry no id."""
        plan = await self._planner.reset(caller, base, options, caller.origin if as_latest else "")
        if not isinstance(plan, Plan):
            return plan
        await self.writer.commit([plan.write])
        self._planner.remember(plan.live)
        return plan.reply

    async def step(self, caller: Caller, call: StepCall) -> Json:
        # Each loss means that the episode moved on or closed, so this ends.
        while isinstance(plan := await self._planner.step(caller, call), Plan):
            if self._settle(plan, await self.writer.commit([plan.write])):
                if _awaits_judge(plan):
                    await apply_judgements([plan.reply])
                return plan.reply
            call = call._replace(episode_id=plan.live.head.id)
        return plan

    async def batch(self, caller: Caller, base: Base, calls: Sequence[Call | DeskbenchError]) -> list[Json]:
        """The calls share one commit, unless several are steps of one episode: those are played in order."""
        results: list[Json] = [{}] * len(calls)
        wave: list[tuple[int, Call, Plan]] = []
        stepped: set[str | None] = set()
        for_judge: dict[int, Json] = {}

        async def commit_wave() -> None:
            try:
                lost = await self.writer.commit([plan.write for _, _, plan in wave])
            except DeskbenchError as error:
                for place, _, _ in wave:
                    results[place] = {"error": error.as_json()}
            else:
                for place, call, plan in wave:
                    if self._settle(plan, lost):
                        results[place] = plan.reply
                        if _awaits_judge(plan):
                            for_judge[place] = plan.reply
                    elif isinstance(call, StepCall):
                        results[place] = await self._step_or_error(caller, call)
            wave.clear()
            stepped.clear()

        outage: DeskbenchError | None = None
        for place, call in enumerate(calls):
            if outage or isinstance(call, DeskbenchError):
                results[place] = {"error": (call if isinstance(call, DeskbenchError) else outage).as_json()}
                continue
            try:
                if isinstance(call, StepCall):
                    if wave and (call.episode_id is None or call.episode_id in stepped):
                        await commit_wave()
                    plan = await self._planner.step(caller, call)
                    if isinstance(plan, Plan) and plan.live.head.id in stepped:
                        await commit_wave()
                        plan = await self._planner.step(caller, call)
                else:
                    plan = await self._planner.reset(caller, base, call)
            except DeskbenchError as error:
                results[place] = {"error": error.as_json()}
                outage = error if error.status == 503 else None
                continue
            if isinstance(plan, Plan):
                wave.append((place, call, plan))
                stepped.add(plan.live.head.id)
            else:
                results[place] = plan
        if wave:
            await commit_wave()
        if for_judge:
            try:
                await apply_judgements(list(for_judge.values()))
            except DeskbenchError as error:
                for place in for_judge:
                    results[place] = {"error": error.as_json()}
        return results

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

    async def open_attempt(
        self, episode_id: UUID, desk: Desk[Any], source: Source, place: Place, judge: str | None = None
    ) -> Stored:
        """For workers: the evaluation episode with this id, begun now unless an earlier try began it."""
        with suppress(NotFound):
            return await self.load(WORKER, str(episode_id))
        task = desk.tasks[source.case.task_id]
        head = Head(str(episode_id), desk, task.id, judge_mode(judge, task.judged), None, "evaluation")
        await self.writer.commit([plan_opening(head, source, place=place).write])
        return await self.load(WORKER, head.id)

    def _settle(self, plan: Plan, lost: set[str]) -> bool:
        stored = not (lost and isinstance(plan.write, Advance) and plan.write.progress.id in lost)
        if stored and not plan.reply["done"]:
            self._planner.remember(plan.live)
        else:
            self._planner.forget(plan.live.head.id)
        return stored

    async def _step_or_error(self, caller: Caller, call: StepCall) -> Json:
        try:
            return await self.step(caller, call)
        except DeskbenchError as error:
            return {"error": error.as_json()}


def _awaits_judge(plan: Plan) -> bool:
    return plan.live.head.judge == "wait" and plan.reply["done"]


play = PlayService()
