"""A rulebook as a task: the built-in `walk_in`, or a team's own."""

from functools import cache
from hashlib import blake2b
from typing import NamedTuple

import orjson

from deskbench.desk import Task
from schemeenv.env.rulebook import Rulebook, rulebook_json
from schemeenv.env.schemes import WALK_IN
from schemeenv.env.state import MAX_STEPS
from schemeenv.env.walk_in.generator import Generator

TASK_ID = "walk_in"
VERSION = 1


class WalkInTask(NamedTuple):
    task: Task
    generator: Generator


@cache
def built_in_task() -> WalkInTask:
    generator = Generator(TASK_ID, VERSION, WALK_IN)
    summary = "Interview anyone who comes, under eight schemes and the day's circular. Only evidence counts."
    return WalkInTask(Task(TASK_ID, VERSION, "Walk-in", summary, MAX_STEPS, generator.mix, "hard"), generator)


def practice_task(task_id: str, title: str, rulebook: Rulebook) -> WalkInTask:
    """The version follows the rules' content, so scores under different rules are never pooled."""
    digest = blake2b(orjson.dumps([VERSION, rulebook_json(rulebook)]), digest_size=8).digest()
    version = int.from_bytes(digest, "big") % (2**31 - 1) + 1
    generator = Generator(task_id, version, rulebook)
    summary = f"Walk-in cases under a local rulebook: {', '.join(scheme.name for scheme in rulebook)}."
    return WalkInTask(Task(task_id, version, title, summary, MAX_STEPS, generator.mix), generator)
