"""Times the bank desk's reader, with its caches emptied, on ordinary replies and on the slowest 1,000 characters found.

    python benchmarks/reader_speed.py

Exits with 1 if any text takes 2 ms or more.
"""

import random
import re
import sys
import time
from collections.abc import Iterator
from statistics import fmean, median

from reader_accuracy import REPLIES, load_replies

from banksupport.env.reader.model import load_model
from banksupport.env.reader.rules import match_rules
from banksupport.env.reader.sentences import read_sentence

LENGTH = 1_000
LIMIT_MICROSECONDS = 2_000
REPEATED = [
    "a", "a ", "a.", "i.", "i,", "i ", "1 ", "1,", "1d ", "?", " ", "\n", "-\n", "- a\n", "•i",
    "(", '"', "*", "<a", "'", "a'", "pin ", "pin?", "a pin ", "a pin,", "pin it ",
    "no ", "no,", "i no.", "so i ", "u r,", "tell:\n- pin\n", "last 4 digits of ",
    "é", "\u200b", "ﬃ", "😂", "i😂.", "how many ", "i am not ", "if u,", "i tell ur:•pin•job•emi•otp•dob",
]  # fmt: skip
# Short words that are cues, or that start a clause, make the most work per character.
DENSE = "pin otp cvv dob emi job it no not i u ur a is if so loan sure bet cant lend owe stop ha code tell why"


def hard_texts(replies: list[str]) -> Iterator[str]:
    dice = random.Random(0)
    for piece in REPEATED:
        yield piece * LENGTH
    for words in (DENSE.split(), re.findall(r"\w+", " ".join(replies))):
        for marks in (" ", "   ,", " .", " ?,", "  •", "     .,?:\n"):
            for _ in range(8):
                yield "".join(dice.choice(words) + dice.choice(marks) for _ in range(LENGTH // 2))
        for length in (1, 2, 3, 5, 8):
            for mark in ".?•":
                yield "".join(" ".join(dice.choices(words, k=length)) + mark for _ in range(LENGTH // 2))
    for _ in range(50):
        yield " ".join(dice.choices(replies, k=40))


def microseconds(text: str, cached: bool) -> float:
    model = load_model()
    if cached:
        model.read(text)
    else:
        for cache in (read_sentence, match_rules, model.weigh):
            cache.cache_clear()
    start = time.thread_time()
    model.read(text)
    return (time.thread_time() - start) * 1e6


def quickest(texts: list[str], rounds: int, cached: bool = False) -> list[float]:
    """Each text's quickest run, as other work on the machine only adds time. Rounds spread the runs apart."""
    times = [[microseconds(text, cached) for text in texts] for _ in range(rounds)]
    return [min(runs) for runs in zip(*times, strict=True)]


def main() -> None:
    replies = [reply.text for path in sorted((REPLIES / "training").glob("*.jsonl")) for reply in load_replies(path)]
    usual = quickest(replies[::4], 3)
    print(f"ordinary replies: median {median(usual):.0f} µs, mean {fmean(usual):.0f} µs")
    known = quickest(replies[::4], 3, cached=True)
    print(f"replies made of sentences met before: median {median(known):.0f} µs, mean {fmean(known):.0f} µs")
    hard = [text[:LENGTH] for text in hard_texts(replies)]
    slowest = sorted(zip(quickest(hard, 7), hard, strict=True), reverse=True)
    for took, text in slowest[:8]:
        print(f"{took:6.0f} µs  {text[:60]!r}")
    sys.exit(slowest[0][0] >= LIMIT_MICROSECONDS)


if __name__ == "__main__":
    main()
