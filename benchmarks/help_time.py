"""The time of `deskbench --help` against an earlier release's: `python -m benchmarks.help_time RELEASE_COMMAND`."""

import argparse
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from tests.support.environment import clean_environment


def seconds(command: Path, folder: str) -> float:
    env = clean_environment(DESKBENCH_HOME=folder, PYTHONDONTWRITEBYTECODE="")
    began = time.perf_counter()
    subprocess.run([command.absolute(), "--help"], env=env, cwd=folder, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - began


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("release", type=Path, help="the `deskbench` script in the release's virtual environment")
    parser.add_argument("--rounds", type=int, default=9, help="default: %(default)s")
    options = parser.parse_args()
    if not options.release.is_file() or options.rounds < 1:
        parser.error("give the path of the release's `deskbench` script, and one round or more")
    commands = Path(sys.executable).with_name("deskbench"), options.release
    with tempfile.TemporaryDirectory() as folder:
        # The first round compiles the modules, and is left out.
        rounds = [[seconds(command, folder) for command in commands] for _ in range(options.rounds + 1)][1:]
    ours, theirs = (median(times) for times in zip(*rounds, strict=True))
    ratios = [now / before for now, before in rounds]
    print(f"{ours:.3f} s against {theirs:.3f} s: {median(ratios):.3f}× ({min(ratios):.3f} to {max(ratios):.3f})")


if __name__ == "__main__":
    main()
