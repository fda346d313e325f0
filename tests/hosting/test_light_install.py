"""The light install, put together without a network: the wheel, and this environment's copies of what it pins."""

import os
import shutil
import subprocess
import sys
from importlib.metadata import distribution
from pathlib import Path

import pytest
from packaging.requirements import Requirement

from deskbench.registry import every_version
from tests.support.environment import clean_environment

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[2]
COMMAND = "pip install --no-deps -r requirements-light.txt ."
PLAY_EVERY_TASK = """
import sys

from deskbench.adapters.trl import environment_factory
from deskbench.cases import make_case, split_seed
from deskbench.client import Env
from deskbench.registry import every_version
from deskbench.rollout import play

for desk, task in every_version():
    name = f"{task.id}@{task.version}"
    environment_factory(name)().reset(seed=1)
    with Env(*sys.argv[1:]) as env:
        env.reset(name, split="test", index=0)
        case = make_case(desk, task.id, split_seed("test", 0))
        for action in play(desk, case, desk.baselines["oracle"].make(0)).actions:
            env.step(action)
        print(name, env.get_state()["score"])
"""


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    target = tmp_path_factory.mktemp("light")
    install = [sys.executable, "-m", "pip", "install", "--no-deps", "--no-build-isolation", "--no-index"]
    subprocess.run([*install, f"--target={target}", ROOT], check=True, capture_output=True)
    for pin in map(Requirement, (ROOT / "requirements-light.txt").read_text().splitlines()):
        if pin.marker is None or pin.marker.evaluate():
            package = distribution(pin.name)
            assert package.version in pin.specifier
            for file in package.files:
                if file.parts[0] != ".." and "__pycache__" not in file.parts:
                    (target / file).parent.mkdir(parents=True, exist_ok=True)
                    shutil.copy(file.locate(), target / file)
    subprocess.run([sys.executable, "-m", "compileall", "-q", target], check=True)  # As pip does.
    return target


def run(installed, *arguments, **settings):
    """`-S` hides this environment's own packages."""
    env = clean_environment(PYTHONPATH=installed, **settings)
    return subprocess.run([sys.executable, "-S", *arguments], env=env, cwd=installed, capture_output=True, text=True)


def test_it_is_the_documented_command_and_fits_in_50_megabytes(installed):
    assert COMMAND in (ROOT / "docs" / "python.md").read_text()
    assert sum(map(os.path.getsize, installed.rglob("*"))) <= 50e6
    for name in ("django", "celery", "matplotlib"):
        assert f"No module named '{name}'" in run(installed, "-c", f"import {name}").stderr


@pytest.mark.parametrize("scheme", [None, "http", "ws"])
def test_it_plays_every_task_in_process_and_on_a_server(installed, server, scheme):
    result = run(installed, "-c", PLAY_EVERY_TASK, *([server.url.replace("http", scheme)] if scheme else []))
    assert result.stdout.splitlines() == [f"{task.id}@{task.version} 1.0" for _, task in every_version()], result.stderr


def test_it_lists_the_tasks_and_another_command_says_what_to_install(installed):
    assert "walk_in" in run(installed, "bin/deskbench", "tasks").stdout
    for command, package in (("serve", "django"), ("audit", "rich")):
        result = run(installed, "bin/deskbench", command)
        assert (result.returncode, len(result.stderr.splitlines())) == (1, 1)
        assert f"`{package}`" in result.stderr and "pip install ." in result.stderr


def test_a_judge_in_process_is_refused_at_the_reset_and_not_at_the_last_step(installed):
    code = "from deskbench.client import Env; Env().reset('live_call', judge='wait')"
    assert "pip install openai" in run(installed, "-c", code, JUDGE_MODEL="judge").stderr.splitlines()[-1]
