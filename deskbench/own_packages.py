"""Deskbench's top-level packages have plain names, such as `grading`, that a user's own files may have too."""

import sys
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
NAMES = frozenset(
    {
        "banksupport", "deskbench", "deskbench_config", "episodes", "evaluations",
        "grading", "leaderboard", "schemeenv", "workers",
    }
)  # fmt: skip


class _OwnFinder:
    @staticmethod
    def find_spec(name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        return PathFinder.find_spec(name, [str(ROOT)]) if name in NAMES else None


def prefer_own_packages() -> None:
    """From now on these names mean our packages, whatever else is on `sys.path`."""
    if _OwnFinder not in sys.meta_path:
        sys.meta_path.insert(0, _OwnFinder)
