"""The desk contract for an expert task. A subclass gives its task, its tools, and a case's facts and world."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any, Generic, NamedTuple

from deskbench.desk import Case, Desk, Json, Remark, Task
from deskbench.dice import Dice
from deskbench.errors import InvalidRequest, quoted
from deskbench.expert.handbook import CONTENTS, page_fact
from deskbench.expert.models import ToolObservation, ToolState
from deskbench.expert.records import PARTIAL_CREDIT, grade_records
from deskbench.expert.setting import Setting
from deskbench.expert.skills import SKILLS
from deskbench.expert.tools import BadCall, TypedTool, find_id, text, tool
from deskbench.expert.visit import Reply, Visit, WorldT
from deskbench.tool_calls import ToolAction, describe_tool_call, read_tool_call
from deskbench.verdict import Mark, Verdict

_FEW_STEPS = 5


@tool("Find page ids.", text("query", "In English."))
def search_handbook(visit: Visit[Any], query: str) -> Reply:
    hits = visit.world.handbook.search(query)
    return Reply(visit.world.handbook.describe_hits(hits), {page.id: page.title for page in hits})


@tool("Read a handbook page.", text("id"))
def read_page(visit: Visit[Any], id: str) -> Reply:
    handbook = visit.world.handbook
    id = find_id(id, [CONTENTS, *handbook.pages], "page")
    page = handbook.contents if id == CONTENTS else handbook.pages[id]
    return Reply(f"{page.title}\n{page.text}", page.meaning, (page_fact(id),))


@tool("End the case.")
def finish(visit: Visit[Any]) -> Reply:
    return Reply("The case is closed.")


def with_common_tools(*own: TypedTool) -> tuple[TypedTool, ...]:
    return (search_handbook, read_page, *own, finish)


class Told(NamedTuple):
    """`Desk.meaning` of an expert task."""

    call: Json | None
    """The action that was played. None in the opening."""
    meaning: Any
    """The reply's. In the opening, a pair: the meaning of `World.opening`, and each page's title by id."""


class ExpertDesk(Desk[Visit[WorldT]], Generic[WorldT]):
    """It plays one task, and is listed in the `parts` of the desk whose name it has."""

    action_model = ToolAction
    observation_model = ToolObservation
    state_model = ToolState

    task: Task
    typed_tools: Sequence[TypedTool]
    """From `with_common_tools`. `task.tools` has their specs."""
    instructions: str
    step_limits: Mapping[int, int]
    """By level. `task.max_steps` is the largest."""

    def __init__(self) -> None:
        self.tasks = {self.task.id: self.task}

    @abstractmethod
    def draw(self, seed: int, kind: str, level: int, held_back: bool) -> Json:
        """A case's facts. It is not told the language, which so cannot change them."""

    @abstractmethod
    def build_world(self, facts: Json) -> WorldT: ...

    def new_case(self, task_id: str, seed: int, level: int | None = None, language: str | None = None) -> Case:
        if task_id != self.task.id:
            raise InvalidRequest(f"Unknown task {quoted(task_id)}. Valid: {self.task.id}.", "task_id")
        setting = Setting.choose(task_id, seed, level, language)
        kind = self.kind_of(task_id, seed)
        facts = self.draw(seed, kind, setting.level, setting.held_back)
        return Case(task_id, self.task.version, kind, {"setting": setting._asdict(), **facts})

    def kind_of(self, task_id: str, seed: int) -> str:
        """The kinds have equal shares."""
        return Dice(task_id, "kind", seed).pick(tuple(self.task.mix))

    def start(self, case: Case) -> tuple[Visit[WorldT], Json]:
        world = self.build_world(case.facts)
        opening, contents = world.opening, world.handbook.contents
        limit = self.step_limits[world.setting.level]
        shown = f"{opening.text}\n\nThe handbook's contents:\n{contents.text}\n\nYou have {limit} steps."
        visit = Visit(world, opening._replace(text=shown, meaning=(opening.meaning, contents.meaning)))
        return visit, self._observe(visit)

    def read_action(self, raw: Json) -> Json:
        return read_tool_call(raw)

    def step(self, state: Visit[WorldT], action: Json) -> tuple[Visit[WorldT], Json, float, bool]:
        try:
            called = self._find_tool(action["tool"])
            reply = called.run(state, **called.check(action["arguments"]))
            visit = state.after(action, reply, finished=called is finish)
        except BadCall as refusal:
            visit = state.after(action, Reply(f"Error: {refusal}"), error=True)
        observation = self._observe(visit)
        return visit, observation, observation["reward"], observation["done"]

    def grade(self, state: Visit[WorldT], marks: Mapping[str, Mark] | None = None) -> Verdict:
        world = state.world
        verdict = grade_records(world.end_states, state.written, state.faults)
        # From the case and not from the play, so that every agent is reported on the same cases.
        needed = {skill for required in world.end_states[0] for skill in required.skills}
        tags = {
            "level": (str(world.setting.level),),
            "language": (world.setting.language,),
            "skill": tuple(skill for skill in SKILLS if skill in needed),
        }
        figures = world.figures([each.record for each in state.written])
        return verdict._replace(tags=tags, figures=figures, truncated=not state.finished and verdict.score < 1)

    def meaning(self, state: Visit[WorldT]) -> Told:
        return Told(state.call, state.reply.meaning)

    def remark(self, state: Visit[WorldT]) -> Remark:
        return Remark(state.reply.text, {"flags": ["bad_call"]} if state.error else {})

    def describe_state(self, state: Visit[WorldT], reveal: bool) -> Json:
        return {
            "level": state.world.setting.level,
            "language": state.world.setting.language,
            "records": [str(each.record) for each in state.written],
            "persona": state.world.facts if reveal else None,
        }

    def explain_gap(self, total: float, score: float) -> str:
        return f"Anything short of all keeps {PARTIAL_CREDIT:.0%} of that share." if score else ""

    def describe_action(self, action: Json) -> str:
        return describe_tool_call(action)

    def describe_observation(self, observation: Json) -> str:
        left = observation["steps_left"]
        warning = f"\n(Steps left: {left}.)" if left <= _FEW_STEPS and not observation["done"] else ""
        return f"{observation['result']}{warning}"

    def action_from_text(self, text: str) -> Json:
        return {"tool": "", "arguments": {"text": text}}

    @cached_property
    def _tools(self) -> dict[str, TypedTool]:
        return {each.name: each for each in self.typed_tools}

    def _find_tool(self, name: str) -> TypedTool:
        if name not in self._tools:
            problem = f"There is no tool {quoted(name)}" if name else "That was no tool call, and nobody heard it"
            valid = ", ".join(each.signature for each in self.typed_tools)
            raise BadCall(f'{problem}. A call is {{"tool": NAME, "arguments": {{...}}}}. Valid: {valid}.')
        return self._tools[name]

    def _observe(self, visit: Visit[WorldT]) -> Json:
        level, language = visit.world.setting[:2]
        steps_left = self.step_limits[level] - visit.steps
        done = visit.finished or steps_left == 0
        metadata: Json = {"task_id": self.task.id, "task_version": self.task.version}
        metadata |= {"level": level, "language": language}
        if done:
            verdict = self.grade(visit)
            metadata |= {"score": verdict.score, "graded_by": "rules", "details": verdict.details_json()}
        return {
            "task_id": self.task.id,
            "tool": visit.call["tool"] if visit.call else None,
            "result": visit.reply.text,
            "error": visit.error,
            "steps_left": steps_left,
            "done": done,
            "reward": metadata.get("score", 0.0),
            "instructions": self.instructions,
            "metadata": metadata,
        }
