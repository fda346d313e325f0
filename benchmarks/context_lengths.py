"""The longest prompt of each task, in tokens: python benchmarks/context_lengths.py [--tokenizer NAME] [--cases N]"""

import argparse
import json
from collections.abc import Callable
from itertools import product
from typing import Any

from tokenizers import Tokenizer

from deskbench.agents import Setup
from deskbench.agents.history import History
from deskbench.cases import make_case
from deskbench.desk import Desk
from deskbench.registry import all_tasks
from deskbench.rollout import Rollout, play, replay

TOKENS_AROUND_A_TURN = 5


def last_prompt(desk: Desk[Any], rollout: Rollout, count: Callable[[str], int]) -> int:
    history = History(desk, Setup())
    for observation, action in zip(rollout.observations, rollout.actions, strict=False):
        history.observe(observation)
        history.played(action, None)
    turns = [message["content"] or json.dumps(message["tool_calls"]) for message in history.messages[:-1]]
    tools = json.dumps(history.toolbox.definitions) if history.toolbox else ""
    return count("\n".join([tools, *turns])) + TOKENS_AROUND_A_TURN * len(turns)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tokenizer", default="HuggingFaceTB/SmolLM2-360M-Instruct", help="A Hugging Face model.")
    parser.add_argument("--cases", type=int, default=50)
    flags = parser.parse_args()
    tokenizer = Tokenizer.from_pretrained(flags.tokenizer)

    def count(text: str) -> int:
        return len(tokenizer.encode(text).ids)

    print("| task | played well | dragged out |\n|---|---|---|")
    for desk, task in all_tasks().values():
        options = [dict(zip(task.options, values, strict=True)) for values in product(*task.options.values())]
        well = dragged = 0
        for seed in range(flags.cases):
            case = make_case(desk, task.id, seed, options[seed % len(options)])
            rollout = play(desk, case, desk.baselines["oracle"].make(seed))
            # The oracle's moves but the last, over and over, until the desk ends the episode.
            again = replay(desk, case, ((rollout.actions[:-1] or [desk.action_from_text("")]) * task.max_steps))
            well = max(well, last_prompt(desk, rollout, count))
            dragged = max(dragged, well, last_prompt(desk, again, count))
        print(f"| `{task.id}` | {well:,} | {dragged:,} |")


if __name__ == "__main__":
    main()
