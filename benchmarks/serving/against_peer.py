"""Each load, on the peer, on Deskbench and on the echo in turn, several times over."""

import sys
from collections.abc import Iterable, Mapping
from statistics import median
from typing import NamedTuple

from benchmarks.serving.load import Client, Measure, batch_client, echo_client, http_client, socket_client
from benchmarks.serving.stages import RunningServer

PEER, ECHO = "OpenEnv", "Echo"
Rounds = dict[str, list[Measure]]
"""By server."""


class Load(NamedTuple):
    title: str
    client: Client
    clients: int
    target: float
    bank: bool = False


LOADS = {
    "socket64": Load("WebSocket, 64 clients", socket_client, 64, 2),
    "socket256": Load("WebSocket, 256 clients", socket_client, 256, 4),
    "batch": Load("Batches of 256, against OpenEnv's best over sockets", batch_client, 4, 8),
    "http": Load("HTTP, 32 clients", http_client, 32, 1),
    "bank": Load("Bank desk, WebSocket, 64 clients", socket_client, 64, 1.5, bank=True),
}
# The peer has no batches, so they are set against the best that it does over sockets.
_PEER_CLIENTS_AGAINST_BATCHES = (16, 64)


def _ways(load: Load, server: str) -> list[tuple[Client, int]]:
    if server == ECHO:
        return [(echo_client, load.clients)] if load.client is socket_client else []
    if server == PEER and load.client is batch_client:
        return [(socket_client, clients) for clients in _PEER_CLIENTS_AGAINST_BATCHES]
    return [(load.client, load.clients)]


def compare(load: Load, task_id: str, servers: Mapping[str, RunningServer], seconds: float, rounds: int) -> Rounds:
    measures: Rounds = {name: [] for name in servers if _ways(load, name)}
    for _ in range(rounds):
        for name, taken in measures.items():
            taken.append(max(servers[name].measure(*way, task_id, seconds) for way in _ways(load, name)))
            print(f"{load.title}: {name} {taken[-1].rate:,.0f} calls/s, {taken[-1].server_us:.0f} µs", file=sys.stderr)
    return measures


def _median(taken: Iterable[Measure]) -> Measure:
    return Measure(*map(median, zip(*taken, strict=True)))


def ratio_and_range(ratios: list[float], digits: int = 1) -> str:
    return f"{median(ratios):.{digits}f}× ({min(ratios):.{digits}f}–{max(ratios):.{digits}f})"


def rate_cells(load: Load, rounds: Rounds, databases: Iterable[str]) -> list[str]:
    peer = rounds[PEER]
    ratios = ([ours.rate / theirs.rate for ours, theirs in zip(rounds[name], peer, strict=True)] for name in databases)
    return [load.title, f"{round(_median(peer).rate, -1):,.0f}", *map(ratio_and_range, ratios), f"{load.target}×"]


def cpu_cells(load: Load, rounds: Rounds, databases: list[str]) -> list[str]:
    servers = (f"{_median(rounds[name]).server_us:.0f}" if name in rounds else "" for name in (PEER, *databases, ECHO))
    return [load.title.partition(", against")[0], *servers, f"{_median(rounds[databases[0]]).client_us:.0f}"]


def latency_cells(rounds: Rounds, servers: Iterable[str]) -> list[str]:
    return [f"{each.p50_ms:.0f} and {each.p99_ms:.0f} ms" for each in (_median(rounds[name]) for name in servers)]
