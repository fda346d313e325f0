"""Deskbench, storing every step, against OpenEnv's in-memory server: `python -m benchmarks.serving`."""

import argparse
import gc
from contextlib import ExitStack

from benchmarks.serving import at_scale
from benchmarks.serving.against_peer import LOADS, compare
from tests.support.programs import Postgres

PARTS = [*LOADS, "stored", "sockets"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", action="append", choices=PARTS)
    parser.add_argument("--database", action="append", choices=["sqlite", "postgres"])
    parser.add_argument("--task", default="missing_data", help="For every load but the bank desk's.")
    parser.add_argument("--bank-task", default="card_block")
    parser.add_argument("--seconds", type=float, default=4)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--peer-on-the-loop", action="store_true", help="Give the peer step_async, and so no threads.")
    options = parser.parse_args()
    gc.set_threshold(50_000)
    with ExitStack() as stack:
        databases = {
            name: stack.enter_context(Postgres()) if name == "postgres" else None
            for name in options.database or ["sqlite", "postgres"]
        }
        for part in options.only or PARTS:
            if part in LOADS:
                task_id = options.bank_task if LOADS[part].bank else options.task
                compare(LOADS[part], task_id, databases, options.seconds, options.rounds, options.peer_on_the_loop)
            elif part == "stored":
                for name, postgres in databases.items():
                    at_scale.full_database(name, postgres, options.task, options.seconds, options.rounds)
            else:
                at_scale.many_sockets(databases, options.task)


main()
