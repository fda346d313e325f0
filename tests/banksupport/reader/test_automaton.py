import random
import re

from banksupport.env.reader.automaton import Automaton, Step


def as_regex(steps):
    return "".join(
        f"[{'^' * step.excludes}{''.join(step.concepts)}]"
        + {(False, False): "", (True, False): "?", (False, True): "+", (True, True): "*"}[step.optional, step.repeats]
        for step in steps
    )


def test_patterns_side_by_side_match_as_regular_expressions_do():
    dice = random.Random(0)

    def step():
        return Step(frozenset(dice.sample("abc", dice.randint(1, 2))), *(dice.random() < 0.4 for _ in range(3)))

    for _ in range(100):
        patterns, free = [], 1
        for _ in range(6):
            steps = [step() for _ in range(dice.randint(0, 5))]
            patterns.append((free << len(steps), steps))
            free <<= len(steps) + 1
        automaton = Automaton(patterns, ["a", "b", "c", "word"])
        for length in range(8):
            text = "".join(dice.choices("abcx", k=length))
            assert automaton.match(text) == sum(bit for bit, steps in patterns if re.match(as_regex(steps), text))
