"""The scheme desk under the desk contract."""

from collections.abc import Mapping, Sequence
from copy import deepcopy
from typing import cast

from deskbench.cases import is_held_back
from deskbench.desk import Buttons, Case, Desk, Json, Remark
from deskbench.errors import Conflict, InvalidRequest, quoted
from deskbench.verdict import Mark, Verdict
from schemeenv.env import actions, controls
from schemeenv.env.agents.baselines import make_baselines
from schemeenv.env.chat import whole_turn
from schemeenv.env.classic import cases as classic_cases
from schemeenv.env.classic import visit as classic_visit
from schemeenv.env.counter import advance, observe, shown_noise, step_notes
from schemeenv.env.facts import BIT, PAPERS
from schemeenv.env.models import SchemeAction, SchemeObservation, SchemeState
from schemeenv.env.persona import describe_applicant
from schemeenv.env.scoring import FLOOR
from schemeenv.env.state import State
from schemeenv.env.walk_in.held_back import held_back_generator
from schemeenv.env.walk_in.tasks import WalkInTask, built_in_task, walk_in_version_of
from schemeenv.env.walk_in.versions import VERSIONS


class SchemeDesk(Desk[State]):
    name = "schemeenv"
    title = "Welfare scheme desk"
    description = (
        "Run a village counter for Indian welfare schemes: interview an applicant, check papers, and then enrol, "
        "reject or escalate. The rules are simplified, and are not eligibility advice."
    )
    action_model = SchemeAction
    observation_model = SchemeObservation
    state_model = SchemeState
    tools = controls.TOOLS
    earlier: Sequence["SchemeDesk"] = ()

    def __init__(self, practice: Sequence[WalkInTask] = (), walk_in_version: int | None = None) -> None:
        """Without `walk_in_version`, the desk plays the newest and holds the others in `earlier`."""
        if walk_in_version is None:
            *earlier, walk_in_version = VERSIONS
            self.earlier = [SchemeDesk(practice, version) for version in earlier]
        self.walk_in_version = walk_in_version
        walk_ins = [built_in_task(), *practice]
        self._generators = {task.id: generator for task, generator in walk_ins}
        self.tasks = classic_cases.TASKS | {each.task.id: each.under(walk_in_version) for each in walk_ins}
        schemes = dict.fromkeys(scheme.name for _, generator in walk_ins for scheme in generator.rulebook)
        self.baselines = make_baselines(schemes, self._generators)

    def new_case(self, task_id: str, seed: int) -> Case:
        if task_id in classic_cases.TASKS:
            return classic_cases.new_case(task_id, seed)
        if task_id in self._generators:
            task = self.tasks[task_id]
            generator = held_back_generator() if task.holds_back and is_held_back(seed) else self._generators[task_id]
            return generator.new_case(seed)._replace(task_version=task.version)
        raise InvalidRequest(f"Unknown task {quoted(task_id)}. Valid: {', '.join(self.tasks)}.", "task_id")

    def for_case(self, case: Case) -> "SchemeDesk":
        desk = cast(SchemeDesk, super().for_case(case))
        task = desk.tasks.get(case.task_id)
        if (task and task.version == case.task_version) or "rulebook" not in case.facts:
            return desk
        version = walk_in_version_of(case)
        return next((each for each in self.earlier if each.walk_in_version == version), self)

    def start(self, case: Case) -> tuple[State, Json]:
        walks_in = "rulebook" in case.facts
        state = VERSIONS[self.for_case(case).walk_in_version].start(case) if walks_in else classic_visit.start(case)
        return state, observe(state)

    def read_action(self, raw: Json) -> Json:
        return actions.read_action(raw)

    def step(self, state: State, action: Json) -> tuple[State, Json, float, bool]:
        if state.finding is not None:
            raise Conflict("The episode is over.")
        state, reward = advance(state, actions.interpret(action))
        return state, observe(state), reward, state.finding is not None

    def remark(self, state: State) -> Remark:
        return Remark(state.notification, step_notes(state))

    def describe_state(self, state: State, reveal: bool) -> Json:
        case = state.visit.case
        return {
            "task_id": case.task_id,
            "task_version": case.task_version,
            "known_profile": dict(state.known),
            "missing_data": list(state.missing),
            "documents_requested": [paper for paper in PAPERS if state.asked & BIT[paper]],
            "noise_queries": shown_noise(state),
            "redundant_queries": state.redundant,
            "is_terminated": state.finding is not None,
            "grader_score": state.score,
            "persona": deepcopy(case.facts) if reveal else None,
        }

    def grade(self, state: State, marks: Mapping[str, Mark] | None = None) -> Verdict:
        return state.visit.grade(state)

    def buttons(self, observation: Json) -> Sequence[Buttons]:
        return controls.buttons(observation)

    def describe_case(self, case: Case) -> Json:
        return describe_applicant(case.facts)

    def explain_gap(self, total: float, score: float) -> str:
        return f"A decision that scores keeps at least {FLOOR:.2f}." if total < score == FLOOR else ""

    def describe_action(self, action: Json) -> str:
        return actions.describe_action(action)

    def describe_observation(self, observation: Json) -> str:
        metadata = observation["metadata"]
        if metadata["task_id"] in classic_cases.TASKS:
            return whole_turn(observation)
        desk = cast(SchemeDesk, self.versions(metadata["task_id"]).get(metadata["task_version"], self))
        return VERSIONS[desk.walk_in_version].describe_turn(observation)

    def action_from_text(self, text: str) -> Json:
        return actions.read_action({"action_type": "no_action", "value": text})
