"""What single and vector clients share, sync or async."""

import operator
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar, Generic
from uuid import UUID

from pydantic import BaseModel, ValidationError
from typing_extensions import Self, TypeVar

from deskbench.cases import MAX_SEED
from deskbench.client.address import read_address
from deskbench.client.local import local_base
from deskbench.client.record import as_record
from deskbench.client.remote import Server
from deskbench.desk import Desk, Json
from deskbench.errors import InvalidRequest
from deskbench.options import Base
from deskbench.registry import all_tasks
from deskbench.wire import clean

if TYPE_CHECKING:
    from deskbench.client.links import AsyncLink, Link

ActionT = TypeVar("ActionT", default=Json)
ObservationT = TypeVar("ObservationT", default=Json)
StateT = TypeVar("StateT", default=Json)

_DEPTH = 2  # On the wire, an action lies within the request's object.


@dataclass(slots=True)
class StepResult(Generic[ObservationT]):
    observation: ObservationT
    reward: float
    done: bool


class Client:
    """A subclass for one desk names the desk and its models. Without them, observations and states are dicts."""

    desk_name: ClassVar[str | None] = None
    observation_model: ClassVar[type[BaseModel] | None] = None
    state_model: ClassVar[type[BaseModel] | None] = None

    def __init__(
        self,
        base_url: str | None = None,
        *,
        api_key: str | None = None,
        desk: str | Desk[Any] | None = None,
        timeout: float = 60.0,
        patience: float = 120.0,
    ) -> None:
        """Plays in this process unless given a `base_url`.

        `timeout` is the seconds to wait for one reply, and `patience` how long to retry a server that is away or busy.
        """
        self._desk = desk or self.desk_name
        self._timeout = timeout
        self._typed_observation = _reader(self.observation_model)
        self._server: Server | None = None
        if base_url is not None:
            name = self._desk.name if isinstance(self._desk, Desk) else self._desk
            self._address = read_address(base_url, name, api_key)
            self._server = Server(self._address, patience)

    @cached_property
    def _base(self) -> Base:
        return local_base(self._desk)

    def _typed_state(self, state: Json) -> Any:
        if self.state_model and _has_tools(state["task_id"]):
            return as_record(state)
        return _reader(self.state_model)(state)


class SyncClient(Client):
    @cached_property
    def _link(self) -> "Link":
        from deskbench.client.links import Link  # httpx and websockets are slow to import.

        return Link(self._address, self._timeout)

    def close(self) -> None:
        """Drops the connection. An open episode stays on the server, and can be resumed."""
        if self._server:
            self._link.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


class AsyncClient(Client):
    @cached_property
    def _link(self) -> "AsyncLink":
        from deskbench.client.links import AsyncLink

        return AsyncLink(self._address, self._timeout)

    async def close(self) -> None:
        if self._server:
            await self._link.close()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self.close()


def _reader(model: type[BaseModel] | None) -> Callable[[Json], Any]:
    if model is None:
        return lambda value: value
    # The validator itself: `model_validate` around it costs a noticeable share of an in-process step.
    validate = model.__pydantic_validator__.validate_python

    def read(value: Json) -> Any:
        try:
            return validate(value)
        except ValidationError:
            if _has_tools(value.get("task_id")):
                return as_record(value)
            raise

    return read


def _has_tools(task_id: Any) -> bool:
    """Such a task has models of its own, so its desk's typed client gives plain records for it."""
    return task_id in all_tasks() and bool(all_tasks()[task_id][1].tools)


def action_json(action: Any) -> Json:
    if isinstance(action, dict):
        return action if _is_plain(action) else clean(action, _DEPTH)
    if isinstance(action, BaseModel):
        fields = action.__dict__
        return fields if _is_plain(fields) else clean(action.model_dump(warnings=False), _DEPTH)
    if isinstance(action, Mapping):
        return clean(dict(action), _DEPTH)
    raise InvalidRequest(f"An action is a dict or an action model, not {type(action).__name__}.", "action")


def options_json(options: Json) -> Json:
    return options if _is_plain(options) else clean({name: _option(value) for name, value in options.items()})


def _is_plain(fields: Json) -> bool:
    """Whether `clean` would change nothing. Most calls are such, and asking costs far less than the copy."""
    for name, value in fields.items():
        if type(name) is not str or not name.isascii():
            return False
        if type(value) is str:
            if not value.isascii() or "\x00" in value:
                return False
        elif value is not None and not (type(value) is int and 0 <= value <= MAX_SEED):
            return False
    return True


def _option(value: Any) -> Any:
    if isinstance(value, UUID):
        return str(value)
    if not isinstance(value, int) and hasattr(value, "__index__"):  # NumPy's integers
        return operator.index(value)
    return value
