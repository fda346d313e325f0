"""Importing this registers `deskbench/<task>` with Inspect, for every task of every installed desk.

There is no `api_key` argument, because Inspect writes arguments to its log: set DESKBENCH_API_KEY.
"""

from collections.abc import Callable

from deskbench import desk
from deskbench.adapters._cases import case_label, name_cases, row_options
from deskbench.adapters._extras import needs
from deskbench.adapters._graded_env import GradedEnv, refuse_key_in_url
from deskbench.adapters._replies import Played, Replies, one_message
from deskbench.agents import ProviderFailed
from deskbench.registry import all_tasks, find_task

with needs("inspect", "inspect_ai"):
    from inspect_ai import Task, task
    from inspect_ai.dataset import MemoryDataset, Sample
    from inspect_ai.log import transcript
    from inspect_ai.model import ChatMessage, ChatMessageSystem, ChatMessageTool, ChatMessageUser, ModelOutput
    from inspect_ai.scorer import Score, Scorer, Target, mean, scorer, stderr
    from inspect_ai.solver import Generate, Solver, TaskState, solver
    from inspect_ai.tool import Tool, ToolCall, ToolDef, ToolParams

__all__ = ["desk_task"]

_GRADE = "deskbench:grade"


@solver
def play(
    task_id: str,
    base_url: str | None = None,
    judge: str | None = None,
    version: int | None = None,
    level: int | None = None,
    language: str | None = None,
    tools: str | None = None,
    kind: str | None = None,
) -> Solver:
    async def solve(state: TaskState, generate: Generate) -> TaskState:
        env = GradedEnv(task_id, base_url, judge=judge, version=version, level=level, language=language, kind=kind)
        replies = Replies(env, tools)
        try:
            await env.unblocked(env.reset, **row_options(state.metadata, state.metadata.get("case")))
            state.messages = [ChatMessageSystem(content=replies.instructions), ChatMessageUser(content=env.message)]
            state.tools.extend(map(_offered, replies.native_tools))
            while env.verdict is None:
                state = await generate(state, tool_calls="none")
                calls = _calls(state.output)
                # The text of a parse error quotes the arguments, which are then read as in every other adapter.
                sent = [{"name": call.function, "arguments": call.parse_error or call.arguments} for call in calls]
                played = await env.unblocked(replies.play, state.output.completion, sent)
                if env.verdict:  # Before the next message, at which a limit may end the sample.
                    state.store.set(_GRADE, _grade(env))
                for action, reward, _ in played:
                    if action is not None:
                        step: desk.Json = {"action": env.desk.describe_action(action), "reward": reward}
                        transcript().info(step, source="deskbench")
                state.messages.extend(_answers(calls, played))
        finally:
            env.close()
        return state

    return solve


def _offered(tool: desk.Json) -> Tool:
    async def never_run() -> str:
        # Inspect would check the arguments itself, and a bad call would then use no step.
        raise RuntimeError("The solver plays the calls.")

    parameters = ToolParams.model_validate(tool["parameters"])
    for name, argument in parameters.properties.items():
        argument.description = argument.description or name  # Inspect insists on one.
    return ToolDef(never_run, tool["name"], tool["description"], parameters).as_tool()


def _calls(output: ModelOutput) -> list[ToolCall]:
    if not output.choices or output.stop_reason == "model_length":
        # Inspect puts the provider's refusal where the reply would be, and it must not be played as one.
        raise ProviderFailed(output.error or output.completion or "The provider gave no reply.")
    return output.message.tool_calls or []


def _answers(calls: list[ToolCall], played: list[Played]) -> list[ChatMessage]:
    if not calls:
        return [ChatMessageUser(content=one_message(played))]
    return [
        ChatMessageTool(content=each.message, tool_call_id=call.id, function=call.function)
        for call, each in zip(calls, played, strict=True)
    ]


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
        level: int | None = None,
        language: str | None = None,
        tools: str | None = None,
        kind: str | None = None,
    ) -> Task:
        # A wrong argument fails now, and not in every sample.
        env = GradedEnv(ours.id, base_url, judge=judge, version=version, level=level, language=language, kind=kind)
        Replies(env, tools)
        version = env.task.version
        refuse_key_in_url(base_url, "Inspect")
        samples = [
            Sample(f"{ours.title}: {case_label(row)}", id=case_label(row), metadata={"case": row})
            for row in name_cases(split, cases, seeds)
        ]
        return Task(
            dataset=MemoryDataset(samples, name=ours.id),
            solver=play(ours.id, base_url, judge, version, level, language, tools, kind),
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
