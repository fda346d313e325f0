"""What the board says of its baselines: how each plays, and which are still to come."""

from collections.abc import Sequence

from django.conf import settings

from deskbench.desk import Json
from deskbench.errors import DeskbenchError
from deskbench.registry import find_task
from leaderboard.board import Board
from leaderboard.entries import baselines_of
from leaderboard.models import Submission
from leaderboard.suites import read_versions
from workers.heartbeats import is_worker_alive
from workers.queues import EVALUATIONS


def describe_baselines(board: Board, published: Sequence[Submission]) -> Json:
    names = [entry.name for entry in published]
    awaited = []
    if settings.DESKBENCH_BASELINES and board.is_current:
        awaited = [name for name in baselines_of(board.suite) if name not in names]
    if awaited:
        hidden = Submission.objects.filter(table=Submission.Table.BASELINE, versions=board.versions, hidden=True)
        awaited = sorted(set(awaited) - set(hidden.values_list("name", flat=True)), key=awaited.index)
    return {
        "summaries": {name: _summaries(name, board.versions) for name in [*names, *awaited]},
        "awaited": awaited,
        "has_worker": bool(awaited) and is_worker_alive(EVALUATIONS),
    }


def _summaries(name: str, versions: str) -> dict[str, str]:
    """By desk, since each has its own script of that name."""
    found: dict[str, str] = {}
    for task_id, version in read_versions(versions).items():
        try:
            desk, _ = find_task(task_id, version)
        except DeskbenchError:
            continue
        if name in desk.baselines:
            found.setdefault(desk.title, desk.baselines[name].summary)
    return found
