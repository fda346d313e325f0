"""Importing this registers `deskbench/<task>` with Inspect, for every task of every installed desk.

There is no `api_key` argument, because Inspect writes arguments to its log: set DESKBENCH_API_KEY.
"""

from collections.abc import Callable

from deskbench import desk
from deskbench.adapters._cases import case_label, name_cases
from deskbench.adapters._extras import needs
from deskbench.adapters._graded_env import GradedEnv
from deskbench.agents import ProviderFailed, extract_action
from deskbench.client.urls import public_url
from deskbench.errors import InvalidRequest
from deskbench.registry import all_tasks, find_task

with needs("inspect", "inspect_ai"):
    from inspect_ai import Task, task
    from inspect_ai.dataset import MemoryDataset, Sample
    from inspect_ai.log import transcript
    from inspect_ai.model import ChatMessageSystem, ChatMessageUser, ModelOutput
    from inspect_ai.scorer import Score, Scorer, Target, mean, scorer, stderr
    from inspect_ai.solver import Generate, Solver, TaskState, solver

__all__ = ["desk_task"]

_GRADE = "deskbench:grade"


@solver
def play(task_id: str, base_url: str | None = None, judge: str | None = None, version: int | None = None) -> Solver:
    async def solve(state: TaskState, generate: Generate) -> TaskState:
        env = GradedEnv(task_id, base_url, judge=judge, version=version)
        try:
            await env.unblocked(env.reset, **state.metadata["case"])
            instructions = ChatMessageSystem(content=env.observation["instructions"])
            state.messages = [instructions, ChatMessageUser(content=env.message)]
            while env.verdict is None:
                state = await generate(state, tool_calls="none")
                action = _action(env, state.output)
                reward = await env.unblocked(env.step, action)
                if env.verdict:  # Before the next message, at which a limit may end the sample.
                    state.store.set(_GRADE, _grade(env))
                transcript().info({"action": env.desk.describe_action(action), "reward": reward}, source="deskbench")
                state.messages.append(ChatMessageUser(content=env.message))
        finally:
            env.close()
        return state

    return solve


def _action(env: GradedEnv, output: ModelOutput) -> desk.Json:
    if not output.choices or output.stop_reason == "model_length":
        # Inspect puts the provider's refusal where the reply would be, and it must not be played as one.
        raise ProviderFailed(output.error or output.completion or "The provider gave no reply.")
    calls = [{"name": call.function, "arguments": call.arguments} for call in output.message.tool_calls or ()]
    return extract_action(env.desk, output.completion, calls)


def _grade(env: GradedEnv) -> desk.Json:
    verdict = env.verdict
    assert verdict
    details = {"rewards": env.rewards, "criteria": verdict.criteria_json(), "episode_id": env.episode_id}
    return {"value": verdict.score, "answer": verdict.outcome, "explanation": verdict.explanation, "metadata": details}


@scorer(metrics=[mean(), stderr()])
def desk_score() -> Scorer:
    async def score(state: TaskState, target: Target) -> Score:
        if grade := state.store.get(_GRADE):
            return Score(**grade)
        return Score(value=0.0, answer="unfinished", explanation="A limit ended the sample before its episode.")

    return score


def _register(ours: desk.Task) -> Callable[..., Task]:
    def build(
        split: str = "dev",
        cases: int = 100,
        seeds: int | list[int] | None = None,
        base_url: str | None = None,
        judge: str | None = None,
        version: int | None = None,
    ) -> Task:
        # A wrong address or version fails now, and not in every sample.
        version = GradedEnv(ours.id, base_url, judge=judge, version=version).task.version
        if base_url and public_url(base_url) != base_url.rstrip("/"):
            raise InvalidRequest("Inspect logs `base_url`, so put the key in DESKBENCH_API_KEY.", "base_url")
        samples = [
            Sample(f"{ours.title}: {case_label(row)}", id=case_label(row), metadata={"case": row})
            for row in name_cases(split, cases, seeds)
        ]
        return Task(
            dataset=MemoryDataset(samples, name=ours.id),
            solver=play(ours.id, base_url, judge, version),
            scorer=desk_score(),
            version=version,
            fail_on_error=False,  # A sample whose provider failed has no score, and the others go on.
        )

    build.__name__, build.__doc__ = ours.id, ours.summary
    return task(name=ours.id)(build)


_TASKS = {ours.id: _register(ours) for _, ours in all_tasks().values()}


def desk_task(task_id: str, *, version: int | None = None, **arguments: object) -> Task:
    """The task that `inspect eval deskbench/<task_id>` runs, with its `-T` arguments."""
    ours = find_task(task_id, version)[1]
    return _TASKS[ours.id](version=ours.version, **arguments)
