"""Replaying a downloaded submission under its task versions, trusting nothing in it but seeds and actions."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from statistics import fmean
from typing import Any, NamedTuple

from deskbench.desk import Json
from deskbench.errors import InvalidRequest, quoted
from deskbench.registry import SUITE_TASKS, find_task, installed_task
from deskbench.statistics import Estimate, Tally, suite_estimate, suite_pass_k
from deskbench.verdict import Verdict

MAX_EPISODES = 100_000
_ROUNDING = 1e-9
_NOT_REPLAYED = {"judge_adjustment", "usage"}
_IN_WORDS = {"rules_score": "a score", "ci95": "an interval", "opening": "an opening", "outcome": "an outcome"}
_IN_WORDS |= {name: f"a {name}" for name in ("score", "reward", "reply", "mean", "status")}

_Steps = dict[str, list[int]]
"""By task, the steps of each case that was played to its end."""


class Replayed(NamedTuple):
    name: str
    claimed: float
    estimate: Estimate
    tasks: dict[str, Tally]
    problems: list[str]
    """Empty when every case, reply, reward, grade and figure is as the file says."""


def verify(lines: Iterable[str]) -> Replayed:
    records = _records(lines)
    head: Any = next((record for _, record in records), None)
    try:
        submission = head["submission"]
        name, claimed, size = str(submission["name"]), float(submission["score"]), int(submission["cases"])
        versions = dict(submission["task_versions"])
    except (KeyError, TypeError, ValueError, OverflowError):
        raise InvalidRequest("This is not a submission's episodes.jsonl: its first line names no submission.") from None
    if not 0 < size <= MAX_EPISODES:
        raise InvalidRequest(f"A submission has 1 to {MAX_EPISODES:,} cases.")
    _refuse_missing_versions(versions)

    tallies: dict[str, Tally] = defaultdict(Tally)
    steps: _Steps = defaultdict(list)
    problems: list[str] = []
    indexes: Counter[int] = Counter()
    cases: set[tuple[str, int]] = set()
    for number, episode in records:
        try:
            score, problem = _replay(episode, versions)
            indexes[episode["index"]] += 1
            cases.add((episode["task_id"], episode["seed"]))
        except (KeyError, TypeError, ValueError, AttributeError, OverflowError) as error:
            cause = f"it has no {error}" if isinstance(error, KeyError) else error
            raise InvalidRequest(f"Line {number} is not an episode's record: {cause}") from None
        tallies[episode["task_id"]].add(score or 0.0)
        if score is not None:
            steps[episode["task_id"]].append(len(episode["steps"]))
        if problem:
            problems.append(f"Case {quoted(episode['index'])}: {problem}.")

    estimate = suite_estimate(tallies.values()) or Estimate(0.0, 0.0, 1.0)
    if missing := sum(index not in indexes for index in range(size)):
        problems.append(f"{missing} of the {size} cases are missing.")
    elif indexes.total() != size or len(cases) != size:
        problems.append("A case appears more than once, or is not of this submission.")
    elif {task_id: tally.cases for task_id, tally in tallies.items()} != dict.fromkeys(versions, size / len(versions)):
        problems.append("The tasks do not have equal shares of the cases.")
    else:
        problems += [f"{problem}." for problem in _figure_problems(submission, estimate, tallies, steps)]
    if not _alike(estimate.mean, claimed):
        problems.append(f"The submission's score is given as {claimed:.6f}, and replays to {estimate.mean:.6f}.")
    return Replayed(name, claimed, estimate, {id: tallies[id] for id in versions if id in tallies}, problems)


def _records(lines: Iterable[str]) -> Iterator[tuple[int, Any]]:
    for number, line in enumerate(lines, 1):
        if number > 2 * MAX_EPISODES:
            raise InvalidRequest(f"A submission has at most {MAX_EPISODES:,} cases.")
        if line.strip():
            try:
                yield number, json.loads(line)
            except (ValueError, RecursionError):
                raise InvalidRequest(f"Line {number} is not one whole JSON value. Download the file again.") from None


def _refuse_missing_versions(versions: Json) -> None:
    if not versions:
        raise InvalidRequest("The submission names no task.")
    for task_id, version in versions.items():
        installed_task(find_task(task_id)[1].id, version, "This submission")


def _replay(episode: Json, versions: Json) -> tuple[float | None, str | None]:
    """Its score, which is None if it was not played to its end, and the first thing that differs."""
    desk, task = find_task(episode["task_id"], versions.get(episode["task_id"]))
    case = desk.new_case(task.id, episode["seed"])
    state, done, steps = desk.start(case)[0], False, []
    opening = desk.remark(state).reply
    for number, given in enumerate(episode["steps"], 1):
        if done:
            break
        action = desk.read_action(given["action"])
        state, _, reward, done = desk.step(state, action)
        reply, notes = desk.remark(state)
        steps.append({"reward": reward, "number": number, "action": action, "reply": reply, **notes})
    verdict = desk.grade(state) if done else None
    score = verdict.score if verdict else None
    if not _alike(case.facts, episode["persona"]) or case.kind != episode["kind"]:
        return score, "its persona is not the one that its seed gives"
    if episode.get("task_version", task.version) != task.version:
        return score, f"it is not of the submission's version of {task.id}"
    if len(steps) < len(episode["steps"]):
        return score, "it has steps after its end"
    whole = {"rules_score": score, "environment": desk.name, "opening": opening, "step_count": len(steps)}
    whole |= {"status": "finished" if done else "abandoned", "outcome": verdict.outcome if verdict else None}
    problems = [*_step_problems(steps, episode["steps"]), *_differences("it", whole, episode)]
    return score, next(iter([*problems, *_grade_problems(verdict, episode)]), None)


def _step_problems(steps: list[Json], given_steps: list[Json]) -> Iterator[str]:
    for step, given in zip(steps, given_steps, strict=True):
        added = dict.fromkeys(sorted(given.keys() - step.keys() - _NOT_REPLAYED))
        yield from _differences(f"step {step['number']}", step | added, given)


def _grade_problems(verdict: Verdict | None, episode: Json) -> Iterator[str]:
    by_rules = [grade for grade in episode["grades"] if grade["source"] == "rules"]
    if len(by_rules) != (1 if verdict else 0):
        yield f"it is given {len(by_rules)} grades by the rules"
    elif verdict:
        grade = {"score": verdict.score, "outcome": verdict.outcome, "explanation": verdict.explanation}
        grade |= {"criteria": verdict.criteria_json(), "flags": verdict.flags, "details": verdict.details_json()}
        yield from _differences("its grade", grade, by_rules[0])
    # The judge's grades cannot be played again, but the episode's `score` must be one of them.
    judged = [grade["score"] for grade in episode["grades"] if grade["source"] != "rules" and grade["status"] == "done"]
    if not any(_alike(score, episode["score"]) for score in judged or [verdict.score if verdict else None]):
        yield f"its score, {quoted(episode['score'])}, is not that of its grade"


def _figure_problems(submission: Json, estimate: Estimate, tallies: dict[str, Tally], steps: _Steps) -> Iterator[str]:
    every = [count for counts in steps.values() for count in counts]
    figures: Json = {"ci95": estimate[1:], "played": len(every), "steps": fmean(every) if every else None}
    if "perfect" in submission:  # An earlier release's download has none.
        figures["perfect"] = suite_pass_k(list(tallies.values()))[1]
    yield from _differences("The submission", figures, submission)
    tasks = submission.get("tasks")
    if not isinstance(tasks, dict) or tasks.keys() != tallies.keys():
        yield "The submission's tasks are not those of its episodes"
        return
    for task_id, tally in tallies.items():
        mean, *interval = tally.estimate() or (0.0, 0.0, 1.0)
        figures = {"n": tally.cases, "mean": mean, "ci95": interval}
        figures["steps"] = fmean(steps[task_id]) if steps[task_id] else None
        yield from _differences(f"The task {task_id}", figures, tasks[task_id])
    if set(SUITE_TASKS.get(str(submission.get("suite")), tallies)) != tallies.keys():
        yield f"Its tasks are not those of the suite {submission['suite']}"


def _differences(subject: str, replayed: Json, given: Any) -> Iterator[str]:
    for name, value in replayed.items():
        theirs = given.get(name) if isinstance(given, dict) else None
        if not _alike(value, theirs):
            what = _IN_WORDS.get(name, f"`{name}`")
            yield f"{subject} is given {what} of {quoted(theirs)}, and replays to {quoted(value)}"


def _alike(ours: Any, theirs: Any) -> bool:
    """As JSON, and with room for rounding."""
    if isinstance(ours, Mapping):
        is_same_shape = isinstance(theirs, dict) and ours.keys() == theirs.keys()
        return is_same_shape and all(_alike(value, theirs[name]) for name, value in ours.items())
    if isinstance(ours, list | tuple):
        return isinstance(theirs, list) and len(ours) == len(theirs) and all(map(_alike, ours, theirs))
    if isinstance(ours, float) and type(theirs) in (int, float):
        return ours - _ROUNDING <= theirs <= ours + _ROUNDING
    return bool(ours == theirs) and isinstance(ours, bool) == isinstance(theirs, bool)
