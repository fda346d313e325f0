"""Episodes played in this process, with the server's options, refusals and rewards. Nothing is stored."""

import os
from typing import Any

from deskbench.desk import Case, Desk, Json
from deskbench.episode_state import describe_episode
from deskbench.errors import Conflict, InvalidRequest, NotFound, quoted
from deskbench.options import Base, ResetOptions, choose_case, choose_task
from deskbench.registry import get_desk


def local_base(desk: str | Desk[Any] | None) -> Base:
    if desk is None:
        return Base(get_desk(os.environ.get("DESKBENCH_DEFAULT_ENV") or "schemeenv"), any_desk=True)
    return Base(get_desk(desk) if isinstance(desk, str) else desk)


def local_case(base: Base, options: ResetOptions) -> tuple[Desk[Any], Case]:
    if options.submission is not None:
        raise InvalidRequest("A submission is played on its server: pass `base_url`.", "submission")
    if options.resume is not None:
        raise NotFound(f"No episode {quoted(options.resume)}: without a server, only the current one can be resumed.")
    if options.judge not in (None, "off"):
        raise InvalidRequest(
            "There is no judge in this process: pass the `base_url` of a server with JUDGE_MODEL.", "judge"
        )
    desk, task = choose_task(base, options)
    return desk, choose_case(desk, task, options)[0]


class LocalEpisode:
    __slots__ = ("_id", "_label", "_state", "_task_id", "desk", "done", "observation", "reward", "steps")

    def __init__(self, desk: Desk[Any], case: Case, label: str | None) -> None:
        self.desk = desk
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

    def describe(self) -> Json:
        return describe_episode(
            self.desk.describe_state(self._state, self.done),
            id=self.id,
            label=self._label,
            task_id=self._task_id,
            step_count=self.steps,
            status="finished" if self.done else "open",
            score=self.desk.grade(self._state).score if self.done else None,
        )
