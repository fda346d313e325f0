"""Any task as an `environment_factory` for TRL's `GRPOTrainer`, which offers an environment's methods as tools."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import TYPE_CHECKING, Any

from pydantic import BaseModel

from deskbench.adapters._cases import name_cases, require_named_case, row_options
from deskbench.adapters._extras import needs
from deskbench.adapters._graded_env import GradedEnv
from deskbench.adapters._tool_methods import Method, declared_tool, kind_of_action, take_action
from deskbench.adapters._trl_exports import load_export
from deskbench.adapters._trl_lengths import completion_length
from deskbench.adapters.trl_chat import SYSTEM, opening_text, result_text
from deskbench.desk import Json, Tool
from deskbench.errors import DeskbenchError, InvalidRequest
from deskbench.options import read_options
from deskbench.registry import find_task, get_desk
from deskbench.tool_calls import CASE_OVER

if TYPE_CHECKING:
    from datasets import Dataset

__all__ = ["DeskTools", "SchemeTools", "completion_length", "dataset", "environment_factory", "load_export"]

_PROMPT = (
    {"role": "system", "content": SYSTEM},
    {"role": "user", "content": ""},  # The trainer adds what `reset` returns.
)


def environment_factory(
    task_id: str = "walk_in",
    base_url: str | None = None,
    api_key: str | None = None,
    judge: str | None = None,
    version: int | None = None,
    level: int | None = None,
    language: str | None = None,
    kind: str | None = None,
) -> Callable[[], "DeskTools"]:
    """`level`, `language` and `kind` hold for every row that does not name its own."""
    arguments = task_id, base_url, api_key, judge, version, level, language, kind
    env = GradedEnv(*arguments)
    if env.task.tools:
        return partial(_declared_tools_class(env.task.id, env.task.version), *arguments)
    return partial(_tools_class(env.desk.action_model, tuple(env.desk.tools)), *arguments)


def dataset(
    split: str = "train",
    cases: int = 10_000,
    seeds: Sequence[int] | None = None,
    level: int | None = None,
    language: str | None = None,
    kind: str | None = None,
) -> "Dataset":
    """A row names a case, so every rollout of a group plays the same one."""
    with needs("trl", "datasets"):
        from datasets import Dataset

    options = read_options({"level": level, "language": language, "kind": kind}).case_options
    return Dataset.from_list([{"prompt": list(_PROMPT), **row, **options} for row in name_cases(split, cases, seeds)])


class DeskTools:
    """One rollout. Any public method but `reset` and `get_reward` would become a tool."""

    def __init__(
        self,
        task_id: str,
        base_url: str | None,
        api_key: str | None,
        judge: str | None,
        version: int | None = None,
        level: int | None = None,
        language: str | None = None,
        kind: str | None = None,
    ) -> None:
        self._env = GradedEnv(task_id, base_url, api_key, judge, version, level, language, kind)
        self._failure: DeskbenchError | None = None

    @property
    def step_rewards(self) -> list[float]:
        self._env.wait_for_judge()
        return list(self._env.rewards)

    def reset(self, seed: int | None = None, split: str | None = None, index: int | None = None, **row: Any) -> str:
        require_named_case({"seed": seed, "split": split})
        self._failure = None
        self._env.reset(seed=seed, split=split, index=index, **row_options(row))
        return opening_text(self._env.desk, self._env.observation)

    def get_reward(self) -> float:
        """The score, or 0 if the model stopped before the end."""
        if self._failure:
            raise self._failure
        self._env.wait_for_judge()
        return self._env.score

    def _play(self, action: Json) -> str:
        if self._env.verdict:
            return CASE_OVER
        try:
            # The trainer calls tools one at a time, so waiting here would have a batch judged one at a time.
            self._env.start_step(action)
        except InvalidRequest:
            raise
        except DeskbenchError as failure:
            # The trainer shows a tool's error to the model and goes on, so a lost server would be learnt as a 0.
            self._failure = failure
            raise
        return result_text(self._env.desk, self._env.observation, self._env.verdict is not None)


@cache
def _tools_class(action_model: type[BaseModel], tools: tuple[Tool, ...]) -> type[DeskTools]:
    methods = [kind_of_action(tool) for tool in tools] or [take_action(action_model)]
    return _class_with(action_model.__name__.removesuffix("Action"), methods)


@cache
def _declared_tools_class(task_id: str, version: int) -> type[DeskTools]:
    tools = find_task(task_id, version)[1].tools
    for tool in tools:
        if tool.name.startswith("_") or hasattr(DeskTools, tool.name):
            raise InvalidRequest(f"TRL cannot offer a tool named {tool.name}: the name has another use there.")
    return _class_with(task_id.title().replace("_", ""), [declared_tool(tool) for tool in tools])


def _class_with(name: str, methods: list[Method]) -> type[DeskTools]:
    """The trainer logs the reward under the class's name."""
    return type(f"{name}Tools", (DeskTools,), {each.__name__: each for each in methods} | {"__module__": __name__})


_scheme_desk = get_desk("schemeenv")
SchemeTools = _tools_class(_scheme_desk.action_model, tuple(_scheme_desk.tools))
