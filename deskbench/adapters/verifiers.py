"""Any task as a multi-turn verifiers environment: `vf-eval deskbench.adapters.verifiers`."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from deskbench.adapters._cases import case_label, name_cases
from deskbench.adapters._extras import needs
from deskbench.adapters._seat import Seat
from deskbench.agents import extract_action
from deskbench.desk import Json
from deskbench.errors import DeskbenchError, InvalidRequest

with needs("verifiers", "verifiers", "datasets"):
    import verifiers as vf
    from datasets import Dataset

__all__ = ["DeskEnvironment", "load_environment"]


def load_environment(
    task_id: str = "walk_in",
    *,
    split: str = "train",
    cases: int = 10_000,
    eval_split: str = "dev",
    eval_cases: int = 200,
    seeds: Sequence[int] | None = None,
    base_url: str | None = None,
    api_key: str | None = None,
    judge: str | None = None,
    **settings: Any,
) -> "DeskEnvironment":
    """`seeds` replaces both splits. `settings` go to `MultiTurnEnv`."""
    new_seat = partial(Seat, task_id, base_url, api_key, judge)
    new_seat()  # A wrong task or address fails now, and not in every rollout.
    return DeskEnvironment(
        new_seat,
        dataset=partial(_dataset, name_cases(split, cases, seeds)),
        eval_dataset=partial(_dataset, name_cases(eval_split, eval_cases, seeds)),
        rubric=vf.Rubric(funcs=[score]),
        **settings,
    )


def _dataset(rows: list[Json]) -> Dataset:
    # The real prompt comes with the episode, because only a server can open an imported case.
    return Dataset.from_list([{"prompt": [{"role": "user", "content": case_label(row)}], "info": row} for row in rows])


def score(state: vf.State) -> float:
    return float(state.get("score", 0.0))


class DeskEnvironment(vf.MultiTurnEnv):
    """A rollout's state gains `score`, `outcome`, `step_rewards` and, on a server, `episode_id`."""

    def __init__(self, new_seat: Callable[[], Seat], **settings: Any) -> None:
        super().__init__(**settings)
        self._new_seat = new_seat

    async def setup_state(self, state: vf.State) -> vf.State:
        seat = state["seat"] = self._new_seat()
        await _call(seat, seat.reset, **state["info"])
        instructions = vf.SystemMessage(content=seat.observation["instructions"])
        state["prompt"] = [instructions, vf.UserMessage(content=seat.message)]
        return state

    async def add_trajectory_step(self, state: vf.State, trajectory_step: vf.TrajectoryStep) -> None:
        """Plays the reply at once: `env_response` is never called for the last one that `max_turns` allows."""
        await super().add_trajectory_step(state, trajectory_step)
        seat, reply = state["seat"], trajectory_step["response"].message
        calls = [{"name": call.name, "arguments": call.arguments} for call in reply.tool_calls or ()]
        await _call(seat, seat.step, extract_action(seat.desk, _text(reply.content), calls))
        if seat.verdict:
            state["final_env_response"] = [vf.UserMessage(content=seat.message)]

    async def env_response(self, messages: vf.Messages, state: vf.State, **kwargs: Any) -> vf.Messages:
        return [vf.UserMessage(content=state["seat"].message)]

    @vf.cleanup
    async def leave_seat(self, state: vf.State) -> None:
        if seat := state.pop("seat", None):
            outcome = seat.verdict.outcome if seat.verdict else "unfinished"
            state.update(score=seat.score, outcome=outcome, step_rewards=seat.rewards, episode_id=seat.episode_id)
            await seat.unblocked(seat.close)


async def _call(seat: Seat, method: Callable[..., Any], *arguments: Any, **options: Any) -> None:
    try:
        await seat.unblocked(method, *arguments, **options)
    except InvalidRequest:
        raise  # The caller's mistake, which would spoil every rollout alike.
    except DeskbenchError as error:
        raise vf.InfraError(str(error)) from error


def _text(content: Any) -> str:
    if isinstance(content, list):
        return "".join(dict(part).get("text", "") for part in content)
    return content or ""
