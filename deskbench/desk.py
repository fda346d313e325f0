"""The contract that every desk keeps."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, NamedTuple, TypeVar

from pydantic import BaseModel

from deskbench.errors import Conflict, InvalidRequest, quoted
from deskbench.verdict import Mark, Rubric, Verdict

Json = dict[str, Any]
Policy = Callable[[Json], Json]
"""An observation in, an action out. One policy plays one episode, so it may remember what it saw."""

StateT = TypeVar("StateT")


@dataclass(frozen=True)
class ToolSpec:
    """One tool of a task. `parameters` is the JSON Schema of its arguments, which are an object."""

    name: str
    description: str
    parameters: Json


@dataclass(frozen=True)
class Task:
    id: str
    version: int
    """Raised by any change to what the task generates or pays."""
    title: str
    summary: str
    max_steps: int
    mix: Mapping[str, float]
    """Each kind of case with its share; the shares add up to 1."""
    suite: str | None = None
    """Such as `hard`, or None for a practice task. It is a label: `registry.SUITE_TASKS` says what is ranked."""
    judged: bool = False
    """Whether `Desk.rubric` has questions for the LLM judge."""
    case_version: int = 1
    """Salts the draw, and is raised only when the cases change. Versions that share it give a seed the same case."""
    tools: tuple[ToolSpec, ...] = ()
    """With any, the task's action is `{"tool": NAME, "arguments": {...}}`: see `deskbench.tool_calls`."""
    options: Mapping[str, Sequence[Any]] = field(default_factory=dict)
    """Which of the reset options `level` and `language` it takes, with the values of each. None changes the mix."""
    holds_back: bool = False
    """Whether it keeps wordings, names and rules for the seeds of `cases.is_held_back`, and so has a `test` split."""


class Case(NamedTuple):
    """A persona. `facts` is plain JSON and holds all that `start` needs, so a stored case replays without its seed."""

    task_id: str
    task_version: int
    kind: str
    facts: Json


class Remark(NamedTuple):
    """What is new in a state: the opening line, or the reply to the last action and the desk's notes on that action."""

    reply: str
    notes: Json


class PrivilegedPolicy(ABC):
    """A policy that is told what each text that it is shown means, so that it need not parse the words."""

    @abstractmethod
    def read(self, meaning: Any) -> None:
        """Called before each observation, with `Desk.meaning` of the state that it shows."""

    @abstractmethod
    def __call__(self, observation: Json) -> Json: ...


@dataclass(frozen=True)
class Baseline:
    """A built-in agent. The audit holds its mean score on each task within `floor` and `ceilings[task]`."""

    summary: str
    make: Callable[[int], Policy]
    """Builds the policy for one episode. The number seeds the policy's own choices and is unrelated to the case."""
    ceilings: Mapping[str, float] = field(default_factory=dict)
    floor: float = 0.0
    privileged: bool = False
    """Whether `make` gives a `PrivilegedPolicy`. It plays only where the case is at hand, so never a submission."""


class Tool(NamedTuple):
    """A kind of action, for trainers that offer a model tools. It takes one argument, which is text."""

    name: str
    summary: str
    argument: str
    argument_help: str
    action: Callable[[str], Json]
    required: bool = True


class Buttons(NamedTuple):
    """A row of buttons on the play page. Each plays the fields in `fixed`, with its own value for `field`."""

    title: str
    field: str
    options: Mapping[str, str]
    """Each button's label and value."""
    fixed: Mapping[str, str]


class Desk(ABC, Generic[StateT]):
    """A pure environment: no clock, global random state, I/O or Django.

    States are immutable, and every observation is a fresh dict of plain JSON with `instructions` and `metadata`.
    One object plays one version of each of its tasks.
    """

    name: str
    title: str
    description: str
    tasks: Mapping[str, Task]
    """The newest version of each, in order: the classic tasks first."""
    earlier: Sequence["Desk[Any]"] = ()
    """This desk as it played earlier versions, the oldest first. Each has its own tasks, baselines and models."""
    parts: Sequence["Desk[Any]"] = ()
    """Desks of the same name that play further tasks, each with its own action, models, baselines and versions."""
    baselines: Mapping[str, Baseline]
    """Each plays every task in `tasks`. `oracle` and `random` are required."""
    action_model: type[BaseModel]
    observation_model: type[BaseModel]
    state_model: type[BaseModel]
    tools: Sequence[Tool] = ()
    """Without any, a trainer offers one tool whose arguments are the action's fields."""
    derived_criteria: Sequence[str] = ()
    """Criteria that are missed only because of a flag or another criterion. Reports do not list them as faults."""
    text_limits: Mapping[str, int] = {}
    """The most characters that a field of the action may have without wasting its step. The play page counts them."""

    @property
    def offered_tasks(self) -> Mapping[str, Task]:
        """Its own tasks, then those of its parts. `at_version` gives the desk that plays each."""
        return {id: task for desk in (self, *self.parts) for id, task in desk.tasks.items()}

    def kind_of(self, task_id: str, seed: int) -> str | None:
        """The kind of a seed's case at any level and in any language, if that is quicker to tell than to make it."""
        return None

    def part_for(self, task_id: str) -> "Desk[Any]":
        """The part that has this task, or else this desk."""
        for part in self.parts:
            if task_id in part.tasks:
                return part
        return self

    def versions(self, task_id: str) -> dict[int, "Desk[Any]"]:
        """Each installed version of a task with the desk that plays it, the oldest first."""
        newest = self.part_for(task_id)
        return {desk.tasks[task_id].version: desk for desk in (*newest.earlier, newest) if task_id in desk.tasks}

    def at_version(self, task_id: str, version: int | None) -> "Desk[Any]":
        """The desk that plays this version of the task. None means the newest."""
        task = self.tasks.get(task_id)
        if task is not None and version in (None, task.version):
            return self
        versions = self.versions(task_id)
        if not versions:
            raise InvalidRequest(f"Unknown task {quoted(task_id)}. Valid: {', '.join(self.offered_tasks)}.", "task_id")
        if version is None:
            return self.part_for(task_id)
        if version not in versions:
            valid = ", ".join(map(str, versions))
            raise InvalidRequest(f"{task_id} has no version {quoted(version)}. Installed: {valid}.", "version")
        return versions[version]

    def for_case(self, case: Case) -> "Desk[Any]":
        """The desk that plays a stored case under the version that it names.

        A practice task's case holds all that it needs, so it is played even after its task has changed or gone.
        """
        task = self.tasks.get(case.task_id)
        if task is not None and task.version == case.task_version:
            return self
        if (part := self.part_for(case.task_id)) is not self:
            return part.for_case(case)
        if desk := self.versions(case.task_id).get(case.task_version):
            return desk
        if task is None or task.suite is None:
            return self
        raise Conflict(
            f"This episode is of {task.id} version {case.task_version}, which is not installed. "
            "It can be read, but not played or graded again."
        )

    @abstractmethod
    def new_case(self, task_id: str, seed: int) -> Case:
        """A task with `options` is also given those that were asked for, by keyword, and keeps them in the facts."""

    @abstractmethod
    def start(self, case: Case) -> tuple[StateT, Json]:
        """The first state and observation."""

    @abstractmethod
    def read_action(self, raw: Json) -> Json:
        """The action as it is played and stored: only the desk's own fields, of bounded size.

        Reading the result again changes nothing. Raises `InvalidRequest` when a required field is absent or of the
        wrong type; bad play is for `step` to price.
        """

    @abstractmethod
    def step(self, state: StateT, action: Json) -> tuple[StateT, Json, float, bool]:
        """The next state, observation, reward and whether the episode is over. `action` comes from `read_action`."""

    @abstractmethod
    def remark(self, state: StateT) -> Remark: ...

    @abstractmethod
    def describe_state(self, state: StateT, reveal: bool) -> Json:
        """The desk's fields of the `state` route. Hidden facts appear only with `reveal`."""

    @abstractmethod
    def grade(self, state: StateT, marks: Mapping[str, Mark] | None = None) -> Verdict:
        """The grade of a finished episode: by the rules, or with the judge's marks for the rubric's questions."""

    def meaning(self, state: StateT) -> Any:
        """For privileged baselines: what the text that this state newly shows means, and nothing more."""
        raise NotImplementedError(f"{self.name} has no privileged baseline")

    def rubric(self, state: StateT) -> Rubric:
        """What the judge is asked about a finished episode of a judged task."""
        raise NotImplementedError(f"{self.name} has no judged task")

    def buttons(self, observation: Json) -> Sequence[Buttons]:
        """Moves that a person can play with one click. Without any, the play page shows a form for the action."""
        return ()

    def describe_case(self, case: Case) -> Json:
        """The case for a reader of its transcript, as plain JSON. Its keys are shown as titles."""
        return case.facts

    def explain_gap(self, total: float, score: float) -> str:
        """A sentence on why criteria that add up to `total` gave another score. Empty if the desk cannot say.

        For a grade of records, `total` is the share of them that are right.
        """
        return ""

    @abstractmethod
    def describe_action(self, action: Json) -> str:
        """The action as a transcript or a log shows it, such as `ask_question('age')`."""

    @abstractmethod
    def describe_observation(self, observation: Json) -> str:
        """One turn of a chat with a model that already has `instructions` and the earlier turns."""

    @abstractmethod
    def action_from_text(self, text: str) -> Json:
        """The action for model output that holds no JSON action: speech, or else an invalid step."""
