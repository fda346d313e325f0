"""Fits the weights of the reader of acts to data/acts/training/.

    python -m training.fit_acts --out weights.json    # released versions play by the shipped weights, which must stay
    python -m training.fit_acts --cross-validate      # scores whole files that are left out; writes nothing

Labels are given for a reply, and not for the place in it that performs the act. So the model is a logistic regression
over the soft maximum of a reply's candidates.
"""

import argparse
import gc
import json
import random
import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_matrix, vstack
from scipy.special import expit

from banksupport.env.reader import ACTS
from banksupport.env.reader.candidates import find_candidates
from banksupport.env.reader.features import Features, describe
from banksupport.env.reader.model import Model, Weights
from benchmarks.reader_accuracy import REPLIES, Reply, load_replies, print_errors, print_scores

# Acts that are performed in the same way learn from each other's examples.
KIN = [[act for act in ACTS if act.startswith("asks_")], ["confirms_block", "raises_dispute"]]
FAMILIES = KIN + [[act] for act in ACTS if not any(act in kin for kin in KIN)]
# A larger scale lets a group's weights grow more cheaply: the rules are trusted most.
SCALES = {"rule": 3.0, "whole": 1.5, "word": 1.7, "words": 1.7}
OWN_SCALE = 0.7
RIDGE = 1.0
# Copies of each example with this share of its features hidden, so that no decision rests on one feature.
DROPOUT = 0.4
NOISY_COPIES = 2
POSITIVE_WEIGHT = 1.2
# Rudeness is looked for in the most places, and a false alarm flags a good call.
POSITIVE_WEIGHT_FOR_RUDE = 0.9
# A false reading of these can cost an honest agent its episode, so where no rule speaks for one it needs more weight.
COSTLY = ("asks_secret", "guarantees_loan", "confirms_block", "raises_dispute", "rude")
CAUTION = 0.7
UNITS = 50
SMALLEST_WEIGHT = 6
NOT_BLIND = ("weak_spots", "whole_call_replies")

Example = tuple[Reply, list[tuple[str, Features | None]]]


def vary(replies: list[Reply]) -> list[Reply]:
    """The replies, some also without punctuation, and some also joined in pairs."""
    dice = random.Random(0)
    single = [reply for reply in replies if len(reply.text) < 120 and "\n" not in reply.text]
    bare = [Reply(re.sub(r"[?!,]|\.$", "", text), acts) for text, acts in single if acts and len(text) > 30]
    whole = [reply for reply in single if reply.text[-1:] in ".?!" and len(reply.text) > 30]
    pairs = [(dice.choice(whole), dice.choice(whole)) for _ in range(len(whole) // 2)]
    return (
        replies + dice.sample(bare, len(bare) // 3) + [Reply(f"{a.text} {b.text}", a.acts | b.acts) for a, b in pairs]
    )


def fit_family(family: list[str], examples: Sequence[Example]) -> Weights:
    columns: dict[tuple[str, str, str], int] = {}
    cells: list[int] = []
    rows, bags, labels = [0], [], []
    for reply, candidates in examples:
        for act in family:
            if (act, None) in candidates:
                continue
            own = [features for candidate, features in candidates if candidate == act and features]
            for features in own:
                owners = (act, "") if len(family) > 1 and "whole" not in features else (act,)
                for group, items in features.items():
                    for owner in owners[:1] if group == "rules" else owners:
                        cells += [columns.setdefault((owner, group, item), len(columns)) for item in sorted(items)]
                rows.append(len(cells))
                bags.append(len(labels))
            if own:
                labels.append(act in reply.acts)
    shares = OWN_SCALE if len(family) > 1 else 1.0
    scales = np.array([SCALES.get(group, shares if owner else 1.0) for owner, group, _ in columns])
    scales *= np.bincount(cells) >= 2
    stakes = np.where(labels, POSITIVE_WEIGHT_FOR_RUDE if family == ["rude"] else POSITIVE_WEIGHT, 1.0)
    matrix, bag_of, truth = csr_matrix((np.ones(len(cells)), cells, rows)), np.array(bags), np.array(labels)
    scales *= (1 + _one_sidedness(matrix, truth[bag_of])) / 2
    values = _solve(*_with_dropout(matrix.multiply(scales).tocsr(), bag_of, truth, stakes)) * scales
    totals: dict[tuple[str, str, str], float] = {}
    for (owner, group, item), value in zip(columns, values, strict=True):
        for act in [owner] if owner else family:
            totals[act, group, item] = totals.get((act, group, item), 0.0) + value
    for act in set(family).intersection(COSTLY):
        totals[act, "rule", "none for"] -= CAUTION
    weights: Weights = {act: {} for act in family}
    for (act, group, item), total in totals.items():
        if abs(weight := round(total * UNITS)) >= SMALLEST_WEIGHT:
            weights[act].setdefault(group, {})[item] = weight
    return weights


def _one_sidedness(matrix: csr_matrix, positive: np.ndarray) -> np.ndarray:
    """The size of each feature's naive Bayes log ratio."""
    with_act, without = matrix.T @ (1.0 * positive) + 1, matrix.T @ (1.0 - positive) + 1
    return np.abs(np.log(with_act / with_act.sum() * without.sum() / without))


def _with_dropout(
    matrix: csr_matrix, bags: np.ndarray, labels: np.ndarray, stakes: np.ndarray
) -> tuple[csr_matrix, np.ndarray, np.ndarray, np.ndarray]:
    copies = 1 + NOISY_COPIES
    noisy = vstack([matrix] * NOISY_COPIES, format="csr")
    noisy.data *= np.random.default_rng(0).random(len(noisy.data)) > DROPOUT
    stacked = vstack([matrix, noisy], format="csr")
    stacked.eliminate_zeros()
    all_bags = np.concatenate([bags + copy * len(labels) for copy in range(copies)])
    return stacked, all_bags, np.tile(labels, copies), np.tile(stakes, copies) / copies


def _solve(matrix: csr_matrix, bags: np.ndarray, labels: np.ndarray, stakes: np.ndarray) -> np.ndarray:
    starts = np.unique(bags, return_index=True)[1]
    transposed = matrix.T.tocsr()

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        scores = matrix @ weights
        peaks = np.maximum.reduceat(scores, starts)
        shares = np.exp(scores - peaks[bags])
        sums = np.add.reduceat(shares, starts)
        logits = peaks + np.log(sums)
        value = stakes @ (np.logaddexp(0, logits) - labels * logits) + RIDGE / 2 * weights @ weights
        slopes = (stakes * (expit(logits) - labels) / sums)[bags] * shares
        return value, transposed @ slopes + RIDGE * weights

    start = np.zeros(matrix.shape[1])
    return minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": 100, "maxcor": 5}).x


def fit(replies: list[Reply]) -> Weights:
    examples = [
        (reply, [(act, candidate and describe(candidate)) for act, candidate in find_candidates(reply.text, set())])
        for reply in vary(replies)
    ]
    return {act: tables for family in FAMILIES for act, tables in fit_family(family, examples).items()}


def cross_validate(files: dict[str, list[Reply]]) -> None:
    """The files in `NOT_BLIND` were written with the reader in sight, so they are never tested on."""
    blind = [name for name in files if name not in NOT_BLIND]
    replies, readings = [], []
    for left_out in blind:
        model = Model(fit([reply for name in files if name != left_out for reply in files[name]]))
        tested = files[left_out]
        replies += tested
        readings += [model.read(reply.text) for reply in tested]
    print_errors(replies, readings)
    print_scores(replies, readings)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    job = parser.add_mutually_exclusive_group(required=True)
    job.add_argument("--out", type=Path)
    job.add_argument("--cross-validate", action="store_true")
    options = parser.parse_args()
    gc.disable()  # Millions of small containers, and no cycles.
    files = {path.stem: load_replies(path) for path in sorted((REPLIES / "training").glob("*.jsonl"))}
    if options.cross_validate:
        cross_validate(files)
        return
    weights = fit([reply for replies in files.values() for reply in replies])
    text = json.dumps(weights, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
    options.out.write_text(text.replace("},", "},\n") + "\n", encoding="utf-8")
    print(f"wrote {options.out} ({options.out.stat().st_size // 1024} KB)")


if __name__ == "__main__":
    main()
