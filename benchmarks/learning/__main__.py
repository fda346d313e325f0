"""Trains a small policy on level 1 of an expert task, from the text of `train`, and scores it on `test`.

    python -m benchmarks.learning [--task casework] [--imitate 3000] [--groups 600] [--curve FILE.png]

It first imitates the oracle, as fine-tuning on exported chats would. Then it learns from its own scores alone, by
REINFORCE on groups of eight plays of a case.
"""

import argparse
import time
from collections.abc import Callable
from statistics import fmean

import numpy as np

from benchmarks.learning.curve import Point, draw_curve
from benchmarks.learning.policy import Player, Weights
from deskbench.cases import make_case, split_seed
from deskbench.desk import Case, Policy
from deskbench.registry import SUITE_TASKS, find_task
from deskbench.rollout import play
from deskbench.statistics import Estimate, Tally

GROUP_SIZE, POINTS_A_STAGE = 8, 6
IMITATION_RATE, REWARD_RATE, DAMPING = 0.3, 0.05, 0.1


class Trainer:
    def __init__(self, task_id: str, test_cases: int) -> None:
        self.desk, self.task = find_task(task_id)
        self.weights, self.random = Weights(), np.random.default_rng(0)
        self.test = [self.case("test", index) for index in range(test_cases)]
        self.cases_used = 0

    def case(self, split: str, index: int) -> Case:
        return make_case(self.desk, self.task.id, split_seed(split, index), {"level": 1})

    def next_case(self) -> Case:
        self.cases_used += 1
        return self.case("train", self.cases_used)

    def imitate(self) -> int:
        """Learns from one case, and returns the episodes that it played."""
        case = self.next_case()
        calls = play(self.desk, case, self.desk.baselines["oracle"].make(0)).actions
        pupil = Player(self.weights, self.task.tools, teacher=iter(calls))
        play(self.desk, case, pupil)
        for choice in pupil.choices:
            self.weights.favour(choice, 1.0)
        self.weights.update(IMITATION_RATE, DAMPING)
        return 1

    def reinforce(self) -> int:
        case = self.next_case()
        players = [Player(self.weights, self.task.tools, self.random) for _ in range(GROUP_SIZE)]
        scores = [play(self.desk, case, player).rewards[-1] for player in players]
        if len(set(scores)) > 1:
            for player, score in zip(players, scores, strict=True):
                for choice in player.choices:
                    self.weights.favour(choice, score - fmean(scores))
            self.weights.update(REWARD_RATE, DAMPING)
        return GROUP_SIZE

    def score(self, make: Callable[[int], Policy]) -> Estimate:
        estimate = Tally([play(self.desk, case, make(n)).rewards[-1] for n, case in enumerate(self.test)]).estimate()
        assert estimate
        return estimate

    def score_policy(self) -> Estimate:
        return self.score(lambda _: Player(self.weights, self.task.tools))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--task", choices=SUITE_TASKS["expert"], default="casework")
    parser.add_argument("--imitate", type=int, default=3000, help="the oracle's episodes to imitate first")
    parser.add_argument("--groups", type=int, default=600)
    parser.add_argument("--test-cases", type=int, default=500)
    parser.add_argument("--curve", help="a PNG file to draw")
    options = parser.parse_args()
    trainer, episodes, seconds = Trainer(options.task, options.test_cases), 0, 0.0
    points = [Point("untrained", 0, trainer.score_policy())]
    stages = ("imitation", trainer.imitate, options.imitate), ("reward", trainer.reinforce, options.groups)
    for stage, learn, cases in stages:
        for _ in range(POINTS_A_STAGE if cases else 0):
            began = time.process_time()
            episodes += sum(learn() for _ in range(cases // POINTS_A_STAGE))
            seconds += time.process_time() - began
            points.append(Point(stage, episodes, score := trainer.score_policy()))
            print(
                f"{stage}: {episodes} episodes, {seconds:.0f} s: {score.mean:.3f} ({score.low:.3f} to {score.high:.3f})"
            )
    baselines = {name: trainer.score(each.make).mean for name, each in trainer.desk.baselines.items()}
    print(", ".join(f"{name} {mean:.3f}" for name, mean in baselines.items()))
    if options.curve:
        blind = max(mean for name, mean in baselines.items() if not trainer.desk.baselines[name].privileged)
        draw_curve(options.task, points, blind, options.curve)


main()
