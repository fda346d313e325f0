"""The scheme desk as a pure environment: cases, rules, grading and built-in agents."""

import os

from schemeenv.env.desk import SchemeDesk
from schemeenv.env.household.desk import HouseholdDesk

__all__ = ["make_desk"]


def make_desk() -> SchemeDesk:
    """The desk, with a practice task for each YAML rulebook that `DESKBENCH_RULEBOOKS` names."""
    paths = [path.strip() for path in os.environ.get("DESKBENCH_RULEBOOKS", "").split(os.pathsep) if path.strip()]
    desk = _with_rulebooks(paths) if paths else SchemeDesk()
    desk.parts = (HouseholdDesk(),)
    return desk


def _with_rulebooks(paths: list[str]) -> SchemeDesk:
    from schemeenv.env.files.rulebooks import read_rulebooks

    return SchemeDesk(read_rulebooks(paths))
