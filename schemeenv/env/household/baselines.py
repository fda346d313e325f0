"""The oracle, and the built-in agents that show what does not score."""

from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cache, partial
from typing import Any

from deskbench.desk import Baseline, Json, ToolSpec
from deskbench.dice import Dice
from deskbench.expert.policies import Script, ScriptedPolicy, call, common_baselines, privileged_baseline
from deskbench.expert.reading import Notes
from deskbench.expert.records import Record
from schemeenv.env.household.days import FIRST_TODAY
from schemeenv.env.household.decisions import decide, every_application
from schemeenv.env.household.decisions.applications import Application
from schemeenv.env.household.decisions.interview import Interview
from schemeenv.env.household.records import record
from schemeenv.env.household.rules import RATIONS, draw_rules

_ARGUMENTS = {"read_page": ("id",), "see_papers": ("person",), "ask": ("topic", "person"), "check_register": ()}

_Conclusion = Callable[[Interview], Iterable[Record]]


def _call_for(tool: str, argument: str) -> Json:
    return call(tool, **dict(zip(_ARGUMENTS[tool], argument.split(":"), strict=False)))


def _by_the_handbook(interview: Interview) -> list[Record]:
    return [each.record for each in decide(interview)[0]]


def _policy(conclude: _Conclusion = _by_the_handbook, **manner: Any) -> ScriptedPolicy:
    """It always does the oracle's reading, so that its conclusion or its `manner` is all that can cost it."""

    def script(opening: Json, contents: dict[str, str]) -> Script:
        notes = Notes(Interview, _call_for, opening, contents)
        yield from notes.work_out(decide)
        for each in (yield from notes.work_out(conclude, **manner)):
            yield each.action

    return ScriptedPolicy(script)


def oracle(ignoring: Collection[str] = ()) -> ScriptedPolicy:
    """With `ignoring`, an oracle that lacks those skills."""
    return _policy(ignoring=ignoring)


@cache
def _fixed_rules(edition: int) -> Json:
    return draw_rules(Dice("fixed handbook", edition), 5, False, FIRST_TODAY, RATIONS)


def fixed_handbook(edition: int = 0) -> ScriptedPolicy:
    return _policy(fixed_rules=_fixed_rules(edition))


def _decline_all(interview: Interview) -> list[Record]:
    """It names the right condition where one fails."""
    declined = {each.subject: each for each in _by_the_handbook(interview) if each.tool == "decline"}
    return [declined.get(key) or record("decline", *key, condition="income") for key in interview.requests]


def _enrol(interview: Interview, applications: Iterable[tuple[str, str]]) -> list[Record]:
    return [record("enrol", *key, benefit=Application(interview, *key).benefit().value) for key in applications]


def make_baselines(task_id: str, tools: Sequence[ToolSpec]) -> dict[str, Baseline]:
    privileged = partial(privileged_baseline, task_id)
    return common_baselines(task_id, tools, oracle, fixed_handbook) | {
        "decline_all": privileged(
            "Reads and asks as the oracle does, then declines every request.", partial(_policy, _decline_all), 0.05
        ),
        "grant_all": privileged(
            "Enrols everyone in everything.", partial(_policy, lambda each: _enrol(each, every_application(each))), 0.05
        ),
        "generous": privileged(
            "Reads and asks as the oracle does, then enrols them in whatever they asked for, and nothing else.",
            partial(_policy, lambda each: _enrol(each, each.requests)),
            0.4,
        ),
        "asked_only": privileged(
            "Decides rightly what they asked for, and looks for nothing else.", partial(oracle, ["unasked_duty"]), 0.4
        ),
    }
