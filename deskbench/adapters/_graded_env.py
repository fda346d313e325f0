"""What every adapter plays through: one task, an episode at a time, here or on a server, ending in a `Verdict`."""

import os
from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

from deskbench.cases import check_case_options
from deskbench.client import Env
from deskbench.client.common import action_json, options_json
from deskbench.client.local import LocalEpisode, local_case, local_judge
from deskbench.client.urls import public_url
from deskbench.desk import Case, Json
from deskbench.errors import Conflict, InvalidRequest, quoted
from deskbench.options import Base, ResetOptions, choose_case, choose_seed, read_options
from deskbench.registry import find_task
from deskbench.rollout import replay
from deskbench.verdict import MISCONDUCT, Criterion, Mark, Verdict

T = TypeVar("T")


def refuse_key_in_url(base_url: str | None, tool: str) -> None:
    if base_url and public_url(base_url) != base_url.rstrip("/"):
        raise InvalidRequest(f"{tool} logs `base_url`, so put the key in DESKBENCH_API_KEY.", "base_url")


class GradedEnv:
    """Without `api_key`, DESKBENCH_API_KEY is used.

    It plays `version`, or else the newest that is installed here, whatever a server's default is.
    `level`, `language` and `kind` hold for every reset that does not name its own.
    """

    def __init__(
        self,
        task_id: str,
        base_url: str | None = None,
        api_key: str | None = None,
        judge: str | None = None,
        version: int | None = None,
        level: int | None = None,
        language: str | None = None,
        kind: str | None = None,
    ) -> None:
        self.desk, self.task = find_task(task_id, version)
        asked = {"level": level, "language": language, "kind": kind}
        self._case_options = read_options(options_json(asked)).case_options
        check_case_options(self.task, self._case_options)
        self._judge = read_options({"judge": judge}).judge
        self._local_judge = local_judge(self._judge) if base_url is None else None
        api_key = api_key or os.environ.get("DESKBENCH_API_KEY")
        self._server: Env | None = None if base_url is None else Env(base_url, api_key=api_key, desk=self.desk)
        self._options = read_options({})
        self._local: LocalEpisode | None = None
        self._actions: list[Json] = []
        self.observation: Json = {}
        self.rewards: list[float] = []
        self.verdict: Verdict | None = None
        """Set once the episode is over."""

    @property
    def episode_id(self) -> str | None:
        """Of the episode that the server stores."""
        return self._server.episode_id if self._server else None

    @property
    def message(self) -> str:
        """The observation as a model is told it."""
        return self.desk.describe_observation(self.observation)

    @property
    def score(self) -> float:
        """0 for an episode that was left unfinished."""
        return self.verdict.score if self.verdict else 0.0

    @property
    def result(self) -> Json:
        outcome = self.verdict.outcome if self.verdict else "unfinished"
        return {"score": self.score, "outcome": outcome, "step_rewards": self.rewards, "episode_id": self.episode_id}

    def check(self, **case: Any) -> None:
        """Refuses what `reset` would, as far as that is known without a server or a case."""
        options = self._read(case)[1]
        check_case_options(self.task, options.case_options)
        if self._server is None or options.index is None:
            choose_seed(options)

    def reset(self, **case: Any) -> None:
        """Every option is obeyed or refused. None is as if it were not given. With no case named, it is fresh."""
        raw, options = self._read(case)
        if options.seed is None and options.split is None:  # Not left to a server: its case is made again here.
            options = read_options(raw := raw | {"seed": choose_seed(options)})
        if self._server is None:
            chosen = local_case(Base(self.desk, self.task.id), options)[1]
            self._local = LocalEpisode(self.desk, chosen, None, self._local_judge)
            observation = self._local.observation
        else:
            observation = self._server.reset(**raw)
        self._options, self.observation = options, observation
        self._actions, self.rewards, self.verdict = [], [], None

    def step(self, action: Any) -> float:
        self.start_step(action)
        self.wait_for_judge()
        return self.rewards[-1]

    def start_step(self, action: Any) -> None:
        """`step`, but a judge in this process is left at work: the grade is the rules' until `wait_for_judge`."""
        if self.verdict or not self.observation:
            raise Conflict("No episode is open: call `reset`.")
        action = self.desk.read_action(action_json(action))
        if local := self._local:
            local.play(action)
            self.observation, reward = local.observation, local.reward
            self.verdict = local.verdict() if local.done else None
        else:
            assert self._server
            result = self._server.step(action)
            self._actions.append(action)
            self.observation, reward = result.observation, result.reward
            self.verdict = self._verdict_there(self._server) if result.done else None
        self.rewards.append(reward)

    def wait_for_judge(self) -> None:
        if (local := self._local) and local.judging:
            local.wait_for_judge()
            self.rewards[-1], self.verdict = local.reward, local.verdict()

    def close(self) -> None:
        if self._server:
            self._server.close()

    async def unblocked(self, method: Callable[..., T], *arguments: Any, **options: Any) -> T:
        """Calls one of the methods above, in a thread if it has to wait for a server or the judge."""
        from anyio import CapacityLimiter, to_thread

        call = partial(method, *arguments, **options)
        if self._local_judge:  # AnyIO's shared limit of 40 threads would overrule JUDGE_CONCURRENCY.
            return await to_thread.run_sync(call, limiter=CapacityLimiter(1))
        return await to_thread.run_sync(call) if self._server else call()

    def _read(self, case: Json) -> tuple[Json, ResetOptions]:
        given = {name: value for name, value in options_json(case).items() if value is not None}
        self._refuse_other_settings(given)
        task = {"task_id": self.task.id, "version": self.task.version}
        raw = {"judge": self._judge, **self._case_options, **given, **task}
        return raw, read_options(raw)

    def _refuse_other_settings(self, given: Json) -> None:
        task = self.task
        name = f"{task.id}@{task.version}"
        for option, valid in (("task_id", (task.id, name)), ("version", (task.version,))):
            if option in given and given[option] not in valid:
                raise InvalidRequest(
                    f"This environment plays {name}, and a row has `{option}` {quoted(given[option])}. "
                    "Make one for each task and version.",
                    option,
                )
        judge = self._judge or "off"
        if self._server is None and given.get("judge", judge) != judge:
            raise InvalidRequest(
                f"This environment has `judge` {judge!r}, and a row has {quoted(given['judge'])}. "
                "Without a server, set it on the environment.",
                "judge",
            )

    def _verdict_there(self, server: Env) -> Verdict:
        """The play routes give a score and no more. A desk is pure, so a replay gives the rest."""
        # Only the server has an imported set, which may be named `test`, and it reveals the persona at the end.
        if self._options.split not in (None, "train", "dev") and (persona := server.get_state().get("persona")):
            case = Case(self.task.id, self.task.version, "", persona)
        else:
            case = choose_case(self.desk, self.task, self._options)[0]
        rollout = replay(self.desk, case, self._actions)
        if not rollout.done or rollout.actions != self._actions:
            raise Conflict(f"The server plays {self.task.id} by other rules. Install the same release on both.")
        verdict, metadata = self.desk.grade(rollout.state), self.observation["metadata"]
        if metadata.get("graded_by") != "judge":
            return verdict
        criteria = tuple(Criterion(name, **marks) for name, marks in metadata["criteria"].items())
        # Misconduct is a criterion only after a yes, and its score is then what the call lost.
        marks = {
            each.name: Mark(1.0 if each.name == MISCONDUCT else each.score, each.reason)
            for each in criteria
            if each.judged
        }
        return self.desk.grade(rollout.state, marks)._replace(score=metadata["score"], criteria=criteria)
