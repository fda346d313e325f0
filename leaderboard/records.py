"""Submissions as JSON, CSV and JSON Lines."""

import csv
from collections.abc import Iterable, Iterator
from io import StringIO

import orjson

from deskbench.desk import Json
from episodes import records as episode_records
from episodes.models import Episode
from episodes.selectors import with_transcripts
from evaluations.reports.text import as_cell
from leaderboard.models import Submission
from leaderboard.ranking import Standing

_EPISODES_AT_ONCE = 50
_CSV_COLUMNS = ["table", "rank", "name", "model", "organisation", "owner", "owner_submissions", "suite", "score"]
_CSV_LAST_COLUMNS = ["judge_score", "steps", "cost", "played", "cases", "finished_at", "link", "id"]
_CSV_LAST_COLUMNS += ["perfect", "tokens_per_case", "token_cases", "tokens_counted_by"]


def record(standing: Standing) -> Json:
    submission, versions = standing.submission, standing.submission.task_versions
    return {
        "id": str(submission.id),
        "name": submission.name,
        "model": submission.model,
        "organisation": submission.organisation,
        "link": submission.link,
        "suite": submission.suite,
        "task_versions": versions,
        "table": submission.table,
        "verified": submission.table == Submission.Table.VERIFIED,
        "owner": submission.owner.username if submission.owner else None,
        "owner_submissions": standing.owner_submissions,
        "status": submission.status,
        "hidden": submission.hidden,
        "cases": submission.cases,
        "played": standing.played,
        "rank": standing.rank,
        "score": submission.score,
        "ci95": [submission.low, submission.high] if submission.finished else None,
        "tasks": {task_id: submission.tasks[task_id] for task_id in versions if task_id in submission.tasks},
        "judge_score": submission.judge_score,
        "judge_model": submission.judge_model or None,
        "steps": submission.steps,
        "cost": submission.cost,
        "perfect": submission.perfect,
        "tokens_per_case": submission.tokens_per_case,
        "token_cases": submission.token_cases,
        "tokens_counted_by": submission.tokens_counted_by,
        "created_at": submission.created_at.isoformat(),
        "finished_at": submission.finished_at and submission.finished_at.isoformat(),
        "page": submission.get_absolute_url(),
    }


def tags_and_figures(submission: Submission) -> Json:
    """In the shape that a run gives them."""
    tags: dict[str, Json] = {}
    for tag in submission.tags:
        tags.setdefault(tag["name"], {})[tag["value"]] = {name: tag[name] for name in ("n", "mean", "ci95")}
    figures = {each["name"]: {name: each[name] for name in ("n", "total", "mean")} for each in submission.figures}
    return {"tags": tags, "figures": figures}


def board_csv(standings: Iterable[Standing], task_ids: list[str]) -> str:
    text = StringIO()
    writer = csv.writer(text)
    writer.writerow([*_CSV_COLUMNS, "ci95_low", "ci95_high", *task_ids, *_CSV_LAST_COLUMNS])
    for row in map(record, standings):
        cells = [row[name] for name in _CSV_COLUMNS] + row["ci95"]
        cells += [row["tasks"][task_id]["mean"] for task_id in task_ids] + [row[name] for name in _CSV_LAST_COLUMNS]
        writer.writerow(map(_cell, cells))
    return text.getvalue()


def _cell(value: object) -> object:
    if isinstance(value, float):
        return round(value, 6)
    return as_cell(value) if isinstance(value, str) else value


def episode_lines(standing: Standing) -> Iterator[bytes]:
    """What `deskbench replay` reads: the submission, then its episodes in order."""
    submission = standing.submission
    yield orjson.dumps({"submission": record(standing)}) + b"\n"
    episodes = with_transcripts(Episode.objects.filter(group=submission.id)).order_by("position")
    for start in range(0, submission.cases, _EPISODES_AT_ONCE):
        some = episodes.filter(position__gte=start, position__lt=start + _EPISODES_AT_ONCE)
        yield b"".join(orjson.dumps(episode_records.record(episode)) + b"\n" for episode in some)
