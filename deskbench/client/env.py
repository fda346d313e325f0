"""One episode at a time."""

from typing import Any, Generic

from deskbench.client.common import (
    ActionT,
    AsyncClient,
    Client,
    ObservationT,
    StateT,
    StepResult,
    SyncClient,
    action_json,
    options_json,
)
from deskbench.client.exchange import Flow
from deskbench.client.local import LocalEpisode, await_judge, local_case, local_judge
from deskbench.client.remote import Server
from deskbench.desk import Json
from deskbench.errors import Conflict
from deskbench.options import read_options

_NO_EPISODE = "There is no episode yet: call `reset` first."


class _Single(Client):
    _episode: Any = None  # a LocalEpisode or a RemoteEpisode

    @property
    def episode_id(self) -> str | None:
        return self._episode.id if self._episode else None

    @property
    def step_count(self) -> int:
        return self._episode.steps if self._episode else 0

    @property
    def done(self) -> bool:
        """Whether the episode is over, as a resumed one may already be."""
        return bool(self._episode and self._episode.done)

    def _current(self) -> Any:
        if self._episode is None:
            raise Conflict(_NO_EPISODE)
        return self._episode

    def _reset_here(self, raw: Json) -> LocalEpisode:
        options = read_options(options_json(raw))
        if options.resume is None or options.resume != self.episode_id:
            self._episode = LocalEpisode(
                *local_case(self._base, options), options.episode_id, local_judge(options.judge)
            )
        return self._episode

    def _reset_there(self, server: Server, raw: Json) -> Flow[Any]:
        (self._episode,) = yield from server.reset([options_json(raw)])
        return self._typed_observation(self._episode.observation)

    def _step_here(self, action: Any) -> LocalEpisode:
        episode = self._episode or self._current()
        episode.play(episode.desk.read_action(action_json(action)))
        return episode

    def _step_there(self, server: Server, action: Any) -> Flow[StepResult[Any]]:
        episode = self._current()
        yield from server.step([(episode, action_json(action))])
        return self._result(episode)

    def _result(self, episode: Any) -> StepResult[Any]:
        return StepResult(self._typed_observation(episode.observation), episode.reward, episode.done)


class Env(_Single, SyncClient, Generic[ActionT, ObservationT, StateT]):
    """Plays any task by its `task_id`, with dicts. `SchemeEnv` and `BankSupportEnv` are its typed subclasses."""

    def reset(self, task_id: str | None = None, **options: Any) -> ObservationT:
        """Starts an episode.

        Options: `version`, `seed`, `split`, `index`, `level`, `language`, `kind`, `judge`, `submission`, `resume`
        and `episode_id`.
        """
        options["task_id"] = task_id
        if self._server is None:
            episode = self._reset_here(options)
            episode.wait_for_judge()
            return self._typed_observation(episode.observation)
        return self._link.run(self._reset_there(self._server, options))

    def step(self, action: ActionT | Json) -> StepResult[ObservationT]:
        if self._server is None:
            episode = self._step_here(action)
            if episode.judging:
                episode.wait_for_judge()
            return self._result(episode)
        return self._link.run(self._step_there(self._server, action))

    def get_state(self) -> StateT:
        episode = self._current()
        return self._typed_state(self._link.run(self._server.state(episode)) if self._server else episode.describe())


class AsyncEnv(_Single, AsyncClient, Generic[ActionT, ObservationT, StateT]):
    """`Env`, for asyncio."""

    async def reset(self, task_id: str | None = None, **options: Any) -> ObservationT:
        options["task_id"] = task_id
        if self._server is None:
            episode = self._reset_here(options)
            if episode.judging:
                await await_judge([episode])
            return self._typed_observation(episode.observation)
        return await self._link.run(self._reset_there(self._server, options))

    async def step(self, action: ActionT | Json) -> StepResult[ObservationT]:
        if self._server is None:
            episode = self._step_here(action)
            if episode.judging:
                await await_judge([episode])
            return self._result(episode)
        return await self._link.run(self._step_there(self._server, action))

    async def get_state(self) -> StateT:
        episode = self._current()
        state = await self._link.run(self._server.state(episode)) if self._server else episode.describe()
        return self._typed_state(state)
