import re

from deskbench.own_packages import NAMES, ROOT


def test_no_string_in_workers_names_a_module_above_it():
    """import-linter sees only imports. Queues are named after apps, so a bare `evaluations` is allowed."""
    above = "|".join(NAMES - {"workers", "deskbench"})
    pattern = re.compile(rf"deskbench_config|\b(?:{above})\.[a-z_]")
    assert [path.name for path in (ROOT / "workers").rglob("*.py") if pattern.search(path.read_text())] == []
