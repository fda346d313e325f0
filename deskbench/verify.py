"""Replaying a downloaded submission under its task versions, trusting nothing in it but seeds and actions."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from math import isclose
from typing import Any, NamedTuple

from deskbench.desk import Json
from deskbench.errors import InvalidRequest, quoted
from deskbench.registry import find_task, installed_task
from deskbench.rollout import replay
from deskbench.statistics import Estimate, Tally, suite_estimate

MAX_EPISODES = 100_000


class Replayed(NamedTuple):
    name: str
    claimed: float
    estimate: Estimate
    tasks: dict[str, Tally]
    problems: list[str]
    """Empty when every case, reward and score is as the file says."""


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
        tallies[episode["task_id"]].add(score)
        if problem:
            problems.append(f"Case {quoted(episode['index'])}: {problem}.")

    estimate = suite_estimate(tallies.values()) or Estimate(0.0, 0.0, 1.0)
    if missing := sum(index not in indexes for index in range(size)):
        problems.append(f"{missing} of the {size} cases are missing.")
    elif indexes.total() != size or len(cases) != size:
        problems.append("A case appears more than once, or is not of this submission.")
    elif {task_id: tally.cases for task_id, tally in tallies.items()} != dict.fromkeys(versions, size / len(versions)):
        problems.append("The tasks do not have equal shares of the cases.")
    if not _same(estimate.mean, claimed):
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


def _replay(episode: Json, versions: Json) -> tuple[float, str | None]:
    desk, task = find_task(episode["task_id"], versions.get(episode["task_id"]))
    case = desk.new_case(task.id, episode["seed"])
    rollout = replay(desk, case, [step["action"] for step in episode["steps"]])
    score = desk.grade(rollout.state).score if rollout.done else 0.0
    if json.loads(json.dumps(case.facts)) != episode["persona"] or case.kind != episode["kind"]:
        return score, "its persona is not the one that its seed gives"
    if episode.get("task_version", task.version) != task.version:
        return score, f"it is not of the submission's version of {task.id}"
    if len(rollout.actions) < len(episode["steps"]):
        return score, "it has steps after its end"
    for number, (reward, step) in enumerate(zip(rollout.rewards, episode["steps"], strict=True), 1):
        if not _same(reward, step["reward"]):
            return score, f"step {number} is given a reward of {step['reward']:g}, and replays to {reward:g}"
    if not _same(score, given := episode["rules_score"] or 0.0):
        return score, f"it is given a score of {given:g}, and replays to {score:g}"
    return score, None


def _same(first: float, second: float) -> bool:
    return isclose(first, second, abs_tol=1e-9)
