"""Any task as an `environment_factory` for TRL's `GRPOTrainer`, which offers an environment's methods as tools."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from inspect import Parameter, Signature
from typing import TYPE_CHECKING, Any

from pydantic import BaseModel

from deskbench.adapters._cases import name_cases
from deskbench.adapters._extras import needs
from deskbench.adapters._graded_env import GradedEnv
from deskbench.desk import Json, Tool
from deskbench.errors import DeskbenchError, InvalidRequest
from deskbench.registry import get_desk

if TYPE_CHECKING:
    from datasets import Dataset

__all__ = ["DeskTools", "SchemeTools", "dataset", "environment_factory"]

_PROMPT = (
    {"role": "system", "content": "Every action is a tool call, never JSON in your reply. Stop when the case is over."},
    {"role": "user", "content": ""},  # The trainer adds what `reset` returns.
)
_OVER = "The case is over."


def environment_factory(
    task_id: str = "walk_in",
    base_url: str | None = None,
    api_key: str | None = None,
    judge: str | None = None,
    version: int | None = None,
) -> Callable[[], "DeskTools"]:
    desk = GradedEnv(task_id, base_url, api_key, judge, version).desk
    return partial(_tools_class(desk.action_model, tuple(desk.tools)), task_id, base_url, api_key, judge, version)


def dataset(split: str = "train", cases: int = 10_000, seeds: Sequence[int] | None = None) -> "Dataset":
    """A row names a case, so every rollout of a group plays the same one."""
    with needs("trl", "datasets"):
        from datasets import Dataset

    return Dataset.from_list([{"prompt": list(_PROMPT), **row} for row in name_cases(split, cases, seeds)])


class DeskTools:
    """One rollout. Any public method but `reset` and `get_reward` would become a tool."""

    def __init__(
        self, task_id: str, base_url: str | None, api_key: str | None, judge: str | None, version: int | None = None
    ) -> None:
        self._env = GradedEnv(task_id, base_url, api_key, judge, version)
        self._failure: DeskbenchError | None = None

    @property
    def step_rewards(self) -> list[float]:
        self._env.wait_for_judge()
        return list(self._env.rewards)

    def reset(self, seed: int | None = None, split: str | None = None, index: int | None = None, **row: Any) -> str:
        if seed is None and split is None:
            raise InvalidRequest("A row needs `seed`, or `split` and `index`, so that a group plays one case.", "seed")
        task = self._env.task
        name = f"{task.id}@{task.version}"
        if row.get("task_id") not in (None, task.id, name):
            raise InvalidRequest(f"This factory plays {name}. Give the trainer one for each task and version.")
        self._failure = None
        self._env.reset(seed=seed, split=split, index=index)
        return f"{self._env.observation['instructions']}\n\n{self._env.message}"

    def get_reward(self) -> float:
        """The score, or 0 if the model stopped before the end."""
        if self._failure:
            raise self._failure
        self._env.wait_for_judge()
        return self._env.score

    def _play(self, action: Json) -> str:
        if self._env.verdict:
            return _OVER
        try:
            # The trainer calls tools one at a time, so waiting here would have a batch judged one at a time.
            self._env.start_step(action)
        except InvalidRequest:
            raise
        except DeskbenchError as failure:
            # The trainer shows a tool's error to the model and goes on, so a lost server would be learnt as a 0.
            self._failure = failure
            raise
        return f"{self._env.message}\n{_OVER}" if self._env.verdict else self._env.message


_Method = Callable[..., str]


@cache
def _tools_class(action_model: type[BaseModel], tools: tuple[Tool, ...]) -> type[DeskTools]:
    methods = {tool.name: _tool_method(tool) for tool in tools} or {"take_action": _take_action(action_model)}
    name = f"{action_model.__name__.removesuffix('Action')}Tools"
    return type(name, (DeskTools,), methods | {"__module__": __name__})


def _tool_method(tool: Tool) -> _Method:
    default = Parameter.empty if tool.required else ""
    argument = Parameter(tool.argument, Parameter.POSITIONAL_OR_KEYWORD, annotation=str, default=default)

    def method(self: DeskTools, *given: str, **named: str) -> str:
        bound = Signature([argument]).bind(*given, **named)
        return self._play(tool.action(bound.arguments.get(tool.argument, "")))

    return _described(method, tool.name, tool.summary, {argument: tool.argument_help})


def _take_action(action_model: type[BaseModel]) -> _Method:
    """For a desk that declares no tools: one whose arguments are the action's fields."""

    def method(self: DeskTools, **action: Any) -> str:
        return self._play(action)

    arguments = {}
    for name, field in action_model.model_fields.items():
        default = Parameter.empty if field.is_required() else None
        argument = Parameter(name, Parameter.KEYWORD_ONLY, annotation=field.annotation, default=default)
        arguments[argument] = field.description or name
    return _described(method, "take_action", "Play one turn.", arguments)


def _described(method: _Method, name: str, summary: str, arguments: dict[Parameter, str]) -> _Method:
    """The trainer reads a tool's schema from its name, signature, annotations and docstring."""
    method.__name__ = method.__qualname__ = name
    receiver = Parameter("self", Parameter.POSITIONAL_OR_KEYWORD)
    method.__signature__ = Signature([receiver, *arguments])  # type: ignore[attr-defined]
    method.__annotations__ = {argument.name: argument.annotation for argument in arguments} | {"return": str}
    lines = "".join(f"\n    {argument.name}: {help}" for argument, help in arguments.items())
    method.__doc__ = f"{summary}\n\nArgs:{lines}"
    return method


_scheme_desk = get_desk("schemeenv")
SchemeTools = _tools_class(_scheme_desk.action_model, tuple(_scheme_desk.tools))
