"""Saying which extra to install."""

from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def needs(extra: str, *modules: str) -> Iterator[None]:
    """Wraps the imports of `modules`. When something else is missing, its own error is the clearer one."""
    try:
        yield
    except ModuleNotFoundError as error:
        if (error.name or "").partition(".")[0] not in modules:
            raise
        advice = f"In a clone of Deskbench, run: pip install '.[{extra}]'"
        raise ModuleNotFoundError(f"This adapter needs `{error.name}`. {advice}", name=error.name) from None
