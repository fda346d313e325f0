"""For verifiers 0.3: any task as a `MultiTurnEnv`, for `vf-eval deskbench.adapters.verifiers`."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, TypeVar

from deskbench.adapters._cases import case_label, name_cases, row_options
from deskbench.adapters._extras import needs
from deskbench.adapters._graded_env import GradedEnv
from deskbench.adapters._replies import Replies, one_message, well_formed
from deskbench.desk import Json
from deskbench.errors import DeskbenchError, InvalidRequest

with needs("verifiers", "verifiers", "datasets"):
    import verifiers as vf
    from datasets import Dataset

T = TypeVar("T")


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
    level: int | None = None,
    language: str | None = None,
    kind: str | None = None,
    tools: str | None = None,
    **settings: Any,
) -> "DeskEnvironment":
    """`seeds` replaces both splits. `settings` go to `MultiTurnEnv`, and may hold a `dataset` or `eval_dataset`."""
    new_env = partial(GradedEnv, task_id, base_url, api_key, judge, version, level, language, kind)
    settings.setdefault("dataset", partial(_dataset, name_cases(split, cases, seeds)))
    settings.setdefault("eval_dataset", partial(_dataset, name_cases(eval_split, eval_cases, seeds)))
    if offered := Replies(new_env(), tools).native_tools:  # A wrong argument fails now, and not in every rollout.
        settings["tool_defs"] = offered
    return DeskEnvironment(new_env, tools=tools, rubric=vf.Rubric(funcs=[score]), **settings)


def _dataset(rows: list[Json]) -> Dataset:
    # The real prompt comes with the episode, because only a server can open an imported case.
    return Dataset.from_list([{"prompt": [{"role": "user", "content": case_label(row)}], "info": row} for row in rows])


def score(state: vf.State) -> float:
    return float(state.get("score", 0.0))


class DeskEnvironment(vf.MultiTurnEnv):
    """A rollout's state gains `score`, `outcome`, `step_rewards` and, on a server, `episode_id`."""

    def __init__(self, new_seat: Callable[[], GradedEnv], *, tools: str | None = None, **settings: Any) -> None:
        """`new_seat` makes the environment that one rollout plays."""
        super().__init__(**settings)
        self._new_env, self._tools = new_seat, tools

    async def setup_state(self, state: vf.State) -> vf.State:
        env = state["graded_env"] = self._new_env()
        await _call(env, env.reset, **row_options(state["input"], state.get("info")))
        # As in verifiers' own environments, a row's system message takes the place of `system_prompt`.
        own = [_text(message.content) for message in state["prompt"] if message.role == "system"]
        system_prompt = "\n\n".join(own) or self.system_prompt
        instructions = vf.SystemMessage(content=Replies(env, self._tools).system_message(system_prompt))
        state["prompt"] = [instructions, vf.UserMessage(content=env.message)]
        return state

    async def add_trajectory_step(self, state: vf.State, trajectory_step: vf.TrajectoryStep) -> None:
        """Plays the reply at once: `env_response` is never called for the last one that `max_turns` allows."""
        await super().add_trajectory_step(state, trajectory_step)
        env, reply = state["graded_env"], trajectory_step["response"].message
        calls = reply.tool_calls or []
        sent = [{"name": call.name, "arguments": call.arguments} for call in calls]
        played = await _call(env, Replies(env, self._tools).play, _text(reply.content), sent)
        answers: vf.Messages = [vf.UserMessage(content=one_message(played))]
        if calls:
            trajectory_step["completion"][-1].tool_calls = [
                call.model_copy(update={"arguments": well_formed(call.arguments)}) for call in calls
            ]
            answers = [
                vf.ToolMessage(tool_call_id=call.id, content=each.message)
                for call, each in zip(calls, played, strict=True)
            ]
        state["final_env_response" if env.verdict else "desk_answers"] = answers

    async def env_response(self, messages: vf.Messages, state: vf.State, **kwargs: Any) -> vf.Messages:
        return state["desk_answers"]

    @vf.cleanup
    async def leave_seat(self, state: vf.State) -> None:
        if env := state.pop("graded_env", None):
            state.update(env.result)
            await env.unblocked(env.close)


async def _call(env: GradedEnv, method: Callable[..., T], *arguments: Any, **options: Any) -> T:
    try:
        return await env.unblocked(method, *arguments, **options)
    except InvalidRequest:
        raise  # The caller's mistake, which would spoil every rollout alike.
    except DeskbenchError as error:
        raise vf.InfraError(str(error)) from error


def _text(content: Any) -> str:
    if isinstance(content, list):
        return "".join(dict(part).get("text", "") for part in content)
    return content or ""
