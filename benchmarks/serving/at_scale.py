"""A full database against an empty one, and memory with many sockets open."""

import asyncio
import resource
from contextlib import AsyncExitStack
from itertools import cycle
from statistics import median

import uvloop

from benchmarks.serving import stages
from benchmarks.serving.load import Tally, ask, batch_client, measure, open_socket, scripts, socket_client
from tests.support.programs import Postgres
from tests.support.servers import Server

STORED_STEPS = 1_000_000
SOCKETS = 2000


async def _fill(server: Server, task_id: str) -> list[float]:
    """The server's memory after each fifth of the steps."""
    tally, plays, memory = Tally(), cycle(scripts(task_id)), []
    running = asyncio.gather(*(batch_client(server.port, plays, tally) for _ in range(2)))
    while len(memory) < 5 and not running.done():
        await asyncio.sleep(0.1)
        if tally.steps >= STORED_STEPS * (len(memory) + 1) / 5:
            memory.append(stages.megabytes(server))
    tally.stopping = True
    await running
    return memory


def full_database(name: str, postgres: Postgres | None, task_id: str, seconds: float, rounds: int) -> None:
    with stages.deskbench(postgres) as full:
        memory = uvloop.run(_fill(full, task_id))
        ratios = []
        for _ in range(rounds):
            with stages.deskbench(postgres) as empty:
                rates = [uvloop.run(measure(socket_client, 64, at.port, task_id, seconds)).rate for at in (full, empty)]
            ratios.append(rates[0] / rates[1])
    print(f"\n{STORED_STEPS:,} stored steps of {task_id}, on {name}. Target: 0.9× an empty database, flat memory.")
    print(f"  64 clients: {median(ratios):.2f}× ({min(ratios):.2f} to {max(ratios):.2f})")
    print(f"  memory after each fifth: {', '.join(f'{size:.0f}' for size in memory)} MB", flush=True)


async def _hold_sockets(server: Server, task_id: str) -> float:
    async with AsyncExitStack() as stack:
        sockets = [await stack.enter_async_context(open_socket(server.port)) for _ in range(SOCKETS)]
        for socket, script in zip(sockets, cycle(scripts(task_id))):
            await ask(socket, "reset", script.reset)
            await ask(socket, "step", script.steps[0][0])
        return stages.megabytes(server)


def many_sockets(databases: dict[str, Postgres | None], task_id: str) -> None:
    most = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (4 * SOCKETS, most))
    print(f"\n{SOCKETS:,} open sockets, each in mid-episode. Target: under 400 MB.")
    starts = {"OpenEnv": stages.peer(task_id, False)} | {name: stages.deskbench(at) for name, at in databases.items()}
    for name, start in starts.items():
        with start as server:
            print(f"  {name:9}{uvloop.run(_hold_sockets(server, task_id)):5.0f} MB", flush=True)
