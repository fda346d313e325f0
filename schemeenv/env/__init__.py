"""The scheme desk as a pure environment: cases, rules, grading and built-in agents."""

import os

from schemeenv.env.desk import SchemeDesk

__all__ = ["make_desk"]


def make_desk() -> SchemeDesk:
    """The desk, with a practice task for each YAML rulebook that `DESKBENCH_RULEBOOKS` names."""
    paths = [path.strip() for path in os.environ.get("DESKBENCH_RULEBOOKS", "").split(os.pathsep) if path.strip()]
    if not paths:
        return SchemeDesk()
    from schemeenv.env.files.rulebooks import read_rulebooks

    return SchemeDesk(read_rulebooks(paths))
