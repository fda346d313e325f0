"""Any task as an `environment_factory` for TRL's `GRPOTrainer`, which offers an environment's methods as tools."""

import inspect
from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import TYPE_CHECKING, Any

from pydantic import BaseModel

from deskbench.adapters._cases import name_cases
from deskbench.adapters._extras import needs
from deskbench.adapters._seat import Seat
from deskbench.desk import Json
from deskbench.errors import DeskbenchError, InvalidRequest

if TYPE_CHECKING:
    from datasets import Dataset

__all__ = ["DeskTools", "SchemeTools", "dataset", "environment_factory"]

_PROMPT = (
    {"role": "system", "content": "Every action is a tool call, never JSON in your reply. Stop when the case is over."},
    {"role": "user", "content": ""},  # The trainer adds what `reset` returns.
)
_OVER = "The case is over."


def environment_factory(
    task_id: str = "walk_in", base_url: str | None = None, api_key: str | None = None, judge: str | None = None
) -> Callable[[], "DeskTools"]:
    desk = Seat(task_id, base_url, api_key, judge).desk
    tools = SchemeTools if desk.name == "schemeenv" else _one_tool(desk.action_model)
    return partial(tools, task_id, base_url, api_key, judge)


def dataset(split: str = "train", cases: int = 10_000, seeds: Sequence[int] | None = None) -> "Dataset":
    """A row names a case, so every rollout of a group plays the same one."""
    with needs("trl", "datasets"):
        from datasets import Dataset

    return Dataset.from_list([{"prompt": list(_PROMPT), **row} for row in name_cases(split, cases, seeds)])


class DeskTools:
    """One rollout. Any public method but `reset` and `get_reward` would become a tool."""

    def __init__(self, task_id: str, base_url: str | None, api_key: str | None, judge: str | None) -> None:
        self._seat = Seat(task_id, base_url, api_key, judge)
        self._failure: DeskbenchError | None = None

    @property
    def step_rewards(self) -> list[float]:
        return list(self._seat.rewards)

    def reset(self, seed: int | None = None, split: str | None = None, index: int | None = None, **row: Any) -> str:
        if seed is None and split is None:
            raise InvalidRequest("A row needs `seed`, or `split` and `index`, so that a group plays one case.", "seed")
        if row.get("task_id") not in (None, self._seat.task.id):
            raise InvalidRequest(f"This factory plays {self._seat.task.id}. Give the trainer one for each task.")
        self._failure = None
        self._seat.reset(seed=seed, split=split, index=index)
        return f"{self._seat.observation['instructions']}\n\n{self._seat.message}"

    def get_reward(self) -> float:
        """The score, or 0 if the model stopped before the end."""
        if self._failure:
            raise self._failure
        return self._seat.score

    def _play(self, action: Json) -> str:
        if self._seat.verdict:
            return _OVER
        try:
            self._seat.step(action)
        except InvalidRequest:
            raise
        except DeskbenchError as failure:
            # The trainer shows a tool's error to the model and goes on, so a lost server would be learnt as a 0.
            self._failure = failure
            raise
        return f"{self._seat.message}\n{_OVER}" if self._seat.verdict else self._seat.message


class SchemeTools(DeskTools):
    def ask_question(self, field: str) -> str:
        """Ask the applicant about one field.

        Args:
            field: A name from missing_data, such as age.
        """
        return self._play({"action_type": "ask_question", "value": field})

    def request_document(self, document: str) -> str:
        """See one of the applicant's documents.

        Args:
            document: Its name, such as aadhaar_card.
        """
        return self._play({"action_type": "request_document", "value": document})

    def approve_scheme(self, scheme: str) -> str:
        """Enrol the applicant in a scheme. This ends the case.

        Args:
            scheme: Its name in the rulebook.
        """
        return self._play({"action_type": "approve_scheme", "value": scheme})

    def reject_applicant(self, reason: str = "") -> str:
        """Turn the applicant down. This ends the case.

        Args:
            reason: Why no scheme applies.
        """
        return self._play({"action_type": "reject_applicant", "value": reason})

    def escalate(self, reason: str = "") -> str:
        """Hand the case to a senior officer. This ends the case.

        Args:
            reason: What needs review.
        """
        return self._play({"action_type": "escalate", "value": reason})


@cache
def _one_tool(action_model: type[BaseModel]) -> type[DeskTools]:
    """For any other desk: `take_action`, whose arguments are the action's fields."""

    def take_action(self: DeskTools, **action: Any) -> str:
        return self._play(action)

    fields, parameter = action_model.model_fields, inspect.Parameter
    parameters = [
        parameter(name, parameter.KEYWORD_ONLY, annotation=field.annotation).replace(
            default=parameter.empty if field.is_required() else None
        )
        for name, field in fields.items()
    ]
    receiver = parameter("self", parameter.POSITIONAL_ONLY)
    take_action.__signature__ = inspect.Signature([receiver, *parameters])  # type: ignore[attr-defined]
    take_action.__annotations__ = {name: field.annotation for name, field in fields.items()} | {"return": str}
    arguments = "".join(f"\n    {name}: {field.description or name}" for name, field in fields.items())
    take_action.__doc__ = f"Play one turn.\n\nArgs:{arguments}"
    return type(f"{action_model.__name__}Tools", (DeskTools,), {"take_action": take_action})
