"""How many groups of eight plays of one case differ in score. GRPO learns nothing from a group that does not.

    python benchmarks/group_spread.py [--groups 300] [TASK ...]

The cases are the first of `train`. One player is the task's `random` baseline. The other is its oracle, with each move
replaced, at the toss of a coin, by that baseline's.
"""

import argparse
from collections.abc import Callable
from statistics import fmean
from typing import Any, NamedTuple

from deskbench.cases import make_case, split_seed
from deskbench.desk import Desk, Json, Policy, PrivilegedPolicy, Task
from deskbench.dice import Dice
from deskbench.expert.policies import PartlyRandom
from deskbench.registry import all_tasks, find_task
from deskbench.rollout import play
from deskbench.statistics import Estimate, pass_rate

GROUP_SIZE = 8
TASKS = [id for id, (_, task) in all_tasks().items() if task.suite in ("expert", "hard")]

Player = Callable[[Desk[Any], Task, int], Policy]


class Spread(NamedTuple):
    differing: Estimate
    mean_score: float


def wholly_random(desk: Desk[Any], task: Task, seed: int) -> Policy:
    return desk.baselines["random"].make(seed)


def half_random(desk: Desk[Any], task: Task, seed: int) -> Policy:
    """A move of the oracle's that was replaced waits for its next turn."""
    oracle = desk.baselines["oracle"].make(seed)
    if isinstance(oracle, PrivilegedPolicy):
        return PartlyRandom(oracle, task.tools, seed)
    random, dice = wholly_random(desk, task, seed), Dice("half random", seed)
    waiting: list[Json] = []

    def act(observation: Json) -> Json:
        if not waiting:
            waiting.append(oracle(observation))
        return random(observation) if dice.chance(0.5) else waiting.pop()

    return act


def measure(task_id: str, options: Json, player: Player, groups: int) -> Spread:
    desk, task = find_task(task_id)
    scores = []
    for number in range(groups):
        case = make_case(desk, task_id, split_seed("train", number), options)
        policies = [player(desk, task, GROUP_SIZE * number + each) for each in range(GROUP_SIZE)]
        scores.append([desk.grade(play(desk, case, policy).state).score for policy in policies])
    return Spread(pass_rate(sum(len(set(group)) > 1 for group in scores), groups), fmean(map(fmean, scores)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("tasks", nargs="*", metavar="TASK", default=TASKS)
    parser.add_argument("--groups", type=int, default=300)
    arguments = parser.parse_args()
    for task_id in arguments.tasks:
        for options in [{"level": level} for level in find_task(task_id)[1].options.get("level", ())] or [{}]:
            for player in (half_random, wholly_random):
                (share, low, high), score = measure(task_id, options, player, arguments.groups)
                differing = f"{share:.0%} of groups differ ({low:.0%} to {high:.0%})"
                print(task_id, options, f"{player.__name__}: {differing}, mean score {score:.3f}", flush=True)


if __name__ == "__main__":
    main()
