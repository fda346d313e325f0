from pathlib import Path

SCRIPT = """
from workers.commands import migrate
from tests.workers.lease_scenarios import SCENARIOS
migrate()
for scenario in SCENARIOS:
    scenario()
    print("passed")
"""


def test_leases_hold_on_each_database(site):
    result = site.run("shell", "--no-imports", "-c", SCRIPT, cwd=Path(__file__).parents[2], timeout=120)
    assert result.stdout.split() == ["passed"] * 3
