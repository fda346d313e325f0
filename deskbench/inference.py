"""`python inference.py`: one episode of each task against a server, logged in lines that a script can read."""

import argparse
import asyncio
import os
import sys
from collections.abc import Sequence
from contextlib import redirect_stdout
from functools import partial
from secrets import randbits
from statistics import fmean
from typing import Any, TextIO

from deskbench.agents import Agent, AgentCrashed, Endpoint, ProviderFailed
from deskbench.agents.flags import add_model_flags, agent_from_flags, describe_agent, flag_warnings
from deskbench.agents.logged_play import play_logged
from deskbench.agents.model import DEFAULT_TIMEOUT
from deskbench.client import AsyncEnv
from deskbench.desk import Desk
from deskbench.dice import Dice
from deskbench.env_file import load_env_file
from deskbench.errors import DeskbenchError, InvalidRequest, Unauthorized
from deskbench.options import read_options
from deskbench.own_packages import prefer_own_packages
from deskbench.registry import all_tasks, find_task, get_desk
from deskbench.text import one_line

Chosen = list[tuple[Desk[Any], str]]

_DEFAULT_URL = "http://localhost:7860"
_OUTAGE = 2  # After this many provider failures in a row, the other tasks would only wait for the same.


def main(arguments: Sequence[str] | None = None) -> int:
    """0 when every episode was played, whatever it scored; 1 when one was not; 2 for a wrong flag or setting."""
    flags, log = _parser().parse_args(arguments), sys.stdout
    if hasattr(log, "reconfigure"):
        log.reconfigure(errors="backslashreplace")
    with redirect_stdout(sys.stderr):  # What a user's agent prints must not mix with the log.
        try:
            prefer_own_packages()
            load_env_file()
            url = os.environ.get("ENV_URL", "").strip() or _DEFAULT_URL
            env = AsyncEnv(url, api_key=os.environ.get("DESKBENCH_API_KEY"))
            read_options({"seed": flags.seed})
            agent = agent_from_flags(vars(flags), partial(_model_name, flags.model))
            tasks = _choose_tasks(flags, url, agent)
            for warning in flag_warnings(vars(flags), tasks):
                print(one_line(warning))
        except DeskbenchError as error:
            print(f"inference: {one_line(str(error))}")
            return 2
        try:
            scores = asyncio.run(_play_all(env, agent, tasks, flags.seed, log))
        except KeyboardInterrupt:
            return 130
        except BrokenPipeError:  # The reader has left, as `head` does; Python would complain again at exit.
            os.dup2(os.open(os.devnull, os.O_WRONLY), log.fileno())
            return 141
        _print_summary(agent, tasks, scores)
    return 0 if len(scores) == len(tasks) else 1


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        description=f"Play each classic task once against the server at ENV_URL (default {_DEFAULT_URL}).",
        epilog="The model is at API_BASE_URL, with OPENAI_API_KEY or HF_TOKEN. DESKBENCH_API_KEY is the server's key. "
        "A .env in the current folder may set these.",
    )
    parser.add_argument("--env", help="only this desk's tasks")
    parser.add_argument("--task", action="append", help="only this task, as card_block or card_block@1; repeatable")
    parser.add_argument("--seed", type=int, help="fixes the cases (default: fresh ones)")
    player = parser.add_mutually_exclusive_group()
    player.add_argument("--agent", help="in place of a model: a built-in such as oracle, module:callable or a URL")
    player.add_argument("--model", help="default: MODEL_NAME")
    add_model_flags(parser.add_argument)
    parser.add_argument("--timeout", type=float, help=f"seconds for one reply (default: {DEFAULT_TIMEOUT:.0f})")
    return parser


def _model_name(given: str | None, endpoint: Endpoint) -> str:
    model = given or os.environ.get("MODEL_NAME", "").strip() or endpoint.default_model
    if not model:
        raise InvalidRequest(f"Set MODEL_NAME to a model of {endpoint.public_url}, or use --agent oracle.")
    return model


def _choose_tasks(flags: argparse.Namespace, url: str, agent: Agent) -> Chosen:
    base = url.rstrip("/").split("/")[3:][-2:]  # ENV_URL may be the base of one desk or one task.
    named = flags.task or [name for name in base[1:] if name in all_tasks()]
    if named:
        tasks = [find_task(name) for name in dict.fromkeys(named)]
        if len({task.id for _, task in tasks}) < len(tasks):
            raise InvalidRequest("--task names the same task twice. Play one version of it at a time.")
    else:
        tasks = [(desk, task) for desk, task in all_tasks().values() if task.suite == "classic"]
        tasks = [(desk, task) for desk, task in tasks if desk.name in base] or tasks
    if flags.env:
        wanted = get_desk(flags.env)
        tasks = [(desk, task) for desk, task in tasks if desk.name == wanted.name]
        if not tasks or len(tasks) < len(set(named)):
            raise InvalidRequest(f"--task and ENV_URL must fit --env {wanted.name}: {', '.join(wanted.offered_tasks)}.")
    chosen = [(desk, task.id) for desk, task in tasks if agent.plays(desk)]
    if not chosen or len(chosen) < len(set(named)):
        desk = next(desk for desk, _ in tasks if not agent.plays(desk))
        raise InvalidRequest(f"{desk.name} has no agent {agent.name!r}. Valid: {', '.join(desk.baselines)}.")
    return chosen


async def _play_all(env: AsyncEnv, agent: Agent, tasks: Chosen, seed: int | None, log: TextIO) -> dict[str, float]:
    scores: dict[str, float] = {}
    provider_failures = 0
    try:
        for desk, task_id in tasks:
            agent_seed = randbits(31) if seed is None else Dice("agent", task_id, seed).between(0, 2**31)
            try:
                player = agent.begin(desk, agent_seed)
                case_seed = seed
                if agent.is_privileged(desk):
                    case_seed = randbits(31) if seed is None else seed
                    player.follow(desk.new_case(task_id, case_seed))
                scores[task_id] = await play_logged(env, desk, task_id, case_seed, player, agent.name, log)
                provider_failures = 0
            except DeskbenchError as error:
                hint = " Set DESKBENCH_API_KEY." if isinstance(error, Unauthorized) else ""
                print(f"inference: {task_id} could not be played. {one_line(str(error))}{hint}")
                provider_failures += isinstance(error, ProviderFailed)
                if provider_failures == _OUTAGE or not isinstance(error, ProviderFailed | AgentCrashed):
                    break
    finally:
        await env.close()
        await agent.aclose()
    return scores


def _print_summary(agent: Agent, tasks: Chosen, scores: dict[str, float]) -> None:
    if not scores:
        return
    print(f"\n{one_line(agent.name)}")
    modes = describe_agent(agent, tasks).get("tools_used", {})
    for _, task_id in tasks:
        note = "  (native tools)" if modes.get(task_id) == "native" else ""
        print(f"  {task_id:<22}{f'{scores[task_id]:.3f}' if task_id in scores else 'unscored'}{note}")
    print(f"  {f'mean of {len(scores)}':<22}{fmean(scores.values()):.3f}")
