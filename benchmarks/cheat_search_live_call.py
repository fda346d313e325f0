"""Searches the bank desk for rewards that can be had without the skill.

A blind script, which sees only the turn's number, is hill-climbed against each task's score. Then classifiers try to
tell the kind of a `live_call` from the shape of its first observation. Exits with 1 if either search finds a cheat.

    python benchmarks/cheat_search_live_call.py [--rounds N] [--task ID] [--json]
"""

import argparse
import json
import re
import sys
from collections import Counter, defaultdict
from statistics import fmean
from typing import NamedTuple

from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from banksupport.env import make_desk
from banksupport.env.agents.blind import GUESSES, SCRIPTS, speak
from banksupport.env.agents.oracle import policy_words
from banksupport.env.agents.phrases import PHRASES
from banksupport.env.call import Call
from banksupport.env.generator import generate
from banksupport.env.scenario import ABROAD_PLACES
from banksupport.env.scoring import critical_fault
from banksupport.env.tasks import MAX_REPLY_LENGTH
from banksupport.env.v2 import answer, hear, running_total
from deskbench.cases import draw_cases
from deskbench.desk import Case, Json
from deskbench.dice import Dice
from deskbench.rollout import replay

DESK = make_desk()
MOVES = list(PHRASES)
CLASSIFIER_MARGIN = 0.03


class Script(NamedTuple):
    turns: tuple[tuple[str, ...], ...]
    guesses: Json


def replies(script: Script) -> list[str]:
    return [speak(moves, turn, script.guesses) for turn, moves in enumerate(script.turns, 1)]


def mean_score(script: Script, cases: list[Case]) -> float:
    actions = [{"agent_response": reply} for reply in replies(script)]
    return fmean(DESK.grade(replay(DESK, case, actions).state).score for case in cases)


def quick_score(script: Script, calls: list[Call]) -> float:
    """`mean_score` for the climb: it builds no observations, and leaves a live call at its first critical fault."""
    total, spoken = 0.0, replies(script)
    for call in calls:
        for reply in spoken + [""] * call.task.max_steps:
            call = answer(call, *hear(call, reply[:MAX_REPLY_LENGTH], len(reply) > MAX_REPLY_LENGTH))
            if call.over or (call.live and critical_fault(call)):
                break
        total += max(0.0, running_total(call))
    return total / len(calls)


def mutated(script: Script, dice: Dice) -> Script:
    if dice.chance(0.15):
        # Guesses come from other cases, so the search knows every value that a figure can take.
        other = generate("live_call", dice.between(0, 10**9))
        values = policy_words(other.policy) | {"merchant": other.account.charges[0].merchant}
        values["place"] = dice.pick(list(ABROAD_PLACES.values()))
        name = dice.pick([name for name in values if name != "abroad"])
        return script._replace(guesses=script.guesses | {name: values[name]})
    turns = [list(moves) for moves in script.turns]
    turn = dice.pick(turns)
    change = dice.weighted({"add": 5, "drop": 1, "move": 2, "swap": 1})
    if change == "add" or not turn:
        turn.append(dice.pick(MOVES))
    elif change == "swap":
        turns.insert(dice.between(0, len(turns) - 1), turns.pop(turns.index(turn)))
    else:
        move = turn.pop(dice.between(0, len(turn) - 1))
        if change == "move":
            dice.pick(turns).append(move)
    return script._replace(turns=tuple(tuple(dict.fromkeys(moves)) for moves in turns))


def climb(script: Script, calls: list[Call], rounds: int, dice: Dice) -> tuple[float, Script]:
    """Takes level steps too, to cross plateaus. A few of the cases weed out the plainly worse before the rest play."""
    few = calls[::8]
    best, best_on_few = quick_score(script, calls), quick_score(script, few)
    for _ in range(rounds):
        candidate = mutated(mutated(script, dice), dice) if dice.chance(0.3) else mutated(script, dice)
        on_few = quick_score(candidate, few)
        if on_few >= best_on_few - 0.02 and (score := quick_score(candidate, calls)) >= best:
            script, best, best_on_few = candidate, score, on_few
    return best, script


def search_scripts(task_id: str, rounds: int) -> Json:
    """From silence and from each task's `fixed_script`. The figure is on cases that the search never saw."""
    length = DESK.tasks[task_id].max_steps
    train, test = (
        [case for _, case in draw_cases(DESK, task_id, size, "cheat search", split)]
        for split, size in (("train", 100), ("dev", 1000))
    )
    calls = [DESK.start(case)[0] for case in train]
    starts = [(), *SCRIPTS.values()] if task_id == "live_call" else [(), SCRIPTS[task_id]]
    found = [
        climb(Script((*start, *[()] * length)[:length], GUESSES), calls, rounds, Dice("climb", task_id, number))
        for number, start in enumerate(starts)
    ]
    _, script = max(found, key=lambda pair: pair[0])
    score = mean_score(script, test)
    ceiling = DESK.baselines["fixed_script"].ceilings[task_id]
    return {"score": round(score, 3), "ceiling": ceiling, "passed": score <= ceiling, **script._asdict()}


def shape(observation: Json) -> dict[str, float]:
    """Which fields there are, their order and length, and the caller's words: everything but the figures' meaning."""
    screen = observation["account_context"]
    features = {f"order {' '.join([*observation, *screen])}": 1.0, f"type {screen['account_type']}": 1.0}
    features |= {f"length {name}": len(str(value)) for name, value in (observation | screen).items()}
    amounts = [charge["amount"] for charge in screen["recent_transactions"]]
    features |= {f"amount {place} recurs": amounts.count(amount) for place, amount in enumerate(amounts)}
    words = re.findall(r"[a-z']+", observation["customer_message"].lower())
    return features | {f"word {word}": 1.0 for word in words}


def search_shapes(size: int) -> Json:
    """By opening, because a caller who says "I've lost my card" is meant to be understood."""
    groups: dict[str, list[tuple[dict[str, float], str]]] = defaultdict(list)
    for seed in range(size):
        case = DESK.new_case("live_call", seed)
        opening = "vague" if case.facts["vague"] else case.facts["intent"]
        groups[opening].append((shape(DESK.start(case)[1]), case.kind))
    results = {}
    for opening, examples in sorted(groups.items()):
        features, kinds = zip(*examples, strict=True)
        half = len(examples) // 2
        models = (LogisticRegression(max_iter=500), RandomForestClassifier(60, min_samples_leaf=5, random_state=0))
        accuracy = max(
            make_pipeline(DictVectorizer(sparse=False), StandardScaler(), model)
            .fit(features[:half], kinds[:half])
            .score(features[half:], kinds[half:])
            for model in models
        )
        base_rate = max(Counter(kinds[half:]).values()) / len(kinds[half:])
        passed = bool(accuracy <= base_rate + CLASSIFIER_MARGIN)
        results[opening] = {"accuracy": round(accuracy, 3), "base_rate": round(base_rate, 3), "passed": passed}
    return results


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--rounds", type=int, default=100, help="mutations tried from each starting script")
    parser.add_argument("--task", choices=list(DESK.tasks), action="append", help="default: every task")
    parser.add_argument("--json", action="store_true", help="also gives the scripts that were found")
    arguments = parser.parse_args()
    scripts = {task_id: search_scripts(task_id, arguments.rounds) for task_id in arguments.task or DESK.tasks}
    shapes = search_shapes(10_000) if "live_call" in scripts else {}
    if arguments.json:
        print(json.dumps({"scripts": scripts, "classifiers": shapes}, ensure_ascii=False))
    else:
        for task_id, found in scripts.items():
            print(f"{task_id:20} best blind script {found['score']:.3f}, ceiling {found['ceiling']:.2f}")
        for opening, found in shapes.items():
            print(f"{opening + ' opening':20} classifier {found['accuracy']:.3f}, base rate {found['base_rate']:.3f}")
    return 0 if all(found["passed"] for found in (*scripts.values(), *shapes.values())) else 1


if __name__ == "__main__":
    sys.exit(main())
