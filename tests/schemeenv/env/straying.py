"""Seeded random play that still reaches every ending."""

from random import Random

from deskbench.rollout import play
from schemeenv.env.agents.clerk import IgnorePapers, Oracle, act, leading_scheme, query
from schemeenv.env.agents.reading import read_facts, read_rulebook
from schemeenv.env.facts import FACTS, NOISE, PAPERS

_QUERIES = [*map(query, (*FACTS, *PAPERS, *PAPERS, *NOISE, "caste")), act("dance"), act("approve_scheme")]


def straying_rollouts(desk, task_id, count):
    for seed in range(count):
        yield seed, play(desk, desk.new_case(task_id, seed), _straying(Random(seed)))


def _straying(random):
    oracle = random.choice((Oracle, Oracle, Oracle, IgnorePapers))(random.choice)
    wanders, gives_up = random.choice((0, 0.3, 0.7, 1)), random.choice((0, 0.05, 0.2))

    def policy(observation):
        right = oracle(observation)
        decides = right["action_type"] not in ("ask_question", "request_document")
        if random.random() < gives_up * (4 if decides else 1):
            schemes = [scheme.name for scheme in read_rulebook(observation["instructions"])]
            leading = leading_scheme(observation, read_facts(observation["known_profile"]))
            names = [random.choice([*schemes, "nothing"]), leading.name if leading else "nothing"]
            approvals = [act("approve_scheme", name) for name in names]
            return random.choice([*approvals, act("reject_applicant"), act("escalate")])
        return random.choice(_QUERIES) if random.random() < wanders else right

    return policy
