import sys
from pathlib import Path

# `python -m` puts the current folder first, where a user's `grading.py` or `workers.py` would hide our own.
if Path(sys.path[0]).resolve() == Path.cwd() != Path(__file__).resolve().parent.parent:
    del sys.path[0]

from deskbench_config.cli import main

main()
