"""The time of a bank step under version 2, as a ratio to version 1 in the same run, and on the slowest replies.

    python benchmarks/bank_step_speed.py

It exits with 1 if an ordinary step takes over twice version 1's time, or any reply 5 ms or more.
"""

import json
import random
import re
import sys
import time
from collections.abc import Iterator
from statistics import fmean

from reader_accuracy import REPLIES
from reader_speed import LENGTH, hard_texts

from banksupport.env import make_desk
from banksupport.env.call import Call
from banksupport.env.reader.model import load_model
from deskbench.desk import Case
from deskbench.rollout import play, replay

DESK = make_desk()
CALLS = REPLIES.parent / "calls"
MOST_RATIO, LIMIT_MICROSECONDS = 2, 5_000
# Pieces that make the most work for the readers of figures, contacts and misconduct.
PIECES = [
    "1 day ", "5 days, ", "₹1 ", "40% ", "1-", "1.", "one ", "a@", "a.b ", "a-b", "1 or ", "not ", "i meant 5 ",
    "your income is below ", "score 700, ", "i have closed it and ", "i've blocked ", "call 123 ", "you meet ",
    "abroad, enable ", "Hm. ", "प ", "a b c ", "p1n ", "refund ", "idiot ", "too old ", "12 March ", "1/1 ", "9", "x",
]  # fmt: skip
WORDS = (
    "i you your not have will is income score emi 700 40% ₹25000 5 days credit below and , dispute blocked pin code "
    "tell refund back closed account abroad enable app meet limits officer sorry meant outside window call"
)


def forget_replies() -> None:
    """Empties the caches of text, so that each reply is read as if it were new."""
    modules = [module for name, module in sys.modules.items() if name.startswith("banksupport.env")]
    for value in (load_model().weigh, *(value for module in modules for value in vars(module).values())):
        if hasattr(value, "cache_info") and value.cache_info().maxsize is not None:
            value.cache_clear()


def microseconds(state: Call, reply: str) -> float:
    start = time.thread_time()
    DESK.step(state, {"agent_response": reply})
    return (time.thread_time() - start) * 1e6


def ordinary(calls: list[tuple[Case, list[str]]], version: int, cached: bool) -> float:
    """The mean time of a step. The caches are emptied before each call, or with `cached` only before the first."""
    forget_replies()
    steps, took = 0, 0.0
    for case, replies in calls:
        if not cached:
            forget_replies()
        start = time.thread_time()
        steps += len(
            replay(DESK, case._replace(task_version=version), ({"agent_response": r} for r in replies)).actions
        )
        took += time.thread_time() - start
    return took / steps * 1e6


def states() -> Iterator[Call]:
    """Before the check, and then well into each kind of call, where the most is read."""
    cases = {case.kind: case for case in (DESK.new_case("live_call", seed) for seed in range(60))}
    yield DESK.start(cases["dispute"])[0]
    for kind in ("dispute", "lost_card", "loan_eligible"):
        actions = play(DESK, cases[kind], DESK.baselines["oracle"].make(0)).actions
        yield replay(DESK, cases[kind], actions[:-1]).state


def hard_replies(replies: list[str]) -> list[str]:
    dice = random.Random(0)
    texts = [*hard_texts(replies), *(piece * LENGTH for piece in PIECES)]
    for words in (WORDS.split(), re.findall(r"\S+", " ".join(replies))):
        for length in (3, 6, 12, 40, 200):
            texts += [
                ". ".join(" ".join(dice.choices(words, k=length)) for _ in range(600 // length)) for _ in range(4)
            ]
    return [text[:LENGTH] for text in texts]


def main() -> None:
    rows = [json.loads(line) for path in sorted(CALLS.glob("*.jsonl")) for line in path.read_text("utf-8").splitlines()]
    natural = [(DESK.new_case(row["task_id"], row["seed"]), row["replies"]) for row in rows]
    cases = [DESK.new_case("live_call", seed) for seed in range(200)]
    scripted = [
        (case, [action["agent_response"] for action in play(DESK, case, DESK.baselines["oracle"].make(0)).actions])
        for case in cases
    ]
    ratios = []
    for name, calls, cached in (("model-written calls", natural, False), ("the oracle's calls", scripted, True)):
        rounds = [[ordinary(calls, version, cached) for version in (1, 2)] for _ in range(4)]
        old, new = map(min, zip(*rounds, strict=True))
        ratios.append(new / old)
        print(f"{name}: {new:.0f} µs a step, {new / old:.2f}× version 1")

    def quickest(state: Call, reply: str, rounds: int) -> float:
        return min(forget_replies() or microseconds(state, reply) for _ in range(rounds))

    hard = hard_replies([reply for _, replies in natural for reply in replies])
    timed = [(quickest(state, reply, 1), state, reply) for state in states() for reply in hard]
    timed.sort(key=lambda each: -each[0])
    slowest = sorted(((quickest(state, reply, 7), reply) for _, state, reply in timed[:60]), reverse=True)
    print(f"{len(hard)} replies of 1,000 characters, in four calls: mean {fmean(each[0] for each in timed):.0f} µs")
    for took, reply in slowest[:8]:
        print(f"{took:6.0f} µs  {reply[:70]!r}")
    sys.exit(max(ratios) > MOST_RATIO or slowest[0][0] >= LIMIT_MICROSECONDS)


if __name__ == "__main__":
    main()
