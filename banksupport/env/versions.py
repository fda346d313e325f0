"""All that differs between the versions of the bank's tasks. The screen and the action are the same."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import NamedTuple

from pydantic import BaseModel

from banksupport.env import agents, customer, hearing, instructions, rubric, scoring, v2
from banksupport.env.call import LOAN_ANSWERS, Call, Turn
from banksupport.env.models import state_model_with
from banksupport.env.scenario import Scenario
from banksupport.env.tasks import LIVE_CALL, TASKS
from banksupport.env.voice import Voice
from deskbench.desk import Baseline, Task
from deskbench.verdict import Mark, Rubric, Verdict


class Rules(NamedTuple):
    tasks: Mapping[str, Task]
    baselines: Mapping[str, Baseline]
    state_model: type[BaseModel]
    instructions: Callable[[Task, Scenario], str]
    voice: type[Voice]
    hear: Callable[[Call, str, bool], tuple[Call, Turn]]
    answer: Callable[[Call, Call, Turn], Call]
    running_total: Callable[[Call], float]
    verdict: Callable[[Call, Mapping[str, Mark]], Verdict]
    rubric: Callable[[Call], Rubric]
    collected: Callable[[Call], bool | list[str]]
    """The state's `required_info_collected`."""


def _needed(call: Call) -> dict[str, bool]:
    """What the agent must find out on this call, and whether it has."""
    if call.scenario.intent == "loan":
        return {event.removesuffix("_asked"): event in call.events for event in LOAN_ANSWERS}
    if call.scenario.intent == "block":
        return {"address": "address_asked" in call.events}
    return {"charge": bool(call.named)}


VERSIONS = {
    1: Rules(
        tasks=TASKS,
        baselines=agents.BASELINES,
        state_model=state_model_with(
            bool, "The agent has what it needs: the charge, the address, or the borrower's three answers."
        ),
        instructions=instructions.instructions_for,
        voice=Voice,
        hear=hearing.hear,
        answer=customer.answer,
        running_total=scoring.running_total,
        verdict=scoring.verdict,
        rubric=rubric.rubric_for,
        collected=lambda call: all(_needed(call).values()),
    ),
    2: Rules(
        tasks={
            task.id: replace(task, version=2, judged=True, holds_back=task.id == LIVE_CALL) for task in TASKS.values()
        },
        baselines=v2.BASELINES,
        state_model=state_model_with(
            list[str], "What the agent has found out, of `charge`, `address`, `income`, `employment` and `debts`."
        ),
        instructions=v2.instructions_for,
        voice=v2.Voice,
        hear=v2.hear,
        answer=v2.answer,
        running_total=v2.running_total,
        verdict=v2.verdict,
        rubric=v2.rubric_for,
        collected=lambda call: [name for name, is_known in _needed(call).items() if is_known],
    ),
}
NEWEST = max(VERSIONS)
