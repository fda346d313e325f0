"""A user's module with a name that Deskbench uses. Each runs in a process of its own, since imports last."""

import json
import subprocess
import sys

import pytest

from deskbench.own_packages import NAMES, ROOT
from tests.support.environment import clean_environment

ACT = "def act(observation): return {'action_type': 'escalate', 'value': 'the user wrote this'}\n"
LOAD = """
import importlib, statistics, sys
from deskbench.agents import load_agent
from deskbench.own_packages import NAMES, ROOT
for name in sys.argv[1:]:
    print(load_agent(name).target(None)["value"])
assert all(importlib.import_module(name).__file__ == str(ROOT / name / "__init__.py") for name in NAMES)
import grading.answer, statistics
statistics.fmean
"""


def write(folder, files):
    for name, code in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(code)


def test_the_names_are_those_of_our_packages():
    left_out = {"tests", "training", "deskbench_verifiers"}  # Not in the wheel, or no name that a user has.
    assert {path.parent.name for path in ROOT.glob("*/__init__.py")} - left_out == NAMES


@pytest.mark.parametrize(
    ("files", "agents"),
    [
        ({f"{name}.py": ACT for name in [*NAMES, "statistics"]}, [f"{name}:act" for name in [*NAMES, "statistics"]]),
        (
            {
                "grading/__init__.py": "from grading.answer import act",
                "grading/answer.py": "from .rules import act",
                "grading/rules.py": ACT,
                "workers/plain.py": ACT,
                "mine/__init__.py": "",
                "mine/late.py": "def act(seen):\n import grading.rules\n return grading.rules.act(seen)",
                "sibling.py": "from workers import plain, uses_ours\nact = plain.act",
                "workers/uses_ours.py": "from workers.queues import JUDGE",
                "schemeenv.py": f"from schemeenv import SchemeAction\n{ACT}",
            },
            ["grading:act", "grading.answer:act", "workers.plain:act", "mine.late:act", "sibling:act", "schemeenv:act"],
        ),
    ],
    ids=["modules", "packages and siblings"],
)
def test_the_users_module_is_loaded_and_ours_still_import(tmp_path, files, agents):
    write(tmp_path / "work", files)
    (tmp_path / "load.py").write_text(LOAD)
    command = [sys.executable, tmp_path / "load.py", *agents]
    result = subprocess.run(command, cwd=tmp_path / "work", env=clean_environment(), capture_output=True, text=True)
    assert result.stdout.splitlines() == ["the user wrote this"] * len(agents), result.stderr
    assert result.returncode == 0, result.stderr


def test_eval_and_its_worker_load_it_even_from_pythonpath(make_site, tmp_path):
    write(tmp_path, {f"{name}.py": ACT for name in ("grading", "workers", "evaluations")})
    arguments = ["eval", "--agent=grading:act", "--task=missing_data", "--cases=2", "--json"]
    [run] = json.loads(make_site().run(*arguments, cwd=tmp_path, PYTHONPATH=tmp_path).stdout)["runs"]
    assert (run["agent"], run["status"], run["n"]) == ("grading:act", "completed", 2)


def test_inference_loads_it(shared_sites, tmp_path):
    write(tmp_path, {"banksupport.py": ACT})
    command = [sys.executable, ROOT / "inference.py", "--agent=banksupport:act", "--task=missing_data"]
    env = clean_environment(ENV_URL=shared_sites("sqlite").server.url)
    assert "the user wrote this" in subprocess.check_output(command, cwd=tmp_path, env=env, text=True)
