"""Who calls the play service, and what they ask of it: the bodies of `reset`, `step` and `batch`, checked."""

from typing import Any, NamedTuple

from deskbench.desk import Json
from deskbench.errors import DeskbenchError, InvalidRequest, TooLarge, quoted
from deskbench.options import ResetOptions, read_options
from deskbench.wire import MAX_BATCH_CALLS


class Caller(NamedTuple):
    user_id: int | None = None
    is_staff: bool = False
    origin: str = ""
    """The key, or else the address: whose latest episode a step with no id goes to."""
    is_worker: bool = False
    is_unlimited: bool = False
    """Known to have no daily allowance, which spares each reset a query."""

    def may_play(self, owner_id: int | None, purpose: str) -> bool:
        if self.is_worker:
            return True
        if owner_id is None:
            return purpose == "practice"
        return owner_id == self.user_id and purpose != "evaluation"


WORKER = Caller(is_staff=True, is_worker=True)
"""The site's own workers, which alone play the episodes of runs and of verified entries."""


class StepCall(NamedTuple):
    episode_id: str | None
    action: Json
    step_number: int | None = None
    usage: Json | None = None
    """Set by the site's own workers; never read from a request."""


Call = ResetOptions | StepCall


def read_step(body: Any) -> StepCall:
    """The action is under `action`, or flat beside the ids; the desk drops what is not its own."""
    if not isinstance(body, dict):
        raise InvalidRequest("A step must be a JSON object.", kind="dict_type")
    action = body.get("action", body)
    if not isinstance(action, dict):
        raise InvalidRequest("`action` must be a JSON object.", "action", kind="dict_type")
    id_field = "session_id" if body.get("episode_id") is None else "episode_id"
    episode_id = body.get(id_field)
    if episode_id is not None and not isinstance(episode_id, str):
        raise InvalidRequest(f"`{id_field}` must be a string.", id_field, kind="string_type")
    return StepCall(episode_id, action, read_step_number(body))


def read_step_number(body: Json) -> int | None:
    number = body.get("step_number")
    if number is not None and (type(number) is not int or number < 1):
        raise InvalidRequest("`step_number` must be a whole number, 1 for the first step.", "step_number")
    return number


def read_batch(body: Any) -> list[Call | DeskbenchError]:
    calls = body.get("calls") if isinstance(body, dict) else None
    if not isinstance(calls, list):
        raise InvalidRequest('A batch is {"calls": [...]}.', "calls", kind="list_type")
    if len(calls) > MAX_BATCH_CALLS:
        raise TooLarge(f"A batch holds at most {MAX_BATCH_CALLS} calls, and this one has {len(calls)}.")
    return [_read_call(call) for call in calls]


def _read_call(call: Any) -> Call | DeskbenchError:
    if not isinstance(call, dict):
        return InvalidRequest('A call is {"type": "reset" or "step", "data": {...}}.')
    kind, data = call.get("type"), call.get("data")
    try:
        if kind == "step":
            return read_step(data)
        if kind == "reset":
            return read_options({} if data is None else data)
    except DeskbenchError as error:
        return error
    return InvalidRequest(f"Unknown call type {quoted(kind)}. Valid: reset, step.")
