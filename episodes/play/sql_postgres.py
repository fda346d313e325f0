"""A group commit on Postgres: one prepared statement, so one round trip."""

from functools import cache
from typing import Any
from weakref import WeakSet

import orjson
import psycopg
from django.db import connection
from django.db.models import Model

from episodes.models import Episode, Grade, Persona, Step
from episodes.play.plans import EpisodeRow, GradeRow, PersonaRow, ProgressRow, ResetRows, StepRow, StepRows

# The statement is planned once, perhaps while the tables are empty; it must still use their indexes when they are not.
_SESSION = "SET enable_seqscan = off; SET enable_hashjoin = off; SET enable_mergejoin = off; SET jit = off"
_prepared: WeakSet[psycopg.Connection[Any]] = WeakSet()


def _select(model: type[Model], columns: tuple[str, ...], parameter: str) -> str:
    types = {field.column: field.db_type(connection) for field in model._meta.concrete_fields}
    values = ", ".join(f'(item->>{place})::{types[name]} AS "{name}"' for place, name in enumerate(columns))
    return f"SELECT {values} FROM jsonb_array_elements(%({parameter})s::jsonb) AS item"


def _insert(model: type[Model], columns: tuple[str, ...], parameter: str, *times: str) -> str:
    names = ", ".join(f'"{name}"' for name in (*columns, *times))
    rows = _select(model, columns, parameter)
    return f"INSERT INTO {model._meta.db_table} ({names}) SELECT *{', now()' * len(times)} FROM ({rows}) AS new"


@cache
def _statement() -> bytes:
    return f"""
        WITH personas AS (
            {_insert(Persona, PersonaRow._fields, "personas")} ON CONFLICT (id) DO NOTHING
        ), episodes AS (
            {_insert(Episode, EpisodeRow._fields, "episodes", "created_at", "updated_at")} ON CONFLICT (id) DO NOTHING
        ), progress AS (
            {_select(Episode, ProgressRow._fields, "progress")}
        ), won AS (
            UPDATE episodes_episode AS episode SET step_count = progress.step_count, status = progress.status,
                outcome = progress.outcome, score = progress.score, rules_score = progress.score, updated_at = now()
            FROM progress
            WHERE episode.id = progress.id AND episode.step_count = progress.step_count - 1
                AND episode.status IS NOT DISTINCT FROM 'open'
            RETURNING episode.id
        ), lost AS (
            SELECT id FROM progress EXCEPT SELECT id FROM won
        ), steps AS (
            {_insert(Step, StepRow._fields, "steps", "created_at")} WHERE episode_id NOT IN (SELECT id FROM lost)
        ), grades AS (
            {_insert(Grade, GradeRow._fields, "grades", "created_at")} WHERE episode_id NOT IN (SELECT id FROM lost)
        )
        SELECT id FROM lost
    """.encode()


def _rows(rows: list[Any]) -> str:
    return orjson.dumps(rows, default=tuple).decode()


def store(openings: list[ResetRows], advances: list[StepRows]) -> set[str]:
    """Returns the episodes whose step lost to another process's."""
    connection.ensure_connection()
    database: psycopg.Connection[Any] = connection.connection
    parameters = {
        "personas": _rows([opening.persona for opening in openings if opening.persona]),
        "episodes": _rows([opening.episode for opening in openings]),
        # In order, so that two servers lock the episodes that they share in the same order.
        "progress": _rows(sorted(advance.progress for advance in advances)),
        "steps": _rows([advance.step for advance in advances]),
        "grades": _rows([grade for advance in advances for grade in advance.grades]),
    }
    with connection.wrap_database_errors, psycopg.Cursor(database) as cursor:
        if database not in _prepared:
            cursor.execute(_SESSION)
            database.prepare_threshold = 1
            _prepared.add(database)
        return {id.hex for (id,) in cursor.execute(_statement(), parameters, prepare=True).fetchall()}
