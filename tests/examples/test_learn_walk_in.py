import json
import sys
from pathlib import Path

import pytest

from tests.support import forks
from tests.support.environment import clean_environment

SCRIPT = Path(__file__).parents[2] / "examples" / "learn_walk_in.py"


@pytest.mark.slow
def test_a_short_training_beats_every_blind_baseline_and_draws_its_curve(tmp_path):
    options = ["--updates", "130", "--checks", "1", "--dev-cases", "128", "--curve", tmp_path / "curve.png"]
    result = forks.run([sys.executable, SCRIPT, *options], env=clean_environment())
    assert result.returncode == 0, result.stderr
    before, after, summary = map(json.loads, result.stdout.splitlines())
    reading = ("oracle", "ask_everything", "ignore_circular", "ignore_papers")
    blind = [score for name, score in summary["baselines"].items() if name not in reading]
    assert after["dev"] - 2 * after["stderr"] > max(before["dev"], *blind)
    assert (tmp_path / "curve.png").read_bytes().startswith(b"\x89PNG")
