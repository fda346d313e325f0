"""Peak memory of `deskbench eval` and of its worker, at 1,000 and 10,000 attempts, with the bundle written.

python -m benchmarks.eval_memory
"""

import subprocess
import sys
import tempfile
import time
from contextlib import suppress

import psutil

from tests.support.environment import clean_environment

SIZES = (1_000, 10_000)
MOST_GROWTH = 1.15


def peaks(attempts: int) -> dict[str, float]:
    """Resident megabytes, sampled."""
    arguments = ["eval", "--agent", "oracle", "--suite", "hard", "--cases", str(attempts // 2), "--out", "reports"]
    found = {"command": 0.0, "worker": 0.0}
    with tempfile.TemporaryDirectory() as home:
        command = psutil.Popen(
            [sys.executable, "-m", "deskbench_config", *arguments, "--concurrency", "64"],
            env=clean_environment(DESKBENCH_HOME=home),
            cwd=home,
            stdout=subprocess.DEVNULL,
        )
        while command.poll() is None:
            with suppress(psutil.Error):
                workers = [child for child in command.children() if "worker" in child.cmdline()]
                for name, processes in (("command", [command]), ("worker", workers)):
                    found[name] = max(found[name], sum(process.memory_info().rss for process in processes) / 1e6)
            time.sleep(0.05)
    if command.returncode:
        sys.exit(f"The run of {attempts} attempts ended with {command.returncode}.")
    return found


def main() -> int:
    small, large = map(peaks, SIZES)
    growth = {name: large[name] / small[name] for name in small}
    for name, ratio in growth.items():
        print(f"{name:<8} {small[name]:.0f} MB at {SIZES[0]:,}  {large[name]:.0f} MB at {SIZES[1]:,}  {ratio:.2f}x")
    return max(growth.values()) > MOST_GROWTH


if __name__ == "__main__":
    sys.exit(main())
