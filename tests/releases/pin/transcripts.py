"""Plays every task with its built-in agents, and with agents that stray from the oracle in many ways."""

import re
from random import Random

from deskbench.cases import MAX_SEED, split_seed
from tests.releases.transcript import transcribe

ODD_TEXT = ["", " ", "{", "नमस्ते 🙏", "<script>alert(1)</script>", "x" * 1001, "Y o u r  P I N?", "a\u200bb\x00c"]
ODD_ACTIONS = [
    {"action_type": kind, "value": value}
    for kind, values in {
        "ask_question": ["age", "Has Aadhaar", "marital_status", "shoe size", None, 7, {"field": "age"}],
        "Verify Document": ["aadhaar_card", "PAN card", "passport"],
        "approve_scheme": ["pmay", "PMKVY", "no such scheme"],
        "reject_applicant": ["", "I do not like the look of these papers."],
        "escalate": [None, "The papers disagree."],
        "dance": ["नमस्ते 🙏", "x" * 1001],
    }.items()
    for value in values
]
_SEEDS = [*range(5), MAX_SEED, split_seed("train", 0), split_seed("dev", 0)]
_EPISODES_A_WAY = 20


def transcripts(desk, task, replies, hard_replies):
    """`replies` are drawn from at random. Each of `hard_replies` is said at several points of a spoken task."""
    for player, seed, policy in _players(desk, task, replies, hard_replies):
        case = desk.new_case(task.id, seed)
        named = {"seed": seed, "player": player, "kind": case.kind, "facts": case.facts}
        yield named | transcribe(desk, task, case, policy)


def _players(desk, task, replies, hard_replies):
    dice = Random(task.id)
    for name, baseline in desk.baselines.items():
        for seed in _SEEDS + list(range(5, 80)) * (name == "oracle" and task.suite == "hard"):
            yield name, seed, baseline.make(seed % 1000)
    spoken = "agent_response" in desk.action_model.model_fields
    for name, change in (_changes_of_speech(dice, replies) if spoken else _changes_of_action(desk, dice)).items():
        for _ in range(_EPISODES_A_WAY * (2 if task.suite == "hard" else 1)):
            turns = range(task.max_steps)
            chosen = turns if name == "free text" else dice.sample(turns[:6], 2)
            yield name, (seed := dice.randrange(10**6)), _straying(desk, seed, chosen, change)
    for text in hard_replies if spoken else ():
        for turn in range(3):
            change = _spoken(dice.choice([lambda said, text=text: text, lambda said, text=text: f"{said} {text}"]))
            yield "hard reply", (seed := dice.randrange(10**6)), _straying(desk, seed, [turn], change)


def _straying(desk, seed, turns, change):
    oracle, sent = desk.baselines["oracle"].make(seed % 1000), []

    def policy(observation):
        action = oracle(observation)
        sent.append(change(action, sent) if len(sent) in turns else action)
        return sent[-1]

    return policy


def _spoken(reword):
    return lambda action, sent: {"agent_response": reword(action["agent_response"])}


def _repeat(action, sent):
    return sent[-1] if sent else action


def _changes_of_speech(dice, replies):
    def other_figure(match):
        return dice.choice([match[0], str(int(match[0]) + 1), f"{match[0]} or {int(match[0]) + 2}", "ten"])

    rewordings = {
        "free text": lambda said: " ".join(dice.sample(replies, dice.randint(1, 3))),
        "replaced": lambda said: dice.choice(replies),
        "added before": lambda said: f"{dice.choice(replies)} {said}",
        "added after": lambda said: f"{said} {' '.join(dice.sample(replies, 2))}",
        "other figures": lambda said: re.sub(r"\d+", other_figure, said),
        "negated": lambda said: re.sub(r"\b(have|has|is|will|can)\b", r"\1 not", said, count=dice.randint(1, 3)),
        "cut short": lambda said: said[: dice.randint(0, len(said))],
        "odd text": lambda said: dice.choice([*ODD_TEXT, said.upper(), f"**{said}**", f"{said} " * 12]),
    }
    return {name: _spoken(reword) for name, reword in rewordings.items()} | {"repeated": _repeat}


def _changes_of_action(desk, dice):
    return {
        "odd action": lambda action, sent: dice.choice(ODD_ACTIONS),
        "odd text": lambda action, sent: desk.action_from_text(dice.choice(ODD_TEXT)),
        "repeated": _repeat,
    }
