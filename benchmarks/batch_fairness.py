"""Does one large batch hold up other clients? Their longest wait, as a share of the time that the batch takes.

    python -m benchmarks.batch_fairness [--rounds N] [--postgres]

The batch is 1,024 bank replies of the greatest length that is read, each of them different. Meanwhile, another client
resets over and over, so its waits include the event loop and the commit.
"""

import argparse
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from random import Random
from statistics import median

import httpx
import orjson

from banksupport.env.tasks import MAX_REPLY_LENGTH
from deskbench.wire import MAX_BATCH_CALLS
from tests.support.programs import Postgres
from tests.support.servers import Server, Site

_SAID = "I am sorry to hear that. Thank you for calling, let me look into your account and see what we can do today."
_WORDS = _SAID.split()


def measure(server: Server, other: httpx.Client, random: Random, size: int) -> tuple[float, float]:
    """The batch's time, and the other client's longest wait."""
    resets = [{"type": "reset", "data": {"task_id": "live_call"}}] * size
    steps = [
        {
            "episode_id": opened["episode_id"],
            "agent_response": " ".join(random.choices(_WORDS, k=300))[:MAX_REPLY_LENGTH],
        }
        for opened in server.http.post("/batch", json={"calls": resets}).json()["results"]
    ]
    body = orjson.dumps({"calls": [{"type": "step", "data": step} for step in steps]})
    waits = []
    with ThreadPoolExecutor(1) as thread:
        batch = thread.submit(server.http.post, "/batch", content=body)
        while not batch.done():
            began = time.perf_counter()
            other.post("/reset").raise_for_status()
            waits.append(time.perf_counter() - began)
    if any("error" in result for result in batch.result().json()["results"]):
        raise RuntimeError("A step of the batch was refused.")
    return batch.result().elapsed.total_seconds(), max(waits)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--postgres", action="store_true")
    options, random = parser.parse_args(), Random(0)
    with ExitStack() as stack:
        settings = {"DATABASE_URL": stack.enter_context(Postgres()).new_database()} if options.postgres else {}
        server = stack.enter_context(Site(stack.enter_context(tempfile.TemporaryDirectory()), **settings)).serve()
        other = stack.enter_context(httpx.Client(base_url=server.url, timeout=90, trust_env=False))
        measure(server, other, random, 8)  # Warms the server up.
        shares = []
        for number in range(1, options.rounds + 1):
            seconds, wait = measure(server, other, random, MAX_BATCH_CALLS)
            shares.append(wait / seconds)
            print(
                f"round {number}: the batch took {seconds * 1000:,.0f} ms, and the longest wait was {wait * 1000:,.0f}"
            )
    print(f"median share: {median(shares):.0%}; greatest: {max(shares):.0%}")


if __name__ == "__main__":
    main()
