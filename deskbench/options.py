"""Reset options, and the task and seed that they name."""

from secrets import randbits
from typing import Any, Literal, NamedTuple

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from deskbench.cases import MAX_SEED, split_seed
from deskbench.desk import Desk, Task
from deskbench.errors import InvalidRequest, quoted
from deskbench.registry import find_task


class ResetOptions(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, frozen=True)

    task_id: str | None = Field(
        default=None, description="The task. Without it, `seed` picks one of the classic tasks."
    )
    seed: int | None = Field(
        default=None, ge=0, le=MAX_SEED, description="Fixes the persona. Without it the persona is fresh."
    )
    split: str | None = Field(default=None, description="`train`, `dev` or an imported set; names a case with `index`.")
    index: int | None = Field(default=None, ge=0, lt=2**31, description="A case of `split` or of `submission`, from 0.")
    judge: Literal["off", "background", "wait"] | None = Field(
        default=None, description="How the LLM judge takes part."
    )
    submission: str | None = Field(default=None, description="A ranked submission's id; needs `index`.")
    resume: str | None = Field(default=None, description="An episode's id: go on with it.")
    episode_id: str | None = Field(default=None, max_length=1000, description="Your own label, echoed by `state`.")
    session_id: Any = Field(default=None, description="Accepted and ignored.")


class Base(NamedTuple):
    """What a base URL or a client plays: one task, one desk, or (`any_desk`) whichever task is named."""

    desk: Desk[Any]
    task_id: str | None = None
    any_desk: bool = False


# For each way to name an episode, the options that would contradict it.
_EXCLUSIVE = {
    "resume": ("submission", "seed", "split", "index"),
    "submission": ("seed", "task_id", "split"),
    "split": ("seed",),
}


def read_options(raw: Any) -> ResetOptions:
    if not isinstance(raw, dict):
        raise InvalidRequest("Reset options must be a JSON object.", kind="dict_type")
    try:
        options = ResetOptions.model_validate(raw)
    except ValidationError as error:
        raise _first_problem(error) from None
    for name, others in _EXCLUSIVE.items():
        if raw.get(name) is not None:
            for other in others:
                if raw.get(other) is not None:
                    raise InvalidRequest(f"`{other}` cannot be used with `{name}`.", other)
    if options.submission is not None and options.index is None:
        raise InvalidRequest("`submission` needs `index`.", "index", kind="missing")
    if options.index is not None and options.split is None and options.submission is None:
        raise InvalidRequest("`index` needs `split` or `submission`.", "index")
    return options


def _first_problem(error: ValidationError) -> InvalidRequest:
    problem = error.errors(include_url=False, include_input=False)[0]
    name = str(problem["loc"][0])[:60] if problem["loc"] else "options"
    if problem["type"] == "extra_forbidden":
        message = f"Unknown option {quoted(name)}. Valid: {', '.join(ResetOptions.model_fields)}."
    else:
        message = f"`{name}`: {problem['msg']}."
    return InvalidRequest(message, name, kind=problem["type"])


def choose_task(base: Base, options: ResetOptions) -> tuple[Desk[Any], Task]:
    desk, task_id = base.desk, options.task_id
    if task_id is None:
        return desk, desk.tasks[base.task_id] if base.task_id else _default_task(desk, options)
    if base.any_desk:
        return find_task(task_id)
    if task_id not in desk.tasks or base.task_id not in (None, task_id):
        valid = base.task_id or ", ".join(desk.tasks)
        raise InvalidRequest(f"Unknown task {quoted(task_id)} here. Valid: {valid}.", "task_id")
    return desk, desk.tasks[task_id]


def _default_task(desk: Desk[Any], options: ResetOptions) -> Task:
    tasks = list(desk.tasks.values())
    if options.split is not None:
        return next((task for task in tasks if task.suite == "hard"), tasks[0])
    if options.seed is None:
        return tasks[0]
    classic = [task for task in tasks if task.suite == "classic"] or tasks
    return classic[(options.seed - 1) % len(classic)]


def choose_seed(options: ResetOptions) -> int:
    if options.split is not None:
        if options.index is None:
            raise InvalidRequest("`split` needs `index`.", "index", kind="missing")
        return split_seed(options.split, options.index)
    return randbits(63) if options.seed is None else options.seed
