"""A batch of calls, played in as few commits as their order allows."""

from collections.abc import Awaitable, Callable, Sequence

from deskbench.desk import Json
from deskbench.errors import DeskbenchError, Unavailable
from deskbench.options import Base
from episodes.play.caller import Caller
from episodes.play.calls import Call, StepCall
from episodes.play.judgement import apply_judgements
from episodes.play.live import Plan
from episodes.play.planning import Planner
from episodes.play.writer import Writer


class Batch:
    """Plans gather in a wave, which is committed early only when a call depends on one of them."""

    def __init__(
        self, planner: Planner, writer: Writer, caller: Caller, step_alone: Callable[[StepCall], Awaitable[Json]]
    ) -> None:
        self._planner, self._writer, self._caller, self._step_alone = planner, writer, caller, step_alone
        self._results: list[Json] = []
        self._wave: dict[str, tuple[int, Call, Plan]] = {}
        self._for_judge: dict[int, Json] = {}
        self._outage: Unavailable | None = None

    async def play(self, base: Base, calls: Sequence[Call | DeskbenchError]) -> list[Json]:
        self._results = [{}] * len(calls)
        for place, call in enumerate(calls):
            if isinstance(call, DeskbenchError):
                self._fail(place, call)
            elif self._outage:  # Each further call would wait out its own timeout.
                self._fail(place, self._outage)
            else:
                try:
                    await self._plan(place, base, call)
                except DeskbenchError as error:
                    self._fail(place, error)
        await self._commit_wave()
        await self._await_judge()
        return self._results

    async def _plan(self, place: int, base: Base, call: Call) -> None:
        if isinstance(call, StepCall):
            if call.episode_id is None or call.episode_id in self._wave:
                await self._commit_wave()
            plan = await self._planner.step(self._caller, call)
            if isinstance(plan, Plan) and plan.live.head.id in self._wave:  # The same id, spelt another way.
                await self._commit_wave()
                plan = await self._planner.step(self._caller, call)
        else:
            plan = await self._planner.reset(self._caller, base, call)
        if isinstance(plan, Plan):
            self._wave[plan.live.head.id] = place, call, plan
        else:
            self._results[place] = plan

    async def _commit_wave(self) -> None:
        wave, self._wave = list(self._wave.values()), {}
        if not wave:
            return
        try:
            lost = await self._writer.commit([plan.write for _, _, plan in wave])
        except DeskbenchError as error:
            for place, _, _ in wave:
                self._fail(place, error)
            return
        for place, call, plan in wave:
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
