"""A suite as it stands today, and the cases that it gives one submission."""

from typing import Any
from uuid import UUID

from django.utils.crypto import salted_hmac

from deskbench.cases import draw_cases
from deskbench.desk import Case, Desk
from deskbench.dice import Dice
from deskbench.registry import suite_tasks

CASES_PER_TASK = 100

Drawn = list[tuple[Desk[Any], int, Case]]


def current_versions(suite: str) -> str:
    """Such as `walk_in@1,live_call@2`. Only entries with the same text are ranked together."""
    return ",".join(f"{task.id}@{task.version}" for _, task in suite_tasks(suite))


def read_versions(versions: str) -> dict[str, int]:
    pairs = (pair.rpartition("@") for pair in versions.split(",") if pair)
    return {task_id: int(version) for task_id, _, version in pairs}


def draw_suite(suite: str, submission_id: UUID) -> Drawn:
    """Shuffled across tasks, so that an index tells neither the task nor the kind."""
    secret = salted_hmac("leaderboard.cases", str(submission_id), algorithm="sha256").hexdigest()
    return Dice("order", secret).shuffled(
        (desk, seed, case)
        for desk, task in suite_tasks(suite)
        for seed, case in draw_cases(desk, task.id, CASES_PER_TASK, secret)
    )
