"""A third desk, installed as its author would install it, with no edit to Deskbench."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support import forks
from tests.support.environment import clean_environment
from tests.support.play import record, step

EXAMPLE = Path(__file__).parents[2] / "examples" / "returns_desk"

CONTRACT_AND_ADAPTERS = """
import gymnasium
from gymnasium.utils.env_checker import check_env

from deskbench.adapters.trl import environment_factory
from deskbench.contract import check_desk
from deskbench.registry import get_desk

check_desk(get_desk("returns"))
check_env(gymnasium.make("deskbench.adapters.gymnasium:deskbench/return_request-v1").unwrapped)
tools = environment_factory("return_request")()
tools.reset(seed=1)
print(tools.take_action(move="check_receipt"))
"""


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("returns")
    source = shutil.copytree(EXAMPLE, folder / "source")
    flags = ["--no-deps", "--no-build-isolation", "--no-index", "--disable-pip-version-check"]
    subprocess.run([sys.executable, "-m", "pip", "install", *flags, "--target", folder / "lib", source], check=True)
    return folder / "lib"


@pytest.fixture(scope="module")
def shop(installed, new_site):
    with new_site(PYTHONPATH=installed) as site:
        yield site


def test_it_keeps_the_contract_and_plays_through_the_adapters(installed, tmp_path):
    command, env = [sys.executable, "-c", CONTRACT_AND_ADAPTERS], clean_environment(PYTHONPATH=installed)
    result = forks.run(command, env=env, cwd=tmp_path)
    assert result.stdout.startswith("It was bought"), result.stderr


def test_it_is_played_and_recorded_over_the_api(shop):
    server = shop.serve()
    assert "returns" in server.http.get("/list_environments").json()
    episode_id = server.http.post("/returns/reset", json={"seed": 4}).json()["episode_id"]
    step(server, episode_id, {"move": "check_receipt"})
    seen = step(server, episode_id, {"move": "inspect_item"}).json()["observation"]["seen"]
    decision = "refuse" if seen["damaged"] or seen["days"] > 30 else "refund"
    last = step(server, episode_id, {"move": decision}).json()
    assert (last["reward"], last["done"]) == (1, True)
    stored = record(server, episode_id)
    assert (stored["environment"], stored["score"], len(stored["steps"])) == ("returns", 1, 3)
    assert "return_request" in server.http.get("/tasks/", follow_redirects=True).text


def test_it_is_audited(shop):
    audit = json.loads(shop.run("audit", "--task", "return_request", "--json").stdout)
    assert {finding["agent"]: finding["ok"] for finding in audit["results"]} == {"oracle": True, "random": True}
