"""Model calls a second in `deskbench eval`, against the ideal rate and against Inspect on the same cases.

    python -m benchmarks.eval_rate [--inspect-python PYTHON]

The endpoint answers in 200 ms, so the ideal is concurrency / 0.2. A rate is taken at the endpoint, from its first
call to its last answer; the seconds are the whole command's, start-up included.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median
from typing import NamedTuple

from tests.support.environment import clean_environment
from tests.support.interviewer import STEPS, TASK, interviewer
from tests.support.model_endpoint import ModelEndpoint

DELAY = 0.2
TARGET = 0.9
ROOT = Path(__file__).parent.parent


class Timing(NamedTuple):
    rate: float
    seconds: float
    openings: frozenset[str]


def measure(command: list[str], cases: int, concurrency: int) -> Timing:
    with ModelEndpoint(interviewer(DELAY)) as endpoint, tempfile.TemporaryDirectory() as home:
        environment = clean_environment(DESKBENCH_HOME=home, API_BASE_URL=endpoint.url, PYTHONPATH=ROOT)
        arguments = ["--task", TASK, "--cases", str(cases), "--concurrency", str(concurrency)]
        began = time.monotonic()
        done = subprocess.run([*command, *arguments], env=environment, cwd=home, capture_output=True, text=True)
        seconds, calls = time.monotonic() - began, endpoint.calls
    if done.returncode or len(calls) != cases * STEPS or endpoint.most_in_flight > concurrency:
        sys.exit(f"{command} made {len(calls)} calls, {endpoint.most_in_flight} at once:\n{done.stderr}")
    if json.loads(done.stdout)["runs"][0]["mean"] != 1:
        sys.exit(f"{command} did not play every case to 1.0.")
    openings = frozenset(call.messages[1]["content"] for call in calls)
    return Timing(len(calls) / (calls[-1].at + DELAY - calls[0].at), seconds, openings)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--cases", type=int, default=1280)
    parser.add_argument("--concurrency", type=int, default=64)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--inspect-python", help="a Python that has inspect-ai, openai and orjson")
    options = parser.parse_args()

    commands = {"Deskbench": [sys.executable, "-m", "deskbench_config", "eval", "--model", "m", "--json"]}
    if options.inspect_python:
        commands["Inspect"] = [options.inspect_python, "-m", "benchmarks.eval_inspect_peer"]
    timings: dict[str, list[Timing]] = {name: [] for name in commands}
    for _ in range(options.rounds):
        for name, command in commands.items():
            timings[name].append(measure(command, options.cases, options.concurrency))
    if len({timing.openings for theirs in timings.values() for timing in theirs}) != 1:
        sys.exit("The runs did not play the same cases.")

    ideal = options.concurrency / DELAY
    rates = {name: median(timing.rate for timing in theirs) for name, theirs in timings.items()}
    print(f"{options.cases} cases of {STEPS} steps; the ideal is {ideal:.0f} calls/s; medians of {options.rounds}")
    for name, rate in rates.items():
        seconds = median(timing.seconds for timing in timings[name])
        print(f"{name:<10} {rate:6.1f} calls/s  {rate / ideal:6.1%} of the ideal  {seconds:5.1f} s")
    if "Inspect" in rates:
        print(f"Deskbench / Inspect: {rates['Deskbench'] / rates['Inspect']:.2f}")
    return rates["Deskbench"] < max(TARGET * ideal, rates.get("Inspect", 0))


if __name__ == "__main__":
    sys.exit(main())
