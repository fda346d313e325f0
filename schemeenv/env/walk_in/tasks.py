"""A rulebook as a task: the built-in `walk_in`, or a team's own."""

from dataclasses import replace
from functools import cache
from hashlib import blake2b
from typing import NamedTuple

import orjson

from deskbench.desk import Case, Json, Task
from schemeenv.env.rulebook import Rulebook, rulebook_json
from schemeenv.env.schemes import WALK_IN
from schemeenv.env.state import MAX_STEPS
from schemeenv.env.walk_in.generator import Generator
from schemeenv.env.walk_in.versions import VERSIONS

TASK_ID = "walk_in"
VERSION = 1
"""The first version. It salts the draw of every later one."""


class WalkInTask(NamedTuple):
    task: Task
    generator: Generator

    def under(self, walk_in_version: int) -> Task:
        """The task as that version of `walk_in` pays it."""
        version = _task_version(self.task.id, rulebook_json(self.generator.rulebook), walk_in_version)
        holds_back = self.task.id == TASK_ID and VERSIONS[walk_in_version].holds_back
        return replace(self.task, version=version, holds_back=holds_back)


@cache
def built_in_task() -> WalkInTask:
    generator = Generator(TASK_ID, VERSION, WALK_IN)
    summary = "Interview anyone who comes, under eight schemes and the day's circular. Only evidence counts."
    return WalkInTask(Task(TASK_ID, VERSION, "Walk-in", summary, MAX_STEPS, generator.mix, "hard"), generator)


def practice_task(task_id: str, title: str, rulebook: Rulebook) -> WalkInTask:
    version = _task_version(task_id, rulebook_json(rulebook), VERSION)
    generator = Generator(task_id, version, rulebook)
    summary = f"Walk-in cases under a local rulebook: {', '.join(scheme.name for scheme in rulebook)}."
    return WalkInTask(Task(task_id, version, title, summary, MAX_STEPS, generator.mix), generator)


def walk_in_version_of(case: Case) -> int | None:
    """Read from the case alone, because its rulebook may have changed or gone since it was stored."""
    rules = case.facts["rulebook"]
    return next((each for each in VERSIONS if _task_version(case.task_id, rules, each) == case.task_version), None)


def _task_version(task_id: str, rules: list[Json], walk_in_version: int) -> int:
    """An own rulebook's version follows its content, so scores under different rules are never pooled."""
    if task_id == TASK_ID:
        return walk_in_version
    digest = blake2b(orjson.dumps([walk_in_version, rules]), digest_size=8).digest()
    return int.from_bytes(digest, "big") % (2**31 - 1) + 1
