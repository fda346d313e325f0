"""The contract test that any desk can run: `check_desk(desk)` raises `AssertionError` on the first breach."""

import json
import math
from itertools import pairwise
from typing import Any

from deskbench.cases import make_case
from deskbench.desk import Case, Desk, Json, PrivilegedPolicy, Task
from deskbench.errors import InvalidRequest
from deskbench.options import DECLARED_OPTIONS
from deskbench.rollout import Rollout, play, replay
from deskbench.verdict import Mark

_ODD_OUTPUT = ("", " ", "{", "नमस्ते 🙏", "<script>alert(1)</script>", "x" * 100_000)
_MOST_ACTION_BYTES = 20_000


def check_desk(desk: Desk[Any], cases: int = 20) -> None:
    """Checks every installed version of every task."""
    for part in desk.parts:
        _require(part.name == desk.name, "a desk in `parts` must have the same `name`")
        _require(not set(part.tasks) & set(desk.tasks), "a task of a desk in `parts` must not be in `tasks` too")
        check_desk(part, cases)
    for each in (desk, *desk.earlier):
        _require(each.name == desk.name, "a desk in `earlier` must have the same `name`")
        _require(set(each.tasks) <= set(desk.tasks), "a task of a desk in `earlier` must be in `tasks` too")
        _check_members(each)
    for task_id in desk.tasks:
        versions = [(each, each.tasks[task_id]) for each in desk.versions(task_id).values()]
        for each, task in versions:
            check_task(each, task, cases)
        for older, newer in pairwise(versions):
            _check_cases_are_kept(*older, *newer, cases)


def _check_members(desk: Desk[Any]) -> None:
    _require({"oracle", "random"} <= set(desk.baselines), "a desk needs `oracle` and `random` baselines")
    _require(desk.action_model.model_json_schema()["title"] != "Action", "the action's schema needs its own title")
    for name, baseline in desk.baselines.items():
        is_privileged = isinstance(baseline.make(0), PrivilegedPolicy)
        _require(baseline.privileged == is_privileged, f"{name}: `privileged` goes with making a `PrivilegedPolicy`")
    try:
        desk.read_action({})
    except InvalidRequest:
        pass
    else:
        _require(False, "`read_action` must refuse an action that lacks its required field")


def _check_cases_are_kept(old_desk: Desk[Any], old: Task, new_desk: Desk[Any], new: Task, cases: int) -> None:
    for seed in range(cases if old.case_version == new.case_version else 0):
        _require(
            old_desk.new_case(old.id, seed)[2:] == new_desk.new_case(new.id, seed)[2:],
            f"{new.id}, seed {seed}: versions {old.version} and {new.version} give other cases; raise `case_version`",
        )


def check_task(desk: Desk[Any], task: Task, cases: int = 20) -> None:
    _require(math.isclose(sum(task.mix.values()), 1, abs_tol=1e-6), f"{task.id}: the mix must add up to 1")
    _require(set(task.options) <= set(DECLARED_OPTIONS), f"{task.id}: `options` may hold {', '.join(DECLARED_OPTIONS)}")
    _check_tools(desk, task)
    with_options = [(0, {name: value}) for name, values in task.options.items() for value in values]
    for seed, options in (*((seed, {}) for seed in (*range(cases), 2**63 - 1)), *with_options):
        where = f"{task.id}@{task.version}, seed {seed}" + "".join(f", {k} {v}" for k, v in options.items())
        case = make_case(desk, task.id, seed, options)
        _require(case == make_case(desk, task.id, seed, options), f"{where}: the same seed gave another case")
        _require(case[:2] == (task.id, task.version), f"{where}: the case must name its task and version")
        _require(case.kind in task.mix, f"{where}: the kind {case.kind!r} is not in the task's mix")
        for name in ("oracle", "random"):
            rollout = play(desk, case, desk.baselines[name].make(seed % 1000), task.max_steps)
            _check_episode(desk, task, case, rollout, f"{where}, {name}")
            _require(name != "oracle" or desk.grade(rollout.state).score == 1, f"{where}: the oracle must score 1.0")
    case = desk.new_case(task.id, 0)
    for text in _ODD_OUTPUT:
        actions = [desk.action_from_text(text)] * task.max_steps
        _check_episode(
            desk, task, case, replay(desk, case, actions), f"{task.id}@{task.version}, playing {text[:20]!r}"
        )


def _check_tools(desk: Desk[Any], task: Task) -> None:
    _require(len({tool.name for tool in task.tools}) == len(task.tools), f"{task.id}: two tools have one name")
    case = desk.new_case(task.id, 0)
    for tool in task.tools:
        where = f"{task.id}@{task.version}, tool {tool.name}"
        is_object = _stored(tool.parameters).get("type") == "object"
        _require(tool.description and is_object, f"{where}: it needs a description and the JSON Schema of an object")
        for arguments in ({}, dict.fromkeys(tool.parameters.get("properties", ()), _ODD_OUTPUT[3])):
            actions = [{"tool": tool.name, "arguments": arguments}] * task.max_steps
            _check_episode(desk, task, case, replay(desk, case, actions), where)


def _check_episode(desk: Desk[Any], task: Task, case: Case, rollout: Rollout, where: str) -> None:
    _require(rollout.done and len(rollout.actions) <= task.max_steps, f"{where}: it must end within `max_steps`")
    _require(all(math.isfinite(reward) for reward in rollout.rewards), f"{where}: rewards must be finite")
    again = replay(desk, Case(*_stored(list(case))), _stored(rollout.actions))
    _require(again[1:] == rollout[1:], f"{where}: it must replay the same from its stored case and actions")
    for action in rollout.actions:
        _require(len(json.dumps(action)) <= _MOST_ACTION_BYTES, f"{where}: a stored action must be of bounded size")
        _require(isinstance(desk.describe_action(action), str), f"{where}: `describe_action` must give text")
    for observation in rollout.observations:
        _check_observation(desk, task, observation, where)
    state = desk.start(case)[0]
    first = desk.step(state, rollout.actions[0])[1:]
    _require(desk.step(state, rollout.actions[0])[1:] == first, f"{where}: `step` must not change its state")
    _stored(desk.remark(rollout.state))
    _stored(desk.describe_state(rollout.state, True))
    verdict = desk.grade(rollout.state)
    _require(0 <= verdict.score <= 1 and verdict.outcome and verdict.explanation, f"{where}: the grade is not whole")
    _stored(verdict.details_json())
    if task.judged:
        marks = {name: Mark(1.0, "") for name in desk.rubric(rollout.state).questions}
        _require(0 <= desk.grade(rollout.state, marks).score <= 1, f"{where}: a judged score must be from 0 to 1")


def _check_observation(desk: Desk[Any], task: Task, observation: Json, where: str) -> None:
    _require(_stored(observation) == observation, f"{where}: an observation must be plain JSON")
    desk.observation_model.model_validate(observation)
    _require(observation["instructions"] and desk.describe_observation(observation), f"{where}: a model needs text")
    metadata = observation["metadata"]
    _require((metadata["task_id"], metadata["task_version"]) == (task.id, task.version), f"{where}: wrong metadata")
    _require(not {"seed", "kind"} & set(metadata), f"{where}: `metadata` is shown to the model; it may hold no answer")


def _stored(value: Any) -> Any:
    return json.loads(json.dumps(value, allow_nan=False))


def _require(holds: object, message: str) -> None:
    if not holds:
        raise AssertionError(message)
