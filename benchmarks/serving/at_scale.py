"""A full database against an empty one, and memory with many sockets open."""

import asyncio
import resource
from contextlib import AbstractContextManager, AsyncExitStack
from itertools import cycle

import orjson
import uvloop
from websockets.asyncio.client import connect

from benchmarks.serving import stages
from benchmarks.serving.against_peer import ratio_and_range
from benchmarks.serving.load import Tally, batch_client, scripts, socket_client
from benchmarks.serving.stages import RunningServer
from tests.support.programs import Postgres

STORED_STEPS = 1_000_000
SOCKETS = 2000


async def _fill(server: RunningServer, task_id: str) -> list[float]:
    """The server's memory after each fifth of the steps."""
    tally, plays, memory = Tally(), cycle(scripts(task_id)), []
    running = asyncio.gather(*(batch_client(server.port, plays, tally) for _ in range(2)))
    while len(memory) < 5 and not running.done():
        await asyncio.sleep(0.1)
        if tally.steps >= STORED_STEPS * (len(memory) + 1) / 5:
            memory.append(server.megabytes())
    tally.stopping = True
    await running
    return memory


def full_database(postgres: Postgres | None, task_id: str, seconds: float, rounds: int) -> tuple[str, str]:
    """Its memory as it fills, and its speed once full."""
    with stages.deskbench(postgres) as full:
        memory = uvloop.run(_fill(full, task_id))
        ratios = []
        for _ in range(rounds):
            with stages.deskbench(postgres) as empty:
                rates = [server.measure(socket_client, 64, task_id, seconds).rate for server in (full, empty)]
            ratios.append(rates[0] / rates[1])
    return f"{memory[0]:.0f} and {memory[-1]:.0f} MB", ratio_and_range(ratios, 2)


async def _hold_sockets(server: RunningServer, task_id: str) -> float:
    url = f"ws://127.0.0.1:{server.port}/ws"
    async with AsyncExitStack() as stack:
        for _, script in zip(range(SOCKETS), cycle(scripts(task_id))):
            socket = await stack.enter_async_context(connect(url, compression=None, proxy=None, ping_interval=None))
            for kind, data in (("reset", script.reset), ("step", script.steps[0][0])):
                await socket.send(orjson.dumps({"type": kind, "data": data}), text=True)
                if (reply := orjson.loads(await socket.recv()))["type"] != "observation":
                    raise RuntimeError(reply)
        return server.megabytes()


def many_sockets(start: AbstractContextManager[RunningServer], task_id: str) -> str:
    """A new server's memory, with each socket in mid-episode."""
    most = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (4 * SOCKETS, most))
    with start as server:
        return f"{uvloop.run(_hold_sockets(server, task_id)):.0f} MB"
