"""Each load, on the peer and on Deskbench in turn, several times over."""

from contextlib import ExitStack
from statistics import median
from typing import NamedTuple

import uvloop

from benchmarks.serving import stages
from benchmarks.serving.load import Client, Measure, batch_client, http_client, measure, socket_client
from tests.support.programs import Postgres


class Load(NamedTuple):
    title: str
    client: Client
    clients: int
    target: float
    bank: bool = False


LOADS = {
    "socket64": Load("WebSocket, 64 clients", socket_client, 64, 2),
    "socket256": Load("WebSocket, 256 clients", socket_client, 256, 4),
    "batch": Load("Batches of 256, 4 clients", batch_client, 4, 8),
    "http": Load("HTTP, 32 clients", http_client, 32, 1),
    "bank": Load("Bank desk, 64 clients", socket_client, 64, 1.5, bank=True),
}
# The peer has no batches, so they are set against the best that it does over sockets.
_PEER_CLIENTS_AGAINST_BATCHES = (16, 64)


def compare(
    load: Load, task_id: str, databases: dict[str, Postgres | None], seconds: float, rounds: int, on_the_loop: bool
) -> None:
    with ExitStack() as stack:
        servers = {"OpenEnv": stack.enter_context(stages.peer(task_id, on_the_loop))}
        servers |= {name: stack.enter_context(stages.deskbench(postgres)) for name, postgres in databases.items()}
        measures: dict[str, list[Measure]] = {name: [] for name in servers}
        for _ in range(rounds):
            for name, server in servers.items():
                ways = [(load.client, load.clients)]
                if name == "OpenEnv" and load.client is batch_client:
                    ways = [(socket_client, clients) for clients in _PEER_CLIENTS_AGAINST_BATCHES]
                measures[name].append(max(uvloop.run(measure(*way, server.port, task_id, seconds)) for way in ways))
        print(f"\n{load.title}, on {task_id}. Target: {load.target}× the peer.")
        for name, taken in measures.items():
            rate, p50, p99 = map(median, zip(*taken, strict=True))
            line = f"  {name:9}{rate:8,.0f} calls/s  p50 {p50:6.1f} ms  p99 {p99:6.1f} ms"
            line += f"  {stages.megabytes(servers[name]):4.0f} MB"
            if name != "OpenEnv":
                ratios = [ours.rate / theirs.rate for ours, theirs in zip(taken, measures["OpenEnv"], strict=True)]
                verdict = "met" if median(ratios) >= load.target else "MISSED"
                line += f"  {median(ratios):.2f}× ({min(ratios):.2f} to {max(ratios):.2f}) {verdict}"
            print(line, flush=True)
