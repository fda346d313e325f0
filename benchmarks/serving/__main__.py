"""Deskbench, storing every step, against OpenEnv's in-memory server. Prints the tables of docs/performance.md."""

import argparse
import gc
from collections.abc import Mapping, Sequence
from contextlib import ExitStack

from benchmarks.serving import at_scale, stages
from benchmarks.serving.against_peer import ECHO, LOADS, PEER, Rounds, compare, cpu_cells, latency_cells, rate_cells
from tests.support.programs import Postgres

DATABASES = {"sqlite": "SQLite", "postgres": "Postgres"}
USUAL_PARTS = [*LOADS, "sockets"]


def read_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.serving", description=__doc__)
    parser.add_argument("--only", action="append", choices=[*USUAL_PARTS, "stored"], help="Default: all but stored.")
    parser.add_argument("--database", action="append", choices=DATABASES)
    parser.add_argument("--task", default="missing_data", help="For every load but the bank desk's.")
    parser.add_argument("--bank-task", default="card_block")
    parser.add_argument("--seconds", type=float, default=2.5)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--peer-on-the-loop", action="store_true", help="Give the peer step_async, and so no threads.")
    return parser.parse_args()


def print_table(head: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    if rows:
        lines = ["|" + "".join(f" {cell} |" if cell else " |" for cell in row) for row in (head, *rows)]
        print("", lines[0], "|---" * len(head) + "|", *lines[1:], sep="\n", flush=True)


def run_loads(
    parts: Sequence[str], databases: Mapping[str, Postgres | None], options: argparse.Namespace
) -> dict[str, Rounds]:
    tasks = {part: options.bank_task if LOADS[part].bank else options.task for part in parts}
    with ExitStack() as stack:
        peers = {id: stack.enter_context(stages.peer(id, options.peer_on_the_loop)) for id in set(tasks.values())}
        others = {name: stack.enter_context(stages.deskbench(postgres)) for name, postgres in databases.items()}
        others[ECHO] = stack.enter_context(stages.echo())
        return {
            part: compare(LOADS[part], id, {PEER: peers[id], **others}, options.seconds, options.rounds)
            for part, id in tasks.items()
        }


def main() -> None:
    options = read_arguments()
    parts = options.only or USUAL_PARTS
    gc.set_threshold(50_000)
    with ExitStack() as stack:
        databases = {
            DATABASES[name]: stack.enter_context(Postgres()) if name == "postgres" else None
            for name in options.database or DATABASES
        }
        names, loads = list(databases), [part for part in parts if part in LOADS]
        results = run_loads(loads, databases, options) if loads else {}
        rates = [rate_cells(LOADS[part], rounds, names) for part, rounds in results.items()]
        print_table(["load", f"{PEER}, calls/s", *names, "target"], rates)
        costs = [cpu_cells(LOADS[part], rounds, names) for part, rounds in results.items()]
        print_table(["µs of CPU a call", PEER, *names, "the echo", "the clients"], costs)

        rows = []
        if "socket256" in results:
            latencies = latency_cells(results["socket256"], [PEER, *names])
            rows.append(["Latency with 256 clients: median and 99th percentile", *latencies])
        if "sockets" in parts:
            starts = [stages.peer(options.task, False), *map(stages.deskbench, databases.values())]
            sizes = [at_scale.many_sockets(start, options.task) for start in starts]
            rows.append([f"Memory with {at_scale.SOCKETS:,} open sockets", *sizes])
        print_table(["", PEER, *names], rows)

        if "stored" in parts:
            steps, arguments = at_scale.STORED_STEPS, (options.task, options.seconds, options.rounds)
            titles = (
                f"Memory at {steps // 5:,} and at {steps:,} steps",
                f"Speed of 64 clients with {steps:,} steps stored, against an empty database",
            )
            columns = [at_scale.full_database(postgres, *arguments) for postgres in databases.values()]
            print_table(["", *names], list(zip(titles, *columns, strict=True)))


main()
