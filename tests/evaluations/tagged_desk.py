"""A desk of one step whose grades carry everything that a verdict can: pay the sum that the clerk is told, or not."""

from typing import Any

from pydantic import BaseModel

from deskbench.desk import Baseline, Case, Desk, Remark, Task
from deskbench.dice import Dice
from deskbench.verdict import Criterion, GradedRecord, Verdict

TASK = Task(
    "payout",
    1,
    "Payout",
    "Pay what is due.",
    max_steps=1,
    mix={"pension": 0.5, "wage": 0.5},
    options={"level": (1, 2), "language": ("en", "hi")},
)
DUE = {"pension": 1200, "wage": 300}


class Anything(BaseModel):
    say: Any = None


def paying(kinds):
    return Baseline("", lambda seed: lambda seen: {"say": str(DUE[seen["kind"]]) if seen["kind"] in kinds else "no"})


class TaggedDesk(Desk):
    name = title = description = "tagged"
    tasks = {TASK.id: TASK}
    baselines = {"oracle": paying(DUE), "random": paying(()), "wages_only": paying(["wage"])}
    action_model = observation_model = state_model = Anything

    def new_case(self, task_id, seed, level=None, language="en"):
        kind = Dice(task_id, seed).weighted(TASK.mix)
        return Case(task_id, 1, kind, {"level": level or 1 + (kind == "pension"), "language": language})

    def start(self, case):
        return (case, None), self._seen(case)

    def step(self, state, action):
        state = state[0], action["say"]
        return state, self._seen(state[0]), self.grade(state).score, True

    def _seen(self, case):
        return {"kind": case.kind, "instructions": "Pay.", "metadata": {"task_id": TASK.id, "task_version": 1}}

    def grade(self, state, marks=None):
        case, said = state
        due = DUE[case.kind]
        paid = said == str(due)
        return Verdict(
            float(paid),
            "paid" if paid else "unpaid",
            f"The clerk said {said}.",
            (Criterion("right_sum", 0.5, paid, f"said {said}"), Criterion("served", 0.5, paid, "")),
            ("refused",) if said == "no" else (),
            records=(GradedRecord("right" if paid else "missing", f"pay {due}", said, "rates"),),
            tags={"skill": (case.kind, "sums"), **{name: (str(value),) for name, value in case.facts.items()}},
            figures={"rupees_missed": 0 if paid else due},
        )

    def remark(self, state):
        case, said = state
        opening = "मेरा पैसा दीजिए।" if case.facts["language"] == "hi" else f"My {case.kind}, please."
        return Remark(opening if said is None else f"You said {said}", {})

    def read_action(self, raw):
        return {"say": str(raw["say"])}

    def describe_state(self, state, reveal):
        return {}

    def describe_action(self, action):
        return action["say"]

    def describe_observation(self, observation):
        return f"A claim for a {observation['kind']}."

    def action_from_text(self, text):
        return {"say": text}
