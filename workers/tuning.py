"""The interpreter's settings for a process that plays many episodes at once."""

import gc
import sys


def tune_interpreter() -> None:
    # Steps make many short-lived containers and almost no cycles, so the default collector mostly wastes its passes.
    gc.set_threshold(50_000, 20, 20)
    # How long the writer's thread waits for the GIL behind a busy event loop, several times in each commit.
    sys.setswitchinterval(0.001)
