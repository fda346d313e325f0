"""Closed-loop clients that replay recorded oracle play, so the load is cheap and the same for each server."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Iterator
from dataclasses import dataclass, field
from functools import cache
from itertools import cycle
from typing import Any, NamedTuple

import orjson
from websockets.asyncio.client import ClientConnection, connect

from deskbench.desk import Json
from deskbench.registry import find_task
from deskbench.rollout import play

_CASES = 1000


class Script(NamedTuple):
    reset: Json
    steps: list[tuple[Json, float]]
    """Each action with the reward that it must get."""


@cache
def scripts(task_id: str) -> list[Script]:
    desk = find_task(task_id)[0]
    rollouts = (play(desk, desk.new_case(task_id, seed), desk.baselines["oracle"].make(seed)) for seed in range(_CASES))
    return [
        Script({"task_id": task_id, "seed": seed}, list(zip(rollout.actions, rollout.rewards, strict=True)))
        for seed, rollout in enumerate(rollouts)
    ]


@dataclass
class Tally:
    calls: int = 0
    steps: int = 0
    latencies: list[float] = field(default_factory=list)
    stopping: bool = False

    def add(self, began: float, calls: int = 1, steps: int = 0) -> None:
        self.latencies.append(time.perf_counter() - began)
        self.calls += calls
        self.steps += steps


Client = Callable[[int, Iterator[Script], Tally], Awaitable[None]]


def open_socket(port: int) -> Any:
    url = f"ws://127.0.0.1:{port}/ws"
    return connect(url, compression=None, max_size=None, proxy=None, open_timeout=120, ping_interval=None)


async def ask(socket: ClientConnection, kind: str, data: Json) -> Json:
    await socket.send(orjson.dumps({"type": kind, "data": data}), text=True)
    reply = orjson.loads(await socket.recv(decode=False))
    if reply["type"] == "error":
        raise RuntimeError(reply)
    return reply["data"]


def _check(reply: Json, reward: float) -> None:
    if reply.get("reward") != reward:
        raise RuntimeError(f"Expected a reward of {reward}: {reply}")


async def socket_client(port: int, plays: Iterator[Script], tally: Tally) -> None:
    async with open_socket(port) as socket:
        while not tally.stopping:
            script, began = next(plays), time.perf_counter()
            await ask(socket, "reset", script.reset)
            tally.add(began)
            for action, reward in script.steps:
                began = time.perf_counter()
                _check(await ask(socket, "step", action), reward)
                tally.add(began, steps=1)


async def batch_client(port: int, plays: Iterator[Script], tally: Tally, size: int = 256) -> None:
    """Keeps `size` episodes in play, and moves them all with each batch."""

    def calls() -> Any:
        while True:
            script = next(plays)
            episode_id = (yield {"type": "reset", "data": script.reset})["episode_id"]
            for action, reward in script.steps:
                _check((yield {"type": "step", "data": {"episode_id": episode_id, "action": action}}), reward)

    slots = [calls() for _ in range(size)]
    batch = [next(slot) for slot in slots]
    async with open_socket(port) as socket:
        while not tally.stopping:
            began = time.perf_counter()
            results = (await ask(socket, "batch", {"calls": batch}))["results"]
            tally.add(began, size, sum(call["type"] == "step" for call in batch))
            batch = [slot.send(result) for slot, result in zip(slots, results, strict=True)]


async def http_client(port: int, plays: Iterator[Script], tally: Tally) -> None:
    """A bare keep-alive client: httpx would use more of the machine than either server."""
    reader, writer = await asyncio.open_connection("127.0.0.1", port)

    async def post(path: bytes, data: Json) -> Json:
        body, began = orjson.dumps(data), time.perf_counter()
        headers = b"Host: 127.0.0.1\r\nContent-Type: application/json\r\nContent-Length: %d" % len(body)
        writer.write(b"POST %s HTTP/1.1\r\n%s\r\n\r\n%s" % (path, headers, body))
        head = await reader.readuntil(b"\r\n\r\n")
        reply = await reader.readexactly(int(head.lower().partition(b"content-length:")[2].split()[0]))
        if not head.startswith(b"HTTP/1.1 200"):
            raise RuntimeError(reply)
        tally.add(began)
        return orjson.loads(reply)

    while not tally.stopping:
        script = next(plays)
        episode_id = (await post(b"/reset", script.reset)).get("episode_id")
        for action, reward in script.steps:
            reply = await post(b"/step", {"action": action, "episode_id": episode_id})
            if episode_id:  # The peer keeps no episode between HTTP calls, so its rewards cannot be checked.
                _check(reply, reward)
    writer.close()


class Measure(NamedTuple):
    rate: float
    p50_ms: float
    p99_ms: float


async def measure(client: Client, clients: int, port: int, task_id: str, seconds: float) -> Measure:
    tally, plays = Tally(), cycle(scripts(task_id))
    running = asyncio.gather(*(client(port, plays, tally) for _ in range(clients)))
    await asyncio.wait([running], timeout=1.5)
    tally.latencies.clear()
    calls, began = tally.calls, time.perf_counter()
    await asyncio.wait([running], timeout=seconds)
    rate, latencies = (tally.calls - calls) / (time.perf_counter() - began), sorted(tally.latencies)
    tally.stopping = True
    await running
    return Measure(rate, *(1000 * latencies[int(share * len(latencies))] for share in (0.5, 0.99)))
