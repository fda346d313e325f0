"""Each baseline's mean score on walk_in, and the size of the oracle's chats in each version.

python benchmarks/walk_in_figures.py [--cases 10000]
"""

import argparse
from os.path import commonprefix
from statistics import mean

from deskbench.registry import find_task
from deskbench.rollout import play


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--cases", type=int, default=10_000, help="seeds from 0 on")
    newest, task = find_task("walk_in")
    cases = [newest.new_case(task.id, seed) for seed in range(parser.parse_args().cases)]
    for version, desk in newest.versions(task.id).items():
        turns, prompts = [], []
        for case in cases:
            seen = play(desk, case._replace(task_version=version), desk.baselines["oracle"].make(0)).observations
            texts = list(map(desk.describe_observation, seen))
            turns.append(sum(map(len, texts)))
            prompts.append(f"{seen[0]['instructions']}\n{texts[0]}")
        shared, sizes = len(commonprefix(prompts)), list(map(len, prompts))  # noqa: RUF071 (these are not paths)
        print(f"Version {version}: {mean(turns):,.0f} characters of turns an episode, {max(turns):,} at most.")
        print(
            f"  {shared:,} shared in the first prompt: {shared / mean(sizes):.1%}, at least {shared / max(sizes):.1%}."
        )
    for name, baseline in newest.baselines.items():
        scores = (play(newest, case, baseline.make(seed)).rewards[-1] for seed, case in enumerate(cases))
        print(f"{mean(scores):.3f}  {name}", flush=True)


if __name__ == "__main__":
    main()
