"""Episodes played in this process, with the server's options, refusals and rewards. Nothing is stored."""

import os
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from deskbench.desk import Case, Desk, Json
from deskbench.episode_state import describe_episode
from deskbench.errors import Conflict, InvalidRequest, NotFound, quoted
from deskbench.judge.reward import reward_adjustment, reward_total, show_judgement
from deskbench.options import Base, ResetOptions, choose_case, choose_task
from deskbench.registry import get_desk
from deskbench.verdict import Verdict

if TYPE_CHECKING:
    from concurrent.futures import Future

    from deskbench.judge.settings import JudgeSettings


def local_base(desk: str | Desk[Any] | None) -> Base:
    if desk is None:
        return Base(get_desk(os.environ.get("DESKBENCH_DEFAULT_ENV") or "schemeenv"), any_desk=True)
    return Base(get_desk(desk) if isinstance(desk, str) else desk)


def local_case(base: Base, options: ResetOptions) -> tuple[Desk[Any], Case]:
    if options.submission is not None:
        raise InvalidRequest("A submission is played on its server: pass `base_url`.", "submission")
    if options.resume is not None:
        raise NotFound(f"No episode {quoted(options.resume)}: without a server, only the current one can be resumed.")
    desk, task = choose_task(base, options)
    return desk, choose_case(desk, task, options)[0]


def local_judge(mode: str | None) -> "JudgeSettings | None":
    """The judge that the reset option `judge` asks for."""
    if mode in (None, "off"):
        return None
    if mode == "background":
        raise InvalidRequest(
            "Without a server nothing is stored, so a judge in the background has nowhere to put its grade. "
            'Use judge="wait" with JUDGE_MODEL, or pass `base_url`.',
            "judge",
        )
    from deskbench.judge.settings import judge_settings  # Its endpoint's module imports this package.

    return judge_settings()


class LocalEpisode:
    __slots__ = (
        "_id", "_judge", "_judged", "_label", "_state", "_task_id",
        "desk", "done", "judging", "observation", "reward", "steps",
    )  # fmt: skip

    def __init__(self, desk: Desk[Any], case: Case, label: str | None, judge: "JudgeSettings | None" = None) -> None:
        self.desk = desk
        self._judge = judge if judge and desk.tasks[case.task_id].judged else None
        self._judged: Verdict | None = None
        self.judging: Future[Verdict | None] | None = None
        """The judge's call, from the last step until `wait_for_judge`."""
        self._state, self.observation = desk.start(case)
        self._task_id = case.task_id
        self._label = label
        self._id: str | None = None
        self.reward = 0.0
        self.steps = 0
        self.done = False

    @property
    def id(self) -> str:
        self._id = self._id or os.urandom(16).hex()  # Made on demand: most trainers never ask.
        return self._id

    def play(self, action: Json) -> None:
        """`action` comes from `desk.read_action`."""
        if self.done:
            raise Conflict("This episode is over. Reset to start another.")
        self._state, self.observation, self.reward, self.done = self.desk.step(self._state, action)
        self.steps += 1
        if self.done and self._judge:
            from deskbench.judge.background import start_judging

            self.judging = start_judging(self._judge, self.desk, self._state)

    def wait_for_judge(self) -> None:
        """Brings the last reward and observation to the judge's grade, if one was asked for and comes."""
        if self.judging is None:
            return
        judging, self.judging = self.judging, None
        if judged := judging.result():
            rules, criteria = self.desk.grade(self._state), judged.criteria_json()
            totals = reward_total(rules.score, rules.criteria_json()), reward_total(judged.score, criteria)
            reward = self.reward + reward_adjustment(*totals)
            self.reward, self._judged = show_judgement(self.observation, reward, judged.score, criteria), judged

    def verdict(self) -> Verdict:
        """Of a finished episode: the judge's if there is one, or else the rules'."""
        return self._judged or self.desk.grade(self._state)

    def describe(self) -> Json:
        return describe_episode(
            self.desk.describe_state(self._state, self.done),
            id=self.id,
            label=self._label,
            task_id=self._task_id,
            step_count=self.steps,
            status="finished" if self.done else "open",
            score=self.verdict().score if self.done else None,
        )


async def await_judge(episodes: Iterable[LocalEpisode]) -> None:
    """`wait_for_judge` for each, leaving the event loop free."""
    import asyncio

    for episode in episodes:
        if episode.judging:
            # Shielded: after a cancelled step, a resumed episode still gets its grade.
            await asyncio.shield(asyncio.wrap_future(episode.judging))
            episode.wait_for_judge()
