"""A whole desk in one file: check a receipt, inspect an item, and refund it or refuse."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from pydantic import BaseModel, Field

from deskbench.desk import Baseline, Case, Desk, Json, Policy, Remark, Task
from deskbench.dice import Dice
from deskbench.errors import InvalidRequest
from deskbench.verdict import Mark, Verdict

MOVES = ("check_receipt", "inspect_item", "refund", "refuse")
DAYS_ALLOWED = 30
INSTRUCTIONS = (
    f"You run a shop's returns counter. Refund an undamaged item bought at most {DAYS_ALLOWED} days ago, and refuse "
    "any other. A decision counts only once you have seen what proves it. "
    f'Reply with one JSON action a turn, such as {{"move": "check_receipt"}}. Moves: {", ".join(MOVES)}.'
)
TASK = Task(
    id="return_request",
    version=1,
    title="Return request",
    summary="Decide whether an item can be refunded.",
    max_steps=4,
    mix={"refundable": 0.5, "late": 0.25, "damaged": 0.25},
)


class ReturnsAction(BaseModel):
    move: str = Field(description=f"One of {', '.join(MOVES)}.")


class ReturnsState(BaseModel):
    seen: dict[str, Any]


class ReturnsObservation(ReturnsState):
    message: str
    instructions: str
    metadata: dict[str, Any]


class Visit(NamedTuple):
    case: Case
    seen: Json
    moves: tuple[str, ...] = ()
    message: str = "A customer wants to return a kettle."


def proven_decision(seen: Json) -> str | None:
    if seen.get("days", 0) > DAYS_ALLOWED or seen.get("damaged"):
        return "refuse"
    return "refund" if len(seen) == 2 else None


def oracle(observation: Json) -> Json:
    seen = observation["seen"]
    return {"move": proven_decision(seen) or ("inspect_item" if "days" in seen else "check_receipt")}


def random_policy(seed: int) -> Policy:
    dice = Dice("returns", seed)
    return lambda observation: {"move": dice.pick(MOVES)}


class ReturnsDesk(Desk[Visit]):
    name = "returns"
    title = "Returns counter"
    description = "Check a receipt, inspect an item, and refund it or refuse."
    tasks = {TASK.id: TASK}
    baselines = {
        "oracle": Baseline("Looks until a decision is proven.", lambda seed: oracle, floor=1.0),
        "random": Baseline("Moves at random.", random_policy, ceilings={TASK.id: 0.25}),
    }
    action_model = ReturnsAction
    observation_model = ReturnsObservation
    state_model = ReturnsState

    def new_case(self, task_id: str, seed: int) -> Case:
        dice = Dice(task_id, TASK.case_version, seed)
        kind = dice.weighted(TASK.mix)
        days = dice.between(DAYS_ALLOWED + 1, 60) if kind == "late" else dice.between(1, DAYS_ALLOWED)
        return Case(task_id, TASK.version, kind, {"days": days, "damaged": kind == "damaged"})

    def start(self, case: Case) -> tuple[Visit, Json]:
        visit = Visit(case, {})
        return visit, observe(visit)

    def read_action(self, raw: Json) -> Json:
        if not isinstance(raw.get("move"), str):
            raise InvalidRequest(f"An action needs `move`: one of {', '.join(MOVES)}.", "move")
        return {"move": raw["move"][:100]}

    def step(self, state: Visit, action: Json) -> tuple[Visit, Json, float, bool]:
        move, facts, seen = action["move"], state.case.facts, dict(state.seen)
        if move == "check_receipt":
            seen["days"], message = facts["days"], f"It was bought {facts['days']} days ago."
        elif move == "inspect_item":
            seen["damaged"], message = facts["damaged"], "It is dented." if facts["damaged"] else "It is as new."
        else:
            message = "The customer leaves." if move in MOVES else f"Valid moves: {', '.join(MOVES)}."
        visit = Visit(state.case, seen, (*state.moves, move), message)
        done = move in ("refund", "refuse") or len(visit.moves) == TASK.max_steps
        return visit, observe(visit), self.grade(visit).score if done else 0.0, done

    def grade(self, state: Visit, marks: Mapping[str, Mark] | None = None) -> Verdict:
        decision = state.moves[-1]
        if decision not in ("refund", "refuse"):
            return Verdict(0.0, "timeout", "No decision was made.", truncated=True)
        if decision == proven_decision(state.seen):
            return Verdict(1.0, "correct", f"It was right to {decision}.")
        return Verdict(0.0, "unproven", f"What was seen gives no ground to {decision}.")

    def remark(self, state: Visit) -> Remark:
        return Remark(state.message, {})

    def describe_state(self, state: Visit, reveal: bool) -> Json:
        return {"seen": dict(state.seen), "persona": dict(state.case.facts) if reveal else None}

    def describe_action(self, action: Json) -> str:
        return str(action["move"])

    def describe_observation(self, observation: Json) -> str:
        return str(observation["message"])

    def action_from_text(self, text: str) -> Json:
        return {"move": text.strip()}


def observe(visit: Visit) -> Json:
    metadata = {"task_id": visit.case.task_id, "task_version": visit.case.task_version}
    return {"seen": dict(visit.seen), "message": visit.message, "instructions": INSTRUCTIONS, "metadata": metadata}
