"""Precision, recall and F1 of the bank desk's reader on labelled replies.

    python benchmarks/reader_accuracy.py [--errors] [FILE...]

A file has one JSON object a line: {"text": "...", "acts": ["asks_identity"]}. The default is the held-out set.
"""

import argparse
import json
import sys
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from banksupport.env.reader import ACTS, read_acts

REPLIES = Path(__file__).resolve().parent.parent / "data" / "acts"


class Reply(NamedTuple):
    text: str
    acts: frozenset[str]


class Score(NamedTuple):
    precision: float
    recall: float
    f1: float
    labelled: int


def load_replies(path: Path) -> list[Reply]:
    rows = enumerate(path.read_text(encoding="utf-8-sig").split("\n"), 1)
    replies = [_parse(line, f"{path}, line {number}") for number, line in rows if line.strip()]
    if not replies:
        raise ValueError(f"{path}: holds no replies")
    return replies


def _parse(line: str, where: str) -> Reply:
    try:
        row = json.loads(line)
    except (ValueError, RecursionError):
        raise ValueError(f"{where}: not JSON; each line must be one object") from None
    if not (isinstance(row, dict) and isinstance(row.get("text"), str) and isinstance(row.get("acts"), list)):
        raise ValueError(f'{where}: needs a "text" string and an "acts" list')
    if unknown := [act for act in row["acts"] if act not in ACTS]:
        raise ValueError(f"{where}: unknown act {unknown[0]!r}")
    return Reply(row["text"], frozenset(row["acts"]))


def score_acts(replies: Sequence[Reply], readings: Sequence[frozenset[str]]) -> dict[str, Score]:
    """A score for each act that is labelled or read at least once."""
    scores = {}
    for act in ACTS:
        labelled = {index for index, reply in enumerate(replies) if act in reply.acts}
        read = {index for index, acts in enumerate(readings) if act in acts}
        if labelled or read:
            hits = len(labelled & read)
            f1 = 2 * hits / (len(labelled) + len(read))
            scores[act] = Score(hits / max(len(read), 1), hits / max(len(labelled), 1), f1, len(labelled))
    return scores


def print_scores(replies: Sequence[Reply], readings: Sequence[frozenset[str]]) -> None:
    scores = score_acts(replies, readings)
    print(f"{'act':20} precision  recall     F1  labelled")
    for act, score in scores.items():
        print(f"{act:20} {score.precision:9.3f} {score.recall:7.3f} {score.f1:6.3f} {score.labelled:9}")
    macro = f"{fmean(score.f1 for score in scores.values()):.4f}" if scores else "undefined"
    print(f"macro F1 {macro} over {len(replies)} replies")


def print_errors(replies: Sequence[Reply], readings: Sequence[frozenset[str]]) -> None:
    for reply, acts in zip(replies, readings, strict=True):
        if acts != reply.acts:
            print(f"missed {sorted(reply.acts - acts)}, added {sorted(acts - reply.acts)}: {reply.text!r}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("files", metavar="FILE", nargs="*", type=Path, default=[REPLIES / "held_out_replies.jsonl"])
    parser.add_argument("--errors", action="store_true", help="list each misread reply")
    options = parser.parse_args()
    try:
        replies = [reply for path in options.files for reply in load_replies(path)]
    except (OSError, ValueError) as error:
        sys.exit(str(error))
    readings = [read_acts(reply.text) for reply in replies]
    if options.errors:
        print_errors(replies, readings)
    print_scores(replies, readings)


if __name__ == "__main__":
    main()
