"""Reset options, and the task and seed that they name."""

from secrets import randbelow
from typing import Any, Literal, NamedTuple

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from deskbench.cases import FIRST_HELD_BACK_SEED, MAX_SEED, check_case_options, find_case, split_seed
from deskbench.desk import Case, Desk, Json, Task
from deskbench.errors import InvalidRequest, quoted
from deskbench.registry import SUITE_TASKS, find_task, split_version

DECLARED_OPTIONS = ("level", "language")
"""Taken only by the tasks that declare them."""
CASE_OPTIONS = (*DECLARED_OPTIONS, "kind")
"""The options that shape a case."""


class ResetOptions(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, frozen=True)

    task_id: str | None = Field(
        default=None, description="The task. Without it, `seed` picks one of the classic tasks."
    )
    version: int | None = Field(
        default=None, ge=0, lt=2**31, description="The task's version. Without it, the one that `/metadata` lists."
    )
    seed: int | None = Field(
        default=None, ge=0, le=MAX_SEED, description="Fixes the persona. Without it the persona is fresh."
    )
    split: str | None = Field(
        default=None, description="`train`, `dev`, `test` or an imported set; names a case with `index`."
    )
    index: int | None = Field(default=None, ge=0, lt=2**31, description="A case of `split` or of `submission`, from 0.")
    level: int | None = Field(default=None, description="How hard the case is, for a task that has levels.")
    language: str | None = Field(default=None, description="What people speak, for a task that has languages.")
    kind: str | None = Field(default=None, description="The sort of case: one of the task's `mix` in `/metadata`.")
    judge: Literal["off", "background", "wait"] | None = Field(
        default=None, description="How the LLM judge takes part."
    )
    submission: str | None = Field(default=None, description="A ranked submission's id; needs `index`.")
    resume: str | None = Field(default=None, description="An episode's id: go on with it.")
    episode_id: str | None = Field(default=None, max_length=1000, description="Your own label, echoed by `state`.")
    session_id: Any = Field(default=None, description="Accepted and ignored.")

    @property
    def case_options(self) -> Json:
        return {name: value for name in CASE_OPTIONS if (value := getattr(self, name)) is not None}


class Base(NamedTuple):
    """What a base URL or a client plays: one task, one desk, or (`any_desk`) whichever task is named."""

    desk: Desk[Any]
    task_id: str | None = None
    any_desk: bool = False
    oldest: bool = False
    """Whether a reset that names no version plays the oldest, and not the newest."""

    def task(self, desk: Desk[Any], task_id: str, version: int | None = None) -> tuple[Desk[Any], Task]:
        if version is None and self.oldest:
            version = next(iter(desk.versions(task_id)))
        desk = desk.at_version(task_id, version)
        return desk, desk.tasks[task_id]


# For each way to name an episode, the options that would contradict it.
_EXCLUSIVE = {
    "resume": ("submission", "seed", "split", "index", "version", *CASE_OPTIONS),
    "submission": ("seed", "task_id", "split", "version", *CASE_OPTIONS),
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
    """The task that the options name, and the desk that plays that version of it."""
    desk, task_id, version = base.desk, options.task_id, options.version
    if task_id is None:
        return base.task(desk, base.task_id or _default_task_id(desk, options), version)
    if task_id not in desk.tasks and task_id not in desk.offered_tasks:
        task_id, version = split_version(task_id, version)
    if base.any_desk:
        desk = find_task(task_id)[0]
    elif task_id not in desk.part_for(task_id).tasks or base.task_id not in (None, task_id):
        valid = base.task_id or ", ".join(desk.offered_tasks)
        raise InvalidRequest(f"Unknown task {quoted(task_id)} here. Valid: {valid}.", "task_id")
    return base.task(desk, task_id, version)


def _default_task_id(desk: Desk[Any], options: ResetOptions) -> str:
    if options.split is not None:
        return _tasks_in_suite(desk, "hard")[0]
    if options.seed is None:
        return next(iter(desk.tasks))
    classic = _tasks_in_suite(desk, "classic")
    return classic[(options.seed - 1) % len(classic)]


def _tasks_in_suite(desk: Desk[Any], suite: str) -> list[str]:
    """A desk that has no part in the declared suite goes by its own labels, or else offers all its tasks."""
    return (
        [task_id for task_id in SUITE_TASKS[suite] if task_id in desk.tasks]
        or [task.id for task in desk.tasks.values() if task.suite == suite]
        or list(desk.tasks)
    )


def choose_seed(options: ResetOptions) -> int:
    if options.split is not None:
        if options.index is None:
            raise InvalidRequest("`split` needs `index`.", "index", kind="missing")
        return split_seed(options.split, options.index)
    # A trainer's fresh cases must not show it what `test` holds back.
    return randbelow(FIRST_HELD_BACK_SEED) if options.seed is None else options.seed


def choose_case(desk: Desk[Any], task: Task, options: ResetOptions) -> tuple[Case, int]:
    """The generated case that the options name, and its seed."""
    return find_case(desk, task.id, choose_seed(options), options.case_options)


def refuse_case_options(task: Task, options: ResetOptions) -> None:
    """For an imported set, whose cases are as they were written."""
    # Such a set may have kinds of its own, so the task's would be no help.
    check_case_options(task, {name: value for name, value in options.case_options.items() if name != "kind"})
    for name in options.case_options:
        raise InvalidRequest(f"`{name}` cannot be used with an imported set.", name)
