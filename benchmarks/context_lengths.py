"""Each task's prompts, in tokens: python benchmarks/context_lengths.py [--tokenizer NAME] [--cases N]

The first table is for the model agent's chat. The second is TRL's `max_completion_length`, and needs the `trl` extra.
"""

import argparse
import json
from collections.abc import Callable
from itertools import accumulate, product
from os.path import commonprefix
from statistics import fmean
from typing import Any

from transformers import AutoTokenizer

from deskbench.adapters.trl import completion_length
from deskbench.agents import Setup
from deskbench.agents.history import History
from deskbench.cases import make_case
from deskbench.desk import Desk, Task
from deskbench.registry import all_tasks
from deskbench.rollout import Rollout, play, replay

TOKENS_AROUND_A_TURN = 5
Count = Callable[[str], int]


def turns_of(desk: Desk[Any], rollout: Rollout) -> list[tuple[str, str]]:
    """Each turn's role and text. The tools come first."""
    history = History(desk, Setup())
    for observation, action in zip(rollout.observations, rollout.actions, strict=False):
        history.observe(observation)
        history.played(action, None)
    turns = [(each["role"], each["content"] or json.dumps(each["tool_calls"])) for each in history.messages]
    return [("tools", json.dumps(history.toolbox.definitions)), *turns] if history.toolbox else turns


def prompts(turns: list[tuple[str, str]], count: Count) -> list[int]:
    """The size of each request."""
    before = accumulate((count(text) + TOKENS_AROUND_A_TURN for _, text in turns), initial=0)
    return [size for size, (role, _) in zip(before, turns, strict=False) if role == "assistant"]


def shared_start(texts: list[str]) -> float:
    return len(commonprefix(texts)) / fmean(map(len, texts))  # noqa: RUF071 (they are no paths)


def measure(desk: Desk[Any], task: Task, cases: int, count: Count) -> list[str]:
    options = [dict(zip(task.options, values, strict=True)) for values in product(*task.options.values())]
    well, dragged, instructions, firsts = [], [], [], []
    for seed in range(cases):
        case = make_case(desk, task.id, seed, options[seed % len(options)])
        rollout = play(desk, case, desk.baselines["oracle"].make(seed))
        # The oracle's moves but the last, over and over, until the desk ends the episode.
        again = replay(desk, case, ((rollout.actions[:-1] or [desk.action_from_text("")]) * task.max_steps))
        well.append(prompts(turns := turns_of(desk, rollout), count))
        dragged.append(prompts(turns_of(desk, again), count))
        instructions.append(rollout.observations[0]["instructions"])
        firsts.append("\n".join(text for _, text in turns[: [role for role, _ in turns].index("assistant")]))
    sizes = fmean(map(sum, well)), max(map(max, well)), max(map(max, well + dragged))
    return [*(f"{size:,.0f}" for size in sizes), f"{shared_start(instructions):.0%}, {shared_start(firsts):.0%}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--tokenizer", default="HuggingFaceTB/SmolLM2-360M-Instruct", help="A Hugging Face model.")
    parser.add_argument("--cases", type=int, default=60)
    flags = parser.parse_args()
    tokenizer = AutoTokenizer.from_pretrained(flags.tokenizer)
    print("| task | prompt tokens an episode | longest prompt | if dragged out | shared start |\n|---|---|---|---|---|")
    for desk, task in all_tasks().values():
        print(
            f"| `{task.id}` |",
            *(f"{cell} |" for cell in measure(desk, task, flags.cases, lambda text: len(tokenizer.tokenize(text)))),
        )

    from trl.chat_template_utils import qwen2_5_chat_template

    tokenizer.chat_template = qwen2_5_chat_template  # One that shows tool calls.
    print("\n| task | `max_completion_length` |\n|---|---|")
    for _, task in all_tasks().values():
        lengths = [completion_length(task.id, tokenizer, level=level) for level in task.options.get("level", [None])]
        print(f"| `{task.id}` | {', '.join(f'{length:,}' for length in lengths)} |")


if __name__ == "__main__":
    main()
