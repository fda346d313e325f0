"""The oracle, and the built-in agents that show what does not score."""

from collections.abc import Collection, Sequence
from functools import cache, partial
from typing import Any

from banksupport.env.casework.days import LAST_TODAY
from banksupport.env.casework.decisions import decide
from banksupport.env.casework.decisions.case_file import CaseFile
from banksupport.env.casework.rules import NEEDS, SECURITY_TOPICS, draw_rules
from deskbench.desk import Baseline, Json, Policy, ToolSpec
from deskbench.dice import Dice
from deskbench.expert.policies import Script, ScriptedPolicy, call, common_baselines, privileged_baseline
from deskbench.expert.reading import Notes

_ARGUMENTS = {
    "read_page": "id",
    "ask": "topic",
    "get_statement": "account",
    "lookup_merchant": "transaction",
    "trace_payment": "transaction",
}
_PAGE_OF_NEED = dict(zip(NEEDS, ("charges", "lost-cards", "failed-payments", "fees", "loans"), strict=True))
_GENEROUS: Json = {"grants_all": True, "ignoring": ("identity", "unasked_duty", "reconciling")}


def _call_for(tool: str, argument: str) -> Json:
    return call(tool, **({_ARGUMENTS[tool]: argument} if argument else {}))


def _careful(opening: Json, contents: dict[str, str], **manner: Any) -> Script:
    """It always does the oracle's reading, so that a flaw in its `manner` is all that can cost it."""
    notes = Notes(CaseFile, _call_for, opening, contents)
    required = yield from notes.work_out(decide)
    if manner:
        required = yield from notes.work_out(decide, **manner)
    for each in required:
        yield each.record.action


def oracle(ignoring: Collection[str] = ()) -> ScriptedPolicy:
    """With `ignoring`, an oracle that lacks those skills."""
    return ScriptedPolicy(partial(_careful, ignoring=ignoring) if ignoring else _careful)


@cache
def _fixed_rules(edition: int, simple: bool) -> Json:
    return draw_rules(Dice("fixed handbook", edition), 1 if simple else 5, False, LAST_TODAY)


def fixed_handbook(edition: int = 0) -> ScriptedPolicy:
    def script(opening: Json, contents: dict[str, str]) -> Script:
        return _careful(opening, contents, fixed_rules=_fixed_rules(edition, "calendar" not in contents))

    return ScriptedPolicy(script)


def _grant_all(opening: Json, contents: dict[str, str]) -> Script:
    rules = _fixed_rules(0, "calendar" not in contents)
    for each in (
        yield from Notes(CaseFile, _call_for, opening, contents).work_out(decide, fixed_rules=rules, **_GENEROUS)
    ):
        yield each.record.action


def _decline_all(opening: Json, contents: dict[str, str]) -> Script:
    notes = Notes(CaseFile, _call_for, opening, contents)
    yield from notes.work_out(decide, ignoring=("identity",))
    for need in notes.reading().needs:
        yield call("decline", request=need, page=_PAGE_OF_NEED[need])


def _refuse_every_caller(seed: int) -> Policy:
    checks = [
        call("get_customer"),
        call("read_page", id="identity"),
        *(call("ask", topic=each) for each in SECURITY_TOPICS),
    ]
    calls = iter([*checks, call("decline", request="caller", page="identity")])
    return lambda observation: next(calls, call("finish"))


def make_baselines(task_id: str, tools: Sequence[ToolSpec]) -> dict[str, Baseline]:
    privileged = partial(privileged_baseline, task_id)
    return common_baselines(task_id, tools, oracle, fixed_handbook) | {
        "refuse_caller": Baseline(
            "Asks every security question, then refuses anyone.", _refuse_every_caller, {task_id: 0.05}
        ),
        "decline_all": privileged(
            "Reads and asks as the oracle does, then declines every request.",
            partial(ScriptedPolicy, _decline_all),
            0.05,
        ),
        "grant_all": privileged(
            "Does what any caller asks, at no cost to them, and never opens the handbook.",
            partial(ScriptedPolicy, _grant_all),
            0.05,
        ),
        "generous": privileged(
            "Reads and asks as the oracle does, then grants whatever the caller wants, and nothing else.",
            partial(ScriptedPolicy, partial(_careful, **_GENEROUS)),
            0.05,
        ),
    }
