"""An attempt's episode, begun or taken up again."""

from typing import Any, NamedTuple

from deskbench.cases import make_case
from deskbench.desk import Case, Desk, Json
from deskbench.registry import find_task
from episodes.models import Step
from episodes.persona_sets import imported_case_under
from episodes.play.calls import WORKER
from episodes.play.plans import CaseSource, PlaceInGroup
from episodes.play.service import play
from evaluations.models import Attempt, Run


class OpenedEpisode(NamedTuple):
    desk: Desk[Any]
    past: list[tuple[Json, Step]]
    """Each stored step, with the observation that it answered."""
    reply: Json
    case: Case | None = None


Standing = OpenedEpisode  # The released name.


async def begin(run: Run, attempt: Attempt) -> OpenedEpisode:
    desk, task = find_task(attempt.task_id, run.task_versions[attempt.task_id])
    if attempt.persona is not None:
        source = CaseSource(imported_case_under(attempt.persona, task), persona_id=attempt.persona_id)
    else:
        assert attempt.seed is not None
        source = CaseSource(make_case(desk, task.id, attempt.seed, run.case_options), attempt.seed)
    place, judge = PlaceInGroup(run.id, attempt.position), "background" if run.judge else "off"
    reply = await play.begin_attempt(attempt.episode_id, desk, source, place, judge)
    return OpenedEpisode(desk, [], reply, source.case)


async def take_up(attempt: Attempt) -> OpenedEpisode:
    stored = await play.load(WORKER, str(attempt.episode_id))
    if not stored.rollout.done:
        stored.refuse_unless_open()
    past = list(zip(stored.rollout.observations, stored.steps, strict=False))
    return OpenedEpisode(stored.in_play.setup.desk, past, stored.reply(len(past)), stored.episode.case)
