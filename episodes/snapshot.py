"""Reading an episode, its steps and its grades as they all stood at one moment."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import connection

# Not `atomic`: on SQLite that takes the write lock, and on Postgres each of its queries sees later commits.
_BEGIN = {"sqlite": "BEGIN DEFERRED", "postgresql": "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY"}


@contextmanager
def snapshot() -> Iterator[None]:
    """For reading only. It keeps nobody waiting."""
    if connection.in_atomic_block:
        yield
        return
    with connection.cursor() as cursor:
        cursor.execute(_BEGIN[connection.vendor])
        try:
            yield
        finally:
            with connection.wrap_database_errors:
                connection.connection.rollback()
