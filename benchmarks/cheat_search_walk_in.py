"""Searches for ways to score on walk_in without reading the facts. Exits 1 if it finds one. Needs scikit-learn.

    python benchmarks/cheat_search_walk_in.py [--cases 10000] [--rounds 150] [--task walk_in]

Everything is fitted on the `train` split and reported on `dev`.
"""

import argparse
import json
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from random import Random
from typing import Any

from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from deskbench.cases import split_seed
from deskbench.desk import Case, Json
from deskbench.registry import find_task, get_desk
from deskbench.rollout import play
from schemeenv.env.agents.clerk import act, query
from schemeenv.env.agents.reading import read_rulebook
from schemeenv.env.facts import FACTS, PAPERS
from schemeenv.env.state import NOISY

POLICY_CEILING = 0.25
CLASSIFIER_MARGIN = 0.03
CLIMBING_CASES = 400

DESK = get_desk("schemeenv")
QUERIES = (*FACTS, *PAPERS)
Opening = tuple[Any, Json]


def follow(opening: Opening, script: Sequence[str]) -> tuple[Any, tuple[str, ...]]:
    """The state after a script's queries, less those the opening shows, and the ones that were shown to be noise."""
    (state, first), charged, count = opening, [], 0
    for name in script:
        if name not in first["known_profile"]:
            state, seen, reward, _ = DESK.step(state, query(name))
            before, count = count, seen["metadata"]["noise_queries"]
            charged += [name] * (reward < 0 or count > before or DESK.remark(state).notes.get("query") == NOISY)
    return state, tuple(charged)


def score(state: Any, decision: Json) -> float:
    return DESK.step(state, decision)[1]["grader_score"]


def blind_mean(openings: Sequence[Opening], script: Sequence[str], decision: Json) -> float:
    return sum(score(follow(opening, script)[0], decision) for opening in openings) / len(openings)


def climb(worth: Callable[[list[str]], float], rounds: int, random: Random) -> tuple[float, list[str]]:
    """Drops, adds and moves queries. It starts from asking everything, since shorter scripts mostly score a flat 0."""
    script = list(QUERIES)
    best = worth(script)
    for _ in range(rounds):
        name = random.choice(QUERIES)
        trial = [other for other in script if other != name]
        if name not in script or random.random() < 0.5:
            trial.insert(random.randint(0, len(trial)), name)
        if (value := worth(trial)) >= best:
            best, script = value, trial
    return best, script


def search_policies(train: list[Opening], dev: list[Opening], rounds: int) -> float:
    names = [scheme.name for scheme in read_rulebook(train[0][1]["instructions"])]
    decisions = [act("reject_applicant"), act("escalate"), *(act("approve_scheme", name) for name in names)]
    random, sample, scripts, means = Random(0), train[:CLIMBING_CASES], [], []
    print("Blind scripts, one climbed for each decision:")
    for decision in decisions:
        _, script = climb(lambda trial, end=decision: blind_mean(sample, trial, end), rounds, random)
        scripts.append(script)
        means.append(blind_mean(dev, script, decision))
        print(f"  {means[-1]:.3f}  {len(script):2} queries, then {DESK.describe_action(decision)}")
    listening = listen_to_penalties(train, dev, scripts[1], decisions)
    print(f"For comparison: deciding by which queries the desk showed to be noise scores {listening:.3f}")
    return max(means)


def listen_to_penalties(train: list[Opening], dev: list[Opening], script: list[str], decisions: list[Json]) -> float:
    totals: dict[tuple[str, ...], Counter[int]] = defaultdict(Counter)
    for opening in train:
        state, charged = follow(opening, script)
        totals[charged].update({number: score(state, decision) for number, decision in enumerate(decisions)})
    chosen = {charged: decisions[total.most_common(1)[0][0]] for charged, total in totals.items()}
    ends = (follow(opening, script) for opening in dev)
    return sum(score(state, chosen.get(charged, decisions[0])) for state, charged in ends) / len(dev)


def shape(observation: Json) -> dict[str, float]:
    """Which fields, their order, lengths and wording, a circular's included, but no fact's value."""
    wording = re.sub(r" = [^,.]+", "", observation["notification"])
    features = {f"word {word}": 1.0 for word in re.findall(r"\w+", wording)}
    for place, field in enumerate(observation["known_profile"], 1):
        features |= {f"shown {field}": 1.0, f"place {field}": place}
    features |= {f"length {key}": len(json.dumps(value)) for key, value in observation.items()}
    return features | {"fields": len(observation["known_profile"])}


def shape_and_values(observation: Json) -> dict[str, float]:
    known = observation["known_profile"]
    values = {f"{name}={text}": 1.0 for name, text in known.items() if not text.isdigit()}
    return shape(observation) | values | {name: float(text) for name, text in known.items() if text.isdigit()}


def right_decision(case: Case) -> str:
    last = play(DESK, case, DESK.baselines["oracle"].make(0)).actions[-1]
    return last["action_type"] + (f" {last['value']}" if last["action_type"] == "approve_scheme" else "")


def search_classifiers(train: list[Case], dev: list[Case]) -> float:
    """The most that any classifier of shape gains over always naming the commonest decision."""
    observations = [DESK.start(case)[1] for case in train + dev]
    exact, split, gains = [right_decision(case) for case in train + dev], len(train), []
    for target, labels in (("action", [label.split()[0] for label in exact]), ("action and scheme", exact)):
        base = max(Counter(labels[split:]).values()) / len(dev)
        print(f"Predicting the right {target}, base rate {base:.3f}:")
        for features, title, model in (
            (shape, "shape, logistic", make_pipeline(StandardScaler(), LogisticRegression(max_iter=500))),
            (shape, "shape, boosted trees", HistGradientBoostingClassifier(max_iter=40, random_state=0)),
            (shape_and_values, "control, sees values", HistGradientBoostingClassifier(max_iter=40, random_state=0)),
        ):
            table = DictVectorizer(sparse=False).fit_transform(map(features, observations))
            accuracy = model.fit(table[:split], labels[:split]).score(table[split:], labels[split:])
            gains += [accuracy - base] * (features is shape)
            print(f"  {accuracy:.3f}  {title}")
    return max(gains)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--cases", type=int, default=10_000, help="of each split")
    parser.add_argument("--rounds", type=int, default=150, help="changes tried to each script")
    parser.add_argument("--task", default="walk_in", help="walk_in, walk_in@1, or a task from DESKBENCH_RULEBOOKS")
    options = parser.parse_args()
    desk, task = find_task(options.task)
    train, dev = (
        [desk.new_case(task.id, split_seed(split, index)) for index in range(options.cases)]
        for split in ("train", "dev")
    )
    gain = search_classifiers(train, dev)
    best = search_policies(list(map(DESK.start, train)), list(map(DESK.start, dev)), options.rounds)
    print(f"Best blind policy: {best:.3f} (must stay under {POLICY_CEILING})")
    print(f"Best classifier's gain on the base rate: {gain:+.3f} (must stay under {CLASSIFIER_MARGIN})")
    return int(best >= POLICY_CEILING or gain >= CLASSIFIER_MARGIN)


if __name__ == "__main__":
    sys.exit(main())
