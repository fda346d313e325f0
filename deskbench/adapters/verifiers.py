"""Any task as a multi-turn verifiers environment: `vf-eval deskbench.adapters.verifiers`."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from deskbench.adapters._cases import case_label, name_cases
from deskbench.adapters._extras import needs
from deskbench.adapters._graded_env import GradedEnv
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
    version: int | None = None,
    **settings: Any,
) -> "DeskEnvironment":
    """`seeds` replaces both splits. `settings` go to `MultiTurnEnv`."""
    new_env = partial(GradedEnv, task_id, base_url, api_key, judge, version)
    new_env()  # A wrong task or address fails now, and not in every rollout.
    return DeskEnvironment(
        new_env,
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

    def __init__(self, new_seat: Callable[[], GradedEnv], **settings: Any) -> None:
        """`new_seat` makes the environment that one rollout plays."""
        super().__init__(**settings)
        self._new_env = new_seat

    async def setup_state(self, state: vf.State) -> vf.State:
        env = state["graded_env"] = self._new_env()
        await _call(env, env.reset, **state["info"])
        instructions = vf.SystemMessage(content=env.observation["instructions"])
        state["prompt"] = [instructions, vf.UserMessage(content=env.message)]
        return state

    async def add_trajectory_step(self, state: vf.State, trajectory_step: vf.TrajectoryStep) -> None:
        """Plays the reply at once: `env_response` is never called for the last one that `max_turns` allows."""
        await super().add_trajectory_step(state, trajectory_step)
        env, reply = state["graded_env"], trajectory_step["response"].message
        calls = [{"name": call.name, "arguments": call.arguments} for call in reply.tool_calls or ()]
        await _call(env, env.step, extract_action(env.desk, _text(reply.content), calls))
        if env.verdict:
            state["final_env_response"] = [vf.UserMessage(content=env.message)]

    async def env_response(self, messages: vf.Messages, state: vf.State, **kwargs: Any) -> vf.Messages:
        return [vf.UserMessage(content=state["graded_env"].message)]

    @vf.cleanup
    async def leave_seat(self, state: vf.State) -> None:
        if env := state.pop("graded_env", None):
            outcome = env.verdict.outcome if env.verdict else "unfinished"
            state.update(score=env.score, outcome=outcome, step_rewards=env.rewards, episode_id=env.episode_id)
            await env.unblocked(env.close)


async def _call(env: GradedEnv, method: Callable[..., Any], *arguments: Any, **options: Any) -> None:
    try:
        await env.unblocked(method, *arguments, **options)
    except InvalidRequest:
        raise  # The caller's mistake, which would spoil every rollout alike.
    except DeskbenchError as error:
        raise vf.InfraError(str(error)) from error


def _text(content: Any) -> str:
    if isinstance(content, list):
        return "".join(dict(part).get("text", "") for part in content)
    return content or ""
