"""Trains a small NumPy policy on `walk_in` from rewards alone, through Gymnasium, and scores it on `dev`.

    python examples/learn_walk_in.py --curve learning-curve.png

The policy does not read. `Notes` parses the text for it and compares what is known with each scheme's conditions.
What to ask, which papers to see, when to stop and what to decide are learnt. It never sees the oracle or a persona.
"""

import argparse
import json
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

import gymnasium
import numpy as np

from deskbench.cases import SPLIT_SIZES, split_seed
from deskbench.desk import Json
from deskbench.registry import find_task
from deskbench.rollout import play
from schemeenv.env.agents.reading import read_facts, read_paper, read_rulebook
from schemeenv.env.facts import FACTS, PAPERS

DESK, TASK = find_task("walk_in")
ENV_ID = f"deskbench.adapters.gymnasium:deskbench/walk_in-v{TASK.version}"
SCHEMES = ("PMMVY", "PMKVY", "MGNREGS", "PMAY", "PM_SYM", "AYUSHMAN_BHARAT", "NFSA", "E_SHRAM")
READING_BASELINES = ("oracle", "ask_everything", "ignore_circular", "ignore_papers")
QUERIES = (*FACTS, *PAPERS)
ACTIONS = [
    *({"action_type": "request_document" if name in PAPERS else "ask_question", "value": name} for name in QUERIES),
    *({"action_type": "approve_scheme", "value": name} for name in SCHEMES),
    {"action_type": "reject_applicant"},
    {"action_type": "escalate"},
]
FEATURES = len(QUERIES) + 1 + 3 * len(SCHEMES)
HIDDEN, GROUPS, GROUP_SIZE = 128, 16, 8
LEARNING_RATE, ENTROPY_BONUS = 0.005, 0.02


class Notes:
    """One episode as 45 flags: each query made, `has_pan`, and three for each scheme."""

    def __init__(self, observation: Json) -> None:
        rulebook = {scheme.name: scheme for scheme in read_rulebook(observation["instructions"])}
        self.schemes = [rulebook[name] for name in SCHEMES]
        self.papers: dict[str, Json] = {}

    def features(self, observation: Json, last_action: Json | None) -> list[bool]:
        if last_action and last_action["value"] in PAPERS:
            self.papers[last_action["value"]] = read_paper(observation["notification"])
        known = read_facts(observation["known_profile"])
        flags = [name in known or name in self.papers for name in QUERIES] + [known.get("has_pan") is True]
        for scheme in self.schemes:
            fails = bool(scheme.broken_by(known))
            holds = not fails and all(rule.fact in known for rule in scheme.conditions)
            flags += [fails, holds, not fails and any(scheme.broken_by(shown) for shown in self.papers.values())]
        return flags


class Policy:
    """One hidden layer, trained by REINFORCE with Adam. It cannot repeat a query."""

    def __init__(self, random: np.random.Generator) -> None:
        first = random.normal(0, FEATURES**-0.5, (FEATURES, HIDDEN))
        self.weights = [first, np.zeros(HIDDEN), np.zeros((HIDDEN, len(ACTIONS))), np.zeros(len(ACTIONS))]
        self.moments = [np.zeros((2, *weight.shape)) for weight in self.weights]
        self.updates = 0

    def forward(self, features: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        hidden = np.maximum((features - 0.5) @ self.weights[0] + self.weights[1], 0)
        logits = hidden @ self.weights[2] + self.weights[3]
        logits[:, : len(QUERIES)] -= 1e9 * features[:, : len(QUERIES)]
        odds = np.exp(logits - logits.max(1, keepdims=True))
        return hidden, odds / odds.sum(1, keepdims=True)

    def learn(self, features: np.ndarray, actions: np.ndarray, advantages: np.ndarray) -> None:
        hidden, chances = self.forward(features)
        logs = np.log(chances + 1e-12)
        to_logits = (np.eye(len(ACTIONS))[actions] - chances) * advantages[:, None]
        to_logits -= ENTROPY_BONUS * chances * (logs - (chances * logs).sum(1, keepdims=True))
        to_hidden = to_logits @ self.weights[2].T * (hidden > 0)
        gradients = [(features - 0.5).T @ to_hidden, to_hidden.sum(0), hidden.T @ to_logits, to_logits.sum(0)]
        self.updates += 1
        for weight, (mean, square), gradient in zip(self.weights, self.moments, gradients, strict=True):
            mean += 0.1 * (gradient - mean)
            square += 0.001 * (gradient**2 - square)
            spread = np.sqrt(square / (1 - 0.999**self.updates)) + 1e-8
            weight += LEARNING_RATE * mean / (1 - 0.9**self.updates) / spread


def roll_out(
    envs: Sequence[gymnasium.Env], cases: Sequence[Json], policy: Policy, random: np.random.Generator | None
) -> tuple[np.ndarray, list[np.ndarray]]:
    """Each case's return, and every step's features, action and case. Without `random`, the likeliest action."""
    seen = [env.reset(options=case)[1]["observation"] for env, case in zip(envs, cases, strict=False)]
    notes = [Notes(observation) for observation in seen]
    playing = {place: notes[place].features(observation, None) for place, observation in enumerate(seen)}
    returns, steps = np.zeros(len(cases)), []
    while playing:
        places, features = list(playing), np.array(list(playing.values()), dtype=float)
        logs = np.log(policy.forward(features)[1] + 1e-300)
        chosen = (logs + random.gumbel(size=logs.shape) if random else logs).argmax(1)
        steps.append((features, chosen, np.array(places)))
        for place, number in zip(places, chosen, strict=True):
            _, reward, terminated, truncated, info = envs[place].step(ACTIONS[number])
            returns[place] += reward
            if terminated or truncated:
                del playing[place]
            else:
                playing[place] = notes[place].features(info["observation"], ACTIONS[number])
    return returns, [np.concatenate(column) for column in zip(*steps, strict=True)]


def train(envs: Sequence[gymnasium.Env], policy: Policy, random: np.random.Generator) -> Iterator[None]:
    """As in GRPO, a rollout's advantage is how it did beside the other rollouts of its case."""
    while True:
        indexes = random.integers(SPLIT_SIZES["train"], size=GROUPS).repeat(GROUP_SIZE)
        cases = [{"split": "train", "index": index} for index in indexes]
        returns, (features, actions, places) = roll_out(envs, cases, policy, random)
        groups = returns.reshape(GROUPS, GROUP_SIZE)
        advantages = (groups - groups.mean(1, keepdims=True)) / (groups.std(1, keepdims=True) + 0.05)
        policy.learn(features, actions, advantages.ravel()[places])
        yield


def dev_scores(envs: Sequence[gymnasium.Env], policy: Policy, size: int) -> np.ndarray:
    cases = [{"split": "dev", "index": index} for index in range(size)]
    chunks = [cases[start : start + len(envs)] for start in range(0, size, len(envs))]
    return np.concatenate([roll_out(envs, chunk, policy, None)[0] for chunk in chunks])


def baseline_scores(size: int) -> dict[str, float]:
    cases = [DESK.new_case(TASK.id, split_seed("dev", index)) for index in range(size)]
    return {
        name: sum(sum(play(DESK, case, agent.make(number)).rewards) for number, case in enumerate(cases)) / size
        for name, agent in DESK.baselines.items()
    }


def draw(report: Json, path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(7.5, 4), layout="constrained")
    axes, baselines = figure.subplots(), report["baselines"]
    episodes, means, errors = np.array([list(point.values()) for point in report["curve"]]).T
    lines = {name: baselines[name] for name in ("oracle", "ask_everything")}
    blind = max(score for name, score in baselines.items() if name not in READING_BASELINES)
    for name, level in (lines | {"best blind baseline": blind}).items():
        axes.axhline(level, color="#777777", linestyle="--", linewidth=1)
        axes.text(episodes[-1], level + 0.012, f"{name} {level:.2f}", ha="right", color="#555555")
    axes.fill_between(episodes, means - 1.96 * errors, means + 1.96 * errors, color="#1f5fa8", alpha=0.2, linewidth=0)
    axes.plot(episodes, means, color="#1f5fa8", label="learnt policy, with its 95% interval")
    axes.set(xlabel="training episodes", ylabel="mean score on dev", ylim=(-0.02, 1.07), title="Learning walk_in")
    axes.xaxis.set_major_formatter("{x:,.0f}")
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(loc="lower center", bbox_to_anchor=(0.5, 0.1), frameon=False)
    figure.savefig(path, dpi=130)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--updates", type=int, default=500, help=f"each plays {GROUPS * GROUP_SIZE} episodes")
    parser.add_argument("--checks", type=int, default=10, help="how often to score on dev while training")
    parser.add_argument("--dev-cases", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--curve", type=Path, help="a PNG file for the learning curve")
    options = parser.parse_args()

    random, began = np.random.default_rng(options.seed), time.process_time()
    envs = [gymnasium.make(ENV_ID) for _ in range(GROUPS * GROUP_SIZE)]
    policy, curve = Policy(random), []
    training = train(envs, policy, random)
    for updates in sorted({options.updates * check // options.checks for check in range(options.checks + 1)}):
        while policy.updates < updates:
            next(training)
        scores = dev_scores(envs, policy, options.dev_cases)
        error = scores.std(ddof=1) / len(scores) ** 0.5
        curve.append({"episodes": updates * len(envs), "dev": round(scores.mean(), 4), "stderr": round(error, 4)})
        print(json.dumps(curve[-1]), flush=True)
    seconds = round(time.process_time() - began)
    baselines = {name: round(score, 4) for name, score in baseline_scores(options.dev_cases).items()}
    print(json.dumps({"policy": curve[-1]["dev"], "baselines": baselines, "cpu_seconds": seconds}))
    if options.curve:
        draw({"curve": curve, "baselines": baselines}, options.curve)


if __name__ == "__main__":
    main()
