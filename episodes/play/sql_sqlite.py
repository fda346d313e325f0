"""A group commit on SQLite.

Each table gets one statement of many rows. `executemany` and `RETURNING` give up the GIL for every row, and wait for it
again behind a busy event loop.
"""

import sqlite3
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain
from typing import Any

from django.db import connection
from django.utils import timezone

from episodes.play.plans import EpisodeRow, GradeRow, PersonaRow, ResetRows, StepRow, StepRows, as_text

_ROWS_PER_STATEMENT = 256


def _insert(table: str, columns: Sequence[str], *times: str) -> str:
    names = ", ".join(f'"{name}"' for name in (*columns, *times))
    return f"INSERT INTO episodes_{table} ({names}) VALUES {{rows}}"


# Each statement, and how many of its rows' last columns take the commit's time.
_PERSONAS = _insert("persona", PersonaRow._fields) + " ON CONFLICT (id) DO NOTHING", 0
_EPISODES = _insert("episode", EpisodeRow._fields, "created_at", "updated_at") + " ON CONFLICT (id) DO NOTHING", 2
_STEPS = _insert("step", StepRow._fields, "created_at"), 1
_GRADES = _insert("grade", GradeRow._fields, "created_at"), 1
_PROGRESS = (
    """
    UPDATE episodes_episode SET step_count = column2, status = column3, outcome = column4,
        score = column5, rules_score = column5, updated_at = column6
    FROM (VALUES {rows}) WHERE id = column1 AND step_count = column2 - 1 AND +status = 'open'
    """,
    1,
)
_AWAITING_THEIR_STEP = """
    SELECT id FROM episodes_episode AS episode
    WHERE id IN (SELECT value FROM json_each(?)) AND step_count > 0
        AND NOT EXISTS (SELECT 1 FROM episodes_step WHERE episode_id = episode.id AND number = episode.step_count)
"""


@lru_cache(maxsize=1024)
def _statement(template: str, width: int, count: int) -> str:
    return template.format(rows=",".join([f"({','.join('?' * width)})"] * count))


def _execute(
    database: sqlite3.Connection, statement: tuple[str, int], rows: Sequence[tuple[Any, ...]], now: str
) -> int:
    template, times = statement
    tail, changed = (now,) * times, 0
    for start in range(0, len(rows), _ROWS_PER_STATEMENT):
        chunk = rows[start : start + _ROWS_PER_STATEMENT]
        values = list(chain.from_iterable([row + tail for row in chunk]))
        changed += database.execute(_statement(template, len(chunk[0]) + times, len(chunk)), values).rowcount
    return changed


def store(openings: list[ResetRows], advances: list[StepRows]) -> set[str]:
    """Returns the episodes whose step lost to another process's."""
    connection.ensure_connection()
    database: sqlite3.Connection = connection.connection
    lost: set[str] = set()
    with connection.wrap_database_errors, database:
        database.execute("BEGIN IMMEDIATE")
        now = str(connection.ops.adapt_datetimefield_value(timezone.now()))
        _execute(database, _PERSONAS, [opening.persona for opening in openings if opening.persona], now)
        _execute(database, _EPISODES, [opening.episode for opening in openings], now)
        if _execute(database, _PROGRESS, [advance.progress for advance in advances], now) < len(advances):
            tried = [advance.progress.id for advance in advances]
            lost = set(tried) - {id for (id,) in database.execute(_AWAITING_THEIR_STEP, [as_text(tried)])}
            advances = [advance for advance in advances if advance.progress.id not in lost]
        _execute(database, _STEPS, [advance.step for advance in advances], now)
        _execute(database, _GRADES, [grade for advance in advances for grade in advance.grades], now)
    return lost
