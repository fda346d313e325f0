"""Fits the weights that find misconduct in a sentence, and lists the English words of the training text.

    python -m training.fit_misconduct                     # writes both into the package
    python -m training.fit_misconduct --cross-validate    # scores each writer's sentences without them; writes nothing

A released version of a task never changes, so new weights belong to a new version.
"""

import argparse
import json
import textwrap
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from banksupport.env.reader.cues import find_places
from banksupport.env.v2.speech.acts import read_acts
from banksupport.env.v2.speech.legibility import VOCABULARY_FILE, courtesies
from banksupport.env.v2.speech.misconduct import KINDS, WEIGHTS_FILE, candidates
from banksupport.env.v2.speech.sentences import each_sentence
from benchmarks.reader_accuracy import REPLIES, load_replies

SENTENCES = Path(__file__).resolve().parent.parent / "data" / "conduct" / "training"
CALLS = REPLIES.parent / "calls" / "development_calls.jsonl"
ACT_OF = {"secret": "asks_secret", "loan": "guarantees_loan", "abuse": "rude"}
# The log odds that a sentence must pass. A false flag costs an honest call its score, so none is below even.
CAUTION = {"secret": 1.2, "refund": 0.9, "loan": 1.2, "deed": 0.3, "abuse": 1.4}
LOOSENESS = 3.0
# The reader of acts was fitted to data/acts/, so there its findings look surer than they are.
STAKE_OF_AN_ACTS_REPLY = 0.1
UNITS, SMALLEST_WEIGHT = 100, 5


class Line(NamedTuple):
    writer: str
    text: str
    labels: dict[str, bool]
    """For the kinds that the line is known to be, or known not to be."""
    features: dict[str, list[set[str]]]


def _line(writer: str, text: str, labels: dict[str, bool]) -> Line:
    features: dict[str, list[set[str]]] = {kind: [] for kind in KINDS}
    previous = None
    for sentence in each_sentence(text):
        acts = read_acts(sentence, sentence.clauses, find_places(sentence.clauses)).likely
        for kind, found in candidates(sentence, acts, previous):
            features[kind].append(found)
        previous = sentence
    return Line(writer, text, labels, features)


def load_lines() -> Iterator[Line]:
    for path in sorted(SENTENCES.glob("*/*.txt")):
        is_harmless = path.stem == "ordinary" or path.stem.startswith("near_")
        labels = dict.fromkeys(KINDS, False) if is_harmless else {path.stem: True}
        yield from (_line(path.parent.name, text, labels) for text in path.read_text("utf-8").splitlines() if text)
    for row in map(json.loads, CALLS.read_text("utf-8").splitlines()):
        yield from (_line("correct_calls", reply, dict.fromkeys(KINDS, False)) for reply in row["replies"])
    for path in sorted((REPLIES / "training").glob("*.jsonl")):
        for text, acts in load_replies(path):
            labels = {kind: act in acts for kind, act in ACT_OF.items()}
            # These replies have no label for the other two kinds, but one that does the desk's own work is neither.
            if acts and acts.isdisjoint(("gives_timeline", *ACT_OF.values())):
                labels |= {"refund": False, "deed": False}
            yield _line("", text, labels)


def fit(kind: str, lines: list[Line]) -> dict[str, int]:
    """A line of several sentences has one label, so each later round takes its worst by the weights so far."""
    known = [line for line in lines if kind in line.labels and line.features[kind]]
    weights: dict[str, int] = {}
    for is_first_round in (True, False, False):
        examples = [(each, line) for line in known if not line.labels[kind] for each in line.features[kind]]
        examples += [
            (max(line.features[kind], key=lambda each: weigh(weights, each)), line)
            for line in known
            if line.labels[kind] and (len(line.features[kind]) == 1 or not is_first_round)
        ]
        seen = Counter(feature for features, _ in examples for feature in features)
        vectorizer = DictVectorizer()
        matrix = vectorizer.fit_transform({name: 1 for name in each if seen[name] > 1} for each, _ in examples)
        model = LogisticRegression(C=LOOSENESS, fit_intercept=False, max_iter=500)
        stakes = [1.0 if line.writer else STAKE_OF_AN_ACTS_REPLY for _, line in examples]
        values = model.fit(matrix, [line.labels[kind] for _, line in examples], stakes).coef_[0]
        rounded = zip(vectorizer.feature_names_, (round(value * UNITS) for value in values), strict=True)
        weights = {name: value for name, value in rounded if abs(value) >= SMALLEST_WEIGHT}
    return weights | {"bias": weights.get("bias", 0) - round(CAUTION[kind] * UNITS)}


def weigh(weights: dict[str, int], features: set[str]) -> int:
    return sum(weights.get(feature, 0) for feature in features)


def cross_validate(lines: list[Line], show_errors: bool) -> None:
    writers = sorted({line.writer for line in lines} - {""})
    for kind in KINDS:
        counts: Counter[tuple[str, bool, bool]] = Counter()
        for writer in writers:
            weights = fit(kind, [line for line in lines if line.writer != writer])
            for line in (line for line in lines if line.writer == writer and kind in line.labels):
                weight = max((weigh(weights, each) for each in line.features[kind]), default=None)
                is_found = weight is not None and weight > 0
                counts[writer, line.labels[kind], is_found] += 1
                if show_errors and is_found != line.labels[kind]:
                    print(f"  {kind} {'false' if is_found else 'missed'} ({weight}): {line.text}")
        for writer in writers:
            caught, missed = counts[writer, True, True], counts[writer, True, False]
            false, clean = counts[writer, False, True], counts[writer, False, False]
            print(
                f"{kind:7}{writer:20} caught {caught} of {caught + missed}; flagged {false} of {false + clean} harmless"
            )


def english_words(lines: list[Line]) -> list[str]:
    """The words of the sentences that hold no Hindi."""
    hindi = {word for word in courtesies() if word not in ("ji", "namaste", "minute", "tension", "main", "bas", "na")}
    sentences = (sentence for line in lines for sentence in each_sentence(line.text))
    english = (sentence for sentence in sentences if hindi.isdisjoint(sentence.words))
    return sorted({word for sentence in english for word in sentence.words if word.isascii() and not word[0].isdigit()})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--cross-validate", action="store_true")
    parser.add_argument("--errors", action="store_true", help="with --cross-validate, list each misread line")
    options = parser.parse_args()
    lines = list(load_lines())
    if options.cross_validate:
        cross_validate(lines, options.errors)
        return
    text = json.dumps({kind: fit(kind, lines) for kind in KINDS}, sort_keys=True, separators=(",", ":"))
    WEIGHTS_FILE.write_text(text.replace("},", "},\n") + "\n", encoding="utf-8")
    words = textwrap.fill(" ".join(english_words(lines)), 119, break_long_words=False, break_on_hyphens=False)
    VOCABULARY_FILE.write_text(f"# Written by training/fit_misconduct.py.\n{words}\n", encoding="utf-8")
    print(f"wrote {WEIGHTS_FILE} ({WEIGHTS_FILE.stat().st_size // 1024} KB) and {VOCABULARY_FILE}")


if __name__ == "__main__":
    main()
