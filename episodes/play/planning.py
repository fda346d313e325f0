"""From a call to a plan: ownership, retries and refusals, against the cache and, when in doubt, the database."""

from collections import OrderedDict
from contextlib import suppress

from django.conf import settings

from deskbench.desk import Json
from deskbench.errors import Conflict, InvalidRequest
from deskbench.options import Base, ResetOptions, choose_case, choose_task, refuse_case_options
from episodes.grades import judge_mode
from episodes.ids import new_id_text
from episodes.models import Episode
from episodes.persona_sets import RESERVED_NAMES, names_a_set
from episodes.play import stored
from episodes.play.calls import Caller, StepCall
from episodes.play.database import query
from episodes.play.judge_wait import apply_judgements
from episodes.play.plans import CaseSource, EpisodeInPlay, EpisodeSetup, Plan, StepRows, plan_opening, plan_step
from episodes.play.stored import StoredEpisode


class CallPlanner:
    """Each method returns a plan to commit, or a reply that needs no write.

    The cache may be stale or be dropped at any moment: a step planned from a stale state loses at the commit.
    """

    def __init__(self) -> None:
        self._cache: OrderedDict[str, EpisodeInPlay] = OrderedDict()

    def remember(self, live: EpisodeInPlay) -> None:
        is_new = self._cache.pop(live.setup.id, None) is None
        self._cache[live.setup.id] = live
        if is_new and len(self._cache) > settings.DESKBENCH_CACHED_EPISODES:
            with suppress(KeyError):
                self._cache.popitem(last=False)

    def settle(self, plan: Plan, lost: frozenset[str]) -> bool:
        """Brings the cache up to date after a commit, and says whether the plan's write was stored."""
        stored = not (lost and isinstance(plan.write, StepRows) and plan.write.progress.id in lost)
        if stored and not plan.reply["done"]:
            self.remember(plan.in_play)
        else:
            self._cache.pop(plan.in_play.setup.id, None)
        return stored

    async def load(self, caller: Caller, episode_id: str | None) -> StoredEpisode:
        if episode_id is None:
            episode_id = await query(stored.latest_episode_id, caller)
        found = await query(stored.load, caller, episode_id)
        if found.episode.status == Episode.Status.OPEN:
            self.remember(found.in_play)
        return found

    async def reset(self, caller: Caller, base: Base, options: ResetOptions, origin: str = "") -> Plan | Json:
        if options.submission is not None:
            ranked_id = await query(stored.ranked_episode_id, caller, options.submission, options.index)
            return await self._resume(caller, base, ranked_id)
        if options.resume is not None:
            return await self._resume(caller, base, options.resume)
        desk, task = choose_task(base, options)
        judge = judge_mode(options.judge, task.judged)
        split = options.split
        if split is None or split in RESERVED_NAMES or not await query(names_a_set, split, [task.id]):
            source = CaseSource(*choose_case(desk, task, options))
        else:
            source = await query(stored.imported_case, task.id, split, options.index, task.version)
            refuse_case_options(task, options)
        setup = EpisodeSetup(new_id_text(), desk, task.id, judge, caller.user_id, "practice", options.episode_id or "")
        return plan_opening(setup, source, origin)

    async def step(self, caller: Caller, call: StepCall) -> Plan | Json:
        if call.episode_id is None:
            call = call._replace(episode_id=await query(stored.latest_episode_id, caller))
        in_play = self._cache.get(call.episode_id or "")
        if (
            in_play is None
            or call.step_number not in (None, in_play.step_count + 1)
            or not caller.may_play(in_play.setup.owner_id, in_play.setup.purpose)
        ):
            found = await self.load(caller, call.episode_id)
            in_play = found.in_play
            if call.step_number is not None and call.step_number <= in_play.step_count:
                return await _repeat(found, call.step_number, call.action)
            found.refuse_unless_open()
            if call.step_number not in (None, in_play.step_count + 1):
                raise Conflict(f"The next step of this episode is number {in_play.step_count + 1}.")
        return plan_step(in_play, in_play.setup.desk.read_action(call.action), call.usage, caller.is_staff)

    async def _resume(self, caller: Caller, base: Base, episode_id: str) -> Json:
        found = await self.load(caller, episode_id)
        setup = found.in_play.setup
        if not base.any_desk and (setup.desk.name != base.desk.name or base.task_id not in (None, setup.task_id)):
            raise InvalidRequest(
                f"This episode is of {setup.task_id}, which this base does not play. Use the root URL."
            )
        if not found.rollout.done:
            found.refuse_unless_open()
        return await _reply_again(found, found.in_play.step_count)


async def _repeat(found: StoredEpisode, number: int, action: Json) -> Json:
    if found.in_play.setup.desk.read_action(action) != found.rollout.actions[number - 1]:
        raise Conflict(f"Step {number} of this episode was already played, with another action.")
    return await _reply_again(found, number)


async def _reply_again(found: StoredEpisode, number: int) -> Json:
    reply = found.reply(number)
    if reply["done"] and found.in_play.setup.judge == "wait":
        await apply_judgements([reply])
    return reply


Planner = CallPlanner  # The released name.
