"""Closed-loop clients that replay recorded oracle play, so the load is cheap and the same for each server."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Generator, Iterator
from dataclasses import dataclass, field
from functools import cache
from itertools import cycle
from typing import NamedTuple

import orjson

from benchmarks.serving.raw_socket import Conversation, converse, frame
from deskbench.desk import Json
from deskbench.registry import find_task
from deskbench.rollout import play

_CASES = 1000
_WARM_SECONDS = 0.5
BATCH_SIZE = 256


class Script(NamedTuple):
    reset: Json
    steps: list[tuple[Json, float]]
    """Each action with the reward that it must get."""
    frames: list[tuple[bytes, bytes]]
    """The same calls ready to send, each with the text that its reply must hold."""


def _script(reset: Json, steps: list[tuple[Json, float]]) -> Script:
    calls = [("reset", reset, 0.0), *(("step", action, reward) for action, reward in steps)]
    frames = [
        (frame({"type": kind, "data": data}), b'"reward":%s,' % orjson.dumps(reward)) for kind, data, reward in calls
    ]
    return Script(reset, steps, frames)


@cache
def scripts(task_id: str) -> list[Script]:
    desk = find_task(task_id)[0]
    rollouts = (play(desk, desk.new_case(task_id, seed), desk.baselines["oracle"].make(seed)) for seed in range(_CASES))
    return [
        _script({"task_id": task_id, "seed": seed}, list(zip(rollout.actions, rollout.rewards, strict=True)))
        for seed, rollout in enumerate(rollouts)
    ]


@dataclass
class Tally:
    calls: int = 0
    steps: int = 0
    latencies: list[float] = field(default_factory=list)
    connected: int = 0
    stopping: bool = False

    def add(self, began: float, calls: int = 1) -> None:
        self.latencies.append(time.perf_counter() - began)
        self.calls += calls


Client = Callable[[int, Iterator[Script], Tally], Awaitable[None]]


def _check(reply: Json, reward: float) -> None:
    if reply.get("reward") != reward:
        raise RuntimeError(f"Expected a reward of {reward}: {reply}")


async def socket_client(port: int, plays: Iterator[Script], tally: Tally, checked: bool = True) -> None:
    def conversation() -> Conversation:
        tally.connected += 1
        while not tally.stopping:
            for request, expected in next(plays).frames:
                began = time.perf_counter()
                reply = yield request
                if expected not in reply and checked:
                    raise RuntimeError(f"Expected {expected!r}: {reply!r}")
                tally.add(began)

    await converse(port, conversation())


async def echo_client(port: int, plays: Iterator[Script], tally: Tally) -> None:
    """The echo plays no episode, so it has no rewards to check."""
    await socket_client(port, plays, tally, checked=False)


async def batch_client(port: int, plays: Iterator[Script], tally: Tally) -> None:
    """Keeps a batch's worth of episodes in play, and moves them all with each batch."""

    def calls() -> Generator[Json, Json, None]:
        while True:
            script = next(plays)
            episode_id = (yield {"type": "reset", "data": script.reset})["episode_id"]
            for action, reward in script.steps:
                _check((yield {"type": "step", "data": {"episode_id": episode_id, "action": action}}), reward)
                tally.steps += 1

    def conversation() -> Conversation:
        slots = [calls() for _ in range(BATCH_SIZE)]
        batch = [next(slot) for slot in slots]
        tally.connected += 1
        while not tally.stopping:
            began = time.perf_counter()
            results = orjson.loads((yield frame({"type": "batch", "data": {"calls": batch}})))["data"]["results"]
            tally.add(began, BATCH_SIZE)
            batch = [slot.send(result) for slot, result in zip(slots, results, strict=True)]

    await converse(port, conversation())


async def http_client(port: int, plays: Iterator[Script], tally: Tally) -> None:
    """A bare keep-alive client: httpx would use more of the machine than either server."""
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    tally.connected += 1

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
    server_us: float
    """The server's CPU time for a call."""
    client_us: float


async def measure(
    client: Client, clients: int, port: int, task_id: str, seconds: float, server_cpu: Callable[[], float]
) -> Measure:
    tally, plays = Tally(), cycle(scripts(task_id))
    running = asyncio.gather(*(client(port, plays, tally) for _ in range(clients)))

    def counters() -> tuple[float, ...]:
        return tally.calls, time.perf_counter(), server_cpu(), time.process_time()

    while (tally.connected < clients or not tally.calls) and not running.done():
        await asyncio.sleep(0.05)
    await asyncio.wait([running], timeout=_WARM_SECONDS)
    tally.latencies.clear()
    before = counters()
    await asyncio.wait([running], timeout=seconds)
    calls, elapsed, server, own = (now - then for now, then in zip(counters(), before, strict=True))
    latencies = sorted(tally.latencies)
    tally.stopping = True
    await running
    p50, p99 = (1000 * latencies[int(share * len(latencies))] for share in (0.5, 0.99))
    return Measure(calls / elapsed, p50, p99, 1e6 * server / calls, 1e6 * own / calls)
