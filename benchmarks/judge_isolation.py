"""Does a hanging judge slow play? Steps a second with 50 judge calls hanging, as a ratio to the same server without.

    python -m benchmarks.judge_isolation [--hanging N] [--clients N] [--seconds S] [--rounds N]

One server and its worker run on SQLite and the embedded broker. Rounds with and without the hanging calls alternate.
The measured episodes are bank episodes over WebSockets with `judge=off`, so both kinds of round do the same work.
"""

import argparse
import asyncio
import json
import tempfile
import time
from statistics import median

from websockets.asyncio.client import connect

from tests.grading.judging import TASK, judge_settings, oracle_play, play_many, settled, verdict
from tests.support.model_endpoint import Call, ModelEndpoint
from tests.support.servers import Site


async def steps_per_second(url: str, clients: int, seconds: float) -> float:
    reset = json.dumps({"type": "reset", "data": {"task_id": TASK, "seed": 1, "judge": "off"}})
    steps = [json.dumps({"type": "step", "data": action}) for action in oracle_play()[2].actions]
    started = time.perf_counter()

    async def play() -> int:
        played = 0
        async with connect(f"{url}/ws", proxy=None) as socket:
            while time.perf_counter() - started < seconds:
                for request in (reset, *steps):
                    await socket.send(request)
                    reply = json.loads(await socket.recv())
                    if reply["type"] != "observation":
                        raise RuntimeError(reply)
                played += len(steps)
        return played

    return sum(await asyncio.gather(*(play() for _ in range(clients)))) / (time.perf_counter() - started)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--hanging", type=int, default=50)
    parser.add_argument("--clients", type=int, default=32)
    parser.add_argument("--seconds", type=float, default=3)
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args()
    answered_calls = 0

    async def hold(call: Call) -> str:
        while call.number >= answered_calls:
            await asyncio.sleep(0.5)
        return verdict(1)

    with tempfile.TemporaryDirectory() as home, ModelEndpoint(hold) as endpoint:
        limits = {"JUDGE_TIMEOUT_SECONDS": 3600, "JUDGE_DAILY_LIMIT": 10**6, "JUDGE_CONCURRENCY": options.hanging + 64}
        with Site(home, **judge_settings(endpoint), **limits) as site:
            server = site.serve(worker=True)

            def measure() -> float:
                return asyncio.run(steps_per_second(server.socket_url, options.clients, options.seconds))

            measure()  # Warms the server up, while its worker starts.
            ratios = []
            for number in range(1, options.rounds + 1):
                free = measure()
                play_many(server, options.hanging)
                endpoint.wait_for_calls(number * options.hanging)
                hanging = measure()
                answered_calls = number * options.hanging
                settled(site, answered_calls)
                time.sleep(6)  # Until the idle judge stops polling.
                ratios.append(hanging / free)
                print(f"round {number}: {free:,.0f} steps/s, and {hanging:,.0f} with {options.hanging} calls hanging")
    print(f"median ratio: {median(ratios):.2f}")


if __name__ == "__main__":
    main()
