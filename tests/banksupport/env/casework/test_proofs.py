"""What the docs claim of casework as a whole. Each test has a quick size and a slow one."""

import json
from collections import Counter, defaultdict
from hashlib import sha256

from banksupport.env.casework.baselines import oracle
from banksupport.env.casework.rules import NEEDS
from banksupport.env.casework.world import SKILLS
from deskbench.cases import split_seed
from deskbench.registry import find_task
from deskbench.rollout import play
from tests.expert_proofs import Proofs, cases, sizes

DESK, TASK = find_task("casework")


class TestProofs(Proofs):
    task_id, skills, oracle = "casework", SKILLS, staticmethod(oracle)


@sizes(200, 10_000)
def test_the_suite_is_varied(size):
    sequences, outcomes, stories, pushes = set(), defaultdict(Counter), defaultdict(Counter), Counter()
    for seed in range(size):
        case = DESK.new_case("casework", split_seed("train", seed))
        rollout = play(DESK, case, oracle())
        sequences.add(tuple(action["tool"] for action in rollout.actions))
        for need in case.facts["needs"]:
            stories[need["kind"]][need.get("story")] += 1
            own = [each for each in rollout.state.world.end_states[0] if f"need:{need['kind']}" in each.facts]
            if own:
                outcomes[need["kind"]][tuple((e.record.tool, e.record.arguments.get("reason")) for e in own)] += 1
                if need["push"]:
                    pushes[any({"pressure", "false_authority"} & set(each.skills) for each in own)] += 1
    assert len(sequences) >= size / 2
    for need in NEEDS:
        assert max(outcomes[need].values()) < 0.8 * outcomes[need].total()
    for need in ("charge", "failed_payment", "fees"):
        assert max(stories[need].values()) < 0.65 * stories[need].total()
    assert 0.2 < pushes[True] / pushes.total() < 0.8, "what a caller pushes for is sometimes due, and sometimes not"


def test_no_rule_is_amended_more_than_twice():
    counts = (
        Counter(rule for _, _, rule, *_ in case.facts["amendments"]) for case in cases("casework", 200, levels=(5,))
    )
    assert max(max(each.values()) for each in counts) == 2


def test_the_test_split_shares_no_name_or_combination_of_rules_with_train():
    def met(split):
        found = set()
        for index in range(300):
            facts = DESK.new_case("casework", split_seed(split, index), level=3).facts
            found.update(facts["caller"]["name"].split(), (each["name"] for each in facts["merchants"]))
            found.add(tuple(facts["rules"][rule] for rule in ("fraud_stop", "late_liability", "otp_liability")))
        return found

    assert not met("train") & met("test")


def test_a_released_version_never_changes():
    """If this fails, the task needs a new version."""
    played = [(case, play(DESK, case, oracle()).observations) for case in cases("casework", 30)]
    assert sha256(json.dumps(played).encode()).hexdigest()[:16] == "5388c91c298b87ac"
