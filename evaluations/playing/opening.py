"""An attempt's episode, begun or taken up again."""

from typing import Any, NamedTuple

from deskbench.desk import Desk, Json
from deskbench.registry import find_task
from episodes.grades import judge_mode
from episodes.models import Step
from episodes.play.caller import WORKER
from episodes.play.live import Head, Place, Source, plan_opening
from episodes.play.service import PlayService
from evaluations.models import Attempt, Run


class Standing(NamedTuple):
    desk: Desk[Any]
    past: list[tuple[Json, Step]]
    """Each stored step, with the observation that it answered."""
    reply: Json


class AttemptPlay(PlayService):
    async def begin(self, run: Run, attempt: Attempt) -> Standing:
        """Reads nothing back. If the episode was under way after all, its first step meets a conflict."""
        desk, task = find_task(attempt.task_id)
        if attempt.persona is not None:
            source = Source(attempt.persona.case, persona_id=attempt.persona_id)
        else:
            assert attempt.seed is not None
            source = Source(desk.new_case(task.id, attempt.seed), attempt.seed)
        judge = judge_mode("background" if run.judge else "off", task.judged)
        head = Head(str(attempt.episode_id), desk, task.id, judge, None, "evaluation")
        plan = plan_opening(head, source, place=Place(run.id, attempt.position))
        await self.writer.commit([plan.write])
        self._planner.remember(plan.live)
        return Standing(desk, [], plan.reply)

    async def take_up(self, attempt: Attempt) -> Standing:
        stored = await self.load(WORKER, str(attempt.episode_id))
        if not stored.rollout.done:
            stored.refuse_unless_open()
        past = list(zip(stored.rollout.observations, stored.steps, strict=False))
        return Standing(stored.live.head.desk, past, stored.reply(len(past)))


play = AttemptPlay()
