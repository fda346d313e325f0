"""What a level-5 episode of an expert task costs on one core, and how long the oracle's episodes are.

    python benchmarks/expert_tasks.py casework|household [--cases 150]

Times are CPU time, beside those of `live_call` in the same run. Tokens are estimated at three bytes of UTF-8 each.
"""

import argparse
import time
from statistics import fmean
from typing import Any
from uuid import uuid4

import orjson

from deskbench.cases import make_case
from deskbench.desk import Json
from deskbench.expert.setting import LEVELS
from deskbench.registry import SUITE_TASKS, find_task
from deskbench.rollout import Rollout, play
from deskbench.tool_calls import describe_tools

BYTES_PER_TOKEN = 3


def oracle_plays(task_id: str, cases: int, options: Json) -> list[Rollout]:
    desk = find_task(task_id)[0]
    return [play(desk, make_case(desk, task_id, n, options), desk.baselines["oracle"].make(n)) for n in range(cases)]


def speed(task_id: str, plays: list[Rollout], options: Json) -> tuple[float, float]:
    """Milliseconds for a reset, and steps a second. The steps include the grade."""
    desk = find_task(task_id)[0]
    began = time.process_time()
    states = [desk.start(make_case(desk, task_id, seed, options))[0] for seed in range(len(plays))]
    reset = time.process_time()
    for state, rollout in zip(states, plays, strict=True):
        for action in rollout.actions:
            state = desk.step(state, desk.read_action(action))[0]
    steps = sum(len(rollout.actions) for rollout in plays)
    return (reset - began) * 1000 / len(plays), steps / (time.process_time() - reset)


def stored_bytes(desk: Any, rollout: Rollout) -> int:
    """The values of the rows that the play service writes: the persona, each step, and the grade."""
    verdict = desk.grade(rollout.state)
    steps = [(uuid4().hex, observation["result"]) for observation in rollout.observations]
    return len(orjson.dumps([rollout.state.world.facts, rollout.actions, steps, verdict[:3], verdict.details_json()]))


def tokens(rollout: Rollout) -> int:
    said = "".join(observation["result"] for observation in rollout.observations).encode()
    return (len(said) + len(orjson.dumps(rollout.actions))) // BYTES_PER_TOKEN


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cases", type=int, default=150)
    parser.add_argument("task", choices=SUITE_TASKS["expert"])
    flags = parser.parse_args()
    cases, (desk, task) = flags.cases, find_task(flags.task)
    prompt = desk.instructions + describe_tools(task.tools)
    print(f"instructions and tools: {len(prompt.encode()) // BYTES_PER_TOKEN} tokens")
    for level in LEVELS:
        plays = oracle_plays(task.id, cases, {"level": level})
        calls, sizes = [len(rollout.actions) for rollout in plays], [tokens(rollout) for rollout in plays]
        lengths = f"calls {fmean(calls):.0f} (most {max(calls)}), tokens {fmean(sizes):.0f} (most {max(sizes)})"
        print(f"level {level}: {lengths}")
    reset, rate = speed(task.id, plays, {"level": 5})
    peer_reset, peer_rate = speed("live_call", oracle_plays("live_call", cases, {}), {})
    print(f"level 5: a reset takes {reset:.1f} ms ({reset / peer_reset:.1f} times live_call's)")
    print(f"level 5: {rate:,.0f} steps a second ({rate / peer_rate:.1f} times live_call's)")
    print(f"level 5: at most {max(stored_bytes(desk, rollout) for rollout in plays) / 1000:.0f} KB stored")


if __name__ == "__main__":
    main()
