"""Steps a second in this process, on one core: through the typed client, and on the bare desk in the same run.

    python benchmarks/in_process.py [--cases N] [--rounds N]

Both replay the oracle's actions, recorded beforehand, so no agent's time is counted. "With resets" includes making
each case; "steps alone" times only the calls to `step`. Each figure is the best of the rounds, in CPU time.
"""

import argparse
import time
from collections.abc import Callable
from typing import Any

from banksupport import BankSupportEnv
from deskbench.client import Env
from deskbench.desk import Desk, Json
from deskbench.registry import get_desk
from deskbench.rollout import play
from schemeenv import SchemeEnv

CLIENTS: dict[str, type[Env[Any, Any, Any]]] = {"schemeenv": SchemeEnv, "banksupport": BankSupportEnv}

Scripts = list[list[Json]]
Timing = tuple[float, float]
"""Seconds in resets, and seconds in steps."""


def time_client(desk: Desk[Any], task_id: str, scripts: Scripts) -> Timing:
    typed = [[desk.action_model(**action) for action in script] for script in scripts]
    envs = [CLIENTS[desk.name]() for _ in scripts]
    for env in envs:
        env.reset(task_id, seed=0)
    began = time.process_time()
    for seed, env in enumerate(envs):
        env.reset(task_id, seed=seed)
    opened = time.process_time()
    for env, script in zip(envs, typed, strict=True):
        for action in script:
            env.step(action)
    ended = time.process_time()
    assert all(env.done for env in envs)
    return opened - began, ended - opened


def time_desk(desk: Desk[Any], task_id: str, scripts: Scripts) -> Timing:
    began = time.process_time()
    states = [desk.start(desk.new_case(task_id, seed))[0] for seed in range(len(scripts))]
    opened = time.process_time()
    for state, script in zip(states, scripts, strict=True):
        for action in script:
            state = desk.step(state, desk.read_action(action))[0]
    return opened - began, time.process_time() - opened


def rates(timer: Callable[..., Timing], desk: Desk[Any], task_id: str, scripts: Scripts, rounds: int) -> Timing:
    timings = [timer(desk, task_id, scripts) for _ in range(rounds)]
    steps = sum(map(len, scripts))
    return steps / min(stepping for _, stepping in timings), steps / min(map(sum, timings))


def main() -> None:
    parser = argparse.ArgumentParser(description="Steps a second in this process.")
    parser.add_argument("--cases", type=int, default=1000)
    parser.add_argument("--rounds", type=int, default=5)
    flags = parser.parse_args()
    columns = f"{'client':>10}{'desk':>10}{'ratio':>7}"
    print(f"{'':<22}{'steps alone':>27}{'with resets':>27}\n{'task':<22}{columns}{columns}")
    for desk in map(get_desk, CLIENTS):
        for task_id in desk.tasks:
            oracle = desk.baselines["oracle"].make
            scripts = [play(desk, desk.new_case(task_id, seed), oracle(seed)).actions for seed in range(flags.cases)]
            client = rates(time_client, desk, task_id, scripts, flags.rounds)
            bare = rates(time_desk, desk, task_id, scripts, flags.rounds)
            cells = [f"{ours:>10,.0f}{its:>10,.0f}{ours / its:>7.2f}" for ours, its in zip(client, bare, strict=True)]
            print(f"{task_id:<22}{''.join(cells)}", flush=True)


if __name__ == "__main__":
    main()
