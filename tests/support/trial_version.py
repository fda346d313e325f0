"""A trial next version of `walk_in`, of own rulebooks and of every bank task: the same cases, at half the pay.

It is installed as a real release would be, by entry point, so servers and workers find it too.
"""

import os
import sys
from contextlib import contextmanager
from dataclasses import replace
from importlib.metadata import distribution
from pathlib import Path
from unittest import mock

from django.urls import get_resolver

from banksupport.env import make_desk as make_bank_desk
from deskbench import registry
from deskbench.desk import Desk
from schemeenv.env import make_desk
from schemeenv.env.walk_in.versions import VERSIONS

_ROOT = Path(__file__).parents[2]
_NEWEST_WALK_IN = max(VERSIONS)


class _HalfPaidVisit:
    def __init__(self, visit):
        self._visit = visit

    def __getattr__(self, name):
        return getattr(self._visit, name)

    def judge(self, *arguments):
        finding = self._visit.judge(*arguments)
        return finding._replace(base=finding.base / 2)


def _start_half_paid(case):
    state = VERSIONS[_NEWEST_WALK_IN].start(case)
    return state._replace(visit=_HalfPaidVisit(state.visit))


def scheme_desk():
    VERSIONS[_NEWEST_WALK_IN + 1] = VERSIONS[_NEWEST_WALK_IN]._replace(start=_start_half_paid)
    return make_desk()


class HalfPaidDesk:
    """The next version of any desk. It pays by its own rules whatever version a case names, so a wrong choice shows."""

    offered_tasks, part_for = Desk.offered_tasks, Desk.part_for
    versions, at_version, for_case = Desk.versions, Desk.at_version, Desk.for_case

    def __init__(self, desk):
        self._desk = desk
        self.earlier = (*desk.earlier, desk)
        self.tasks = {task.id: replace(task, version=task.version + 1) for task in desk.tasks.values()}

    def __getattr__(self, name):
        return getattr(self._desk, name)

    def new_case(self, task_id, seed):
        return self._desk.new_case(task_id, seed)._replace(task_version=self.tasks[task_id].version)

    def start(self, case):
        state, observation = self._desk.start(case._replace(task_version=self._desk.tasks[case.task_id].version))
        return state, self._relabelled(observation)

    def step(self, state, action):
        state, observation, reward, done = self._desk.step(state, action)
        return state, self._relabelled(observation), reward / 2, done

    def grade(self, state, marks=None):
        verdict = self._desk.grade(state, marks)
        return verdict._replace(score=verdict.score / 2)

    def _relabelled(self, observation):
        metadata = observation["metadata"]
        metadata["task_version"] += 1
        if "score" in metadata:
            metadata["score"] /= 2
        return observation


Desk.register(HalfPaidDesk)


def bank_desk():
    return HalfPaidDesk(make_bank_desk())


def write_installation(folder):
    """Returns the environment of a process that has it. Of two distributions with one name, the first is read."""
    info = folder / "deskbench-0.dist-info"
    info.mkdir()
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: deskbench\nVersion: 0\n")
    entry_points = distribution("deskbench").read_text("entry_points.txt")
    for package, make in {"schemeenv": "scheme_desk", "banksupport": "bank_desk"}.items():
        entry_points = entry_points.replace(f"{package}.env:make_desk", f"{__name__}:{make}")
    (info / "entry_points.txt").write_text(entry_points)
    return {"PYTHONPATH": os.pathsep.join([str(folder), str(_ROOT)])}


def forget_desks():
    for cached in (registry._entry_points, registry.get_desk, registry.all_tasks):
        cached.cache_clear()


@contextmanager
def installed(environment):
    """Routes that this process has built keep their desks, so play over HTTP on a server of its own."""
    path = [*environment["PYTHONPATH"].split(os.pathsep), *sys.path]
    get_resolver().url_patterns  # noqa: B018 (built now, or later tests would be served the trial's desks)
    try:
        with mock.patch.dict(VERSIONS), mock.patch.dict(os.environ, environment), mock.patch.object(sys, "path", path):
            forget_desks()
            yield
    finally:
        forget_desks()
