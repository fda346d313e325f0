"""A group of rollouts of one case, as GRPO plays them, in one batch call a turn."""

from collections.abc import Sequence
from secrets import randbits
from typing import Any, Generic

from deskbench.client.common import (
    ActionT,
    AsyncClient,
    Client,
    ObservationT,
    StepResult,
    SyncClient,
    action_json,
    options_json,
)
from deskbench.client.local import LocalEpisode, await_judge, local_case, local_judge
from deskbench.desk import Json
from deskbench.errors import Conflict, InvalidRequest
from deskbench.options import read_options

# Without a task, a seed also picks one. A seed of 1 modulo this picks the first of up to 16, as having no seed does.
_FIRST_TASK_STRIDE = 720_720


class _Group(Client):
    def __init__(self, size: int, base_url: str | None = None, **settings: Any) -> None:
        """`settings` are those of `Env`."""
        if not isinstance(size, int) or size < 1:
            raise InvalidRequest("`size` is the number of rollouts in a group: 1 or more.", "size")
        super().__init__(base_url, **settings)
        self.size = size
        self._episodes: list[Any] = []  # LocalEpisodes or RemoteEpisodes

    @property
    def episode_ids(self) -> list[str]:
        return [episode.id for episode in self._episodes]

    @property
    def done(self) -> bool:
        """Whether every rollout is over."""
        return bool(self._episodes) and all(episode.done for episode in self._episodes)

    def _one_case(self, task_id: str | None, raw: Json) -> Json:
        options = options_json({**raw, "task_id": task_id})
        for name in ("resume", "submission"):
            if options.get(name) is not None:
                raise InvalidRequest(f"`{name}` names a single episode, so it cannot start a group.", name)
        if options.get("seed") is None and options.get("split") is None:
            options["seed"] = randbits(43) * _FIRST_TASK_STRIDE + 1
        return options

    def _start_here(self, raw: Json) -> list[LocalEpisode]:
        options = read_options(raw)
        desk, case = local_case(self._base, options)
        judge = local_judge(options.judge)
        return [LocalEpisode(desk, case, options.episode_id, judge) for _ in range(self.size)]

    def _observations(self) -> list[Any]:
        return [self._typed_observation(episode.observation) for episode in self._episodes]

    def _moves(self, actions: Sequence[Any]) -> list[tuple[Any, Json]]:
        if not self._episodes or self.done:
            raise Conflict("No rollout is open: call `reset`.")
        if len(actions) != self.size:
            raise InvalidRequest(f"A group of {self.size} needs as many actions, not {len(actions)}.", "actions")
        pairs = zip(self._episodes, actions, strict=True)
        return [(episode, action_json(action)) for episode, action in pairs if not episode.done]

    def _play_here(self, moves: list[tuple[LocalEpisode, Json]]) -> None:
        # All are read before any is played, so that a refusal changes nothing.
        for episode, action in [(episode, episode.desk.read_action(raw)) for episode, raw in moves]:
            episode.play(action)

    def _results(self, moves: list[tuple[Any, Json]]) -> list[StepResult[Any]]:
        rewards = {id(episode): episode.reward for episode, _ in moves}
        return [
            StepResult(observation, rewards.get(id(episode), 0.0), episode.done)
            for episode, observation in zip(self._episodes, self._observations(), strict=True)
        ]


class VectorEnv(_Group, SyncClient, Generic[ActionT, ObservationT]):
    def reset(self, task_id: str | None = None, **options: Any) -> list[ObservationT]:
        """Starts `size` episodes of one case: a fresh one, unless `seed` or `split` names it."""
        case = self._one_case(task_id, options)
        if self._server is None:
            self._episodes = self._start_here(case)
        else:
            self._episodes = self._link.run(self._server.reset([case] * self.size))
        return self._observations()

    def step(self, actions: Sequence[ActionT | Json | None]) -> list[StepResult[ObservationT]]:
        """One action for each rollout. A finished rollout ignores its own, and gives its last observation and 0."""
        moves = self._moves(actions)
        if self._server is None:
            self._play_here(moves)
            for episode, _ in moves:  # Each call began with its last step, so they run side by side.
                episode.wait_for_judge()
        else:
            self._link.run(self._server.step(moves))
        return self._results(moves)


class AsyncVectorEnv(_Group, AsyncClient, Generic[ActionT, ObservationT]):
    """`VectorEnv`, for asyncio."""

    async def reset(self, task_id: str | None = None, **options: Any) -> list[ObservationT]:
        case = self._one_case(task_id, options)
        if self._server is None:
            self._episodes = self._start_here(case)
        else:
            self._episodes = await self._link.run(self._server.reset([case] * self.size))
        return self._observations()

    async def step(self, actions: Sequence[ActionT | Json | None]) -> list[StepResult[ObservationT]]:
        moves = self._moves(actions)
        if self._server is None:
            self._play_here(moves)
            await await_judge(self._episodes)
        else:
            await self._link.run(self._server.step(moves))
        return self._results(moves)
