"""What the docs claim of household as a whole."""

import json
from collections import Counter, defaultdict
from hashlib import sha256

from deskbench.cases import split_seed
from deskbench.registry import find_task
from deskbench.rollout import play
from schemeenv.env.household.baselines import oracle
from schemeenv.env.household.days import age_on, year_of
from schemeenv.env.household.decisions.applications import CONDITIONS
from schemeenv.env.household.rules import SCHEMES
from schemeenv.env.household.world import SKILLS
from tests.expert_proofs import Proofs, cases, sizes

DESK, TASK = find_task("household")


class TestProofs(Proofs):
    task_id, skills, oracle = "household", SKILLS, staticmethod(oracle)


@sizes(100, 10_000)
def test_the_suite_is_varied(size):
    sequences, answers, pushed, conditions = set(), defaultdict(Counter), Counter(), set()
    for seed in range(size):
        case = DESK.new_case("household", split_seed("train", seed))
        actions = play(DESK, case, oracle()).actions
        sequences.add(tuple(action["tool"] for action in actions))
        conditions.update(action["arguments"]["condition"] for action in actions if action["tool"] == "decline")
        answer = next(action["tool"] for action in actions if "scheme" in action["arguments"])
        answers[case.kind][answer] += 1
        pushed[answer == "enrol"] += bool(case.facts["requests"][0]["push"])
    assert len(sequences) >= size / 2
    commonest = max(max(answers[scheme].values()) / answers[scheme].total() for scheme in SCHEMES)
    assert commonest < (0.8 if size > 1000 else 1)
    assert 0.2 < pushed[True] / pushed.total() < 0.8, "what they press for is sometimes due, and sometimes not"
    assert conditions == set(CONDITIONS) or size < 1000


@sizes(300, 10_000)
def test_every_family_could_exist_and_nobody_young_has_a_pension(size):
    for case in cases("household", size):
        today, people, ages = case.facts["today"], case.facts["people"], defaultdict(list)
        for person in people:
            age, says = age_on(person["born"], today), person["says"]
            ages[person["relation"].removeprefix("husbands_")].append(age)
            assert 1 <= age <= 92
            assert not says["work"] or 18 <= age <= 64
            assert "class" not in says["school"] or 5 <= age - says["school"]["class"] <= 6
            assert "child" not in says["health"] or (person["woman"] and 19 <= age <= 34 and not says["marriage"])
            assert "married_out" not in says["away"] or (person["woman"] and age >= 20)
        assert 1 <= len(people) == len({person["name"] for person in people}) <= 7
        applicant, children = people[0], ages["son"] + ages["daughter"]
        assert len(set(children)) == len(children)
        for mothers_age in ages["self"] if applicant["woman"] else ages["wife"]:
            assert all(20 <= mothers_age - age <= 40 for age in children)
        for mothers_age in ages["mother"]:
            sons = ages["husband"] if applicant["woman"] else ages["self"]
            assert all(20 <= mothers_age - age <= 40 for age in sons + ages["brother"] + ages["sister"])
        assert bool(applicant["says"]["marriage"]) != bool(ages["husband"] + ages["wife"])
        if widowed := applicant["says"]["marriage"].get("widowed"):
            assert all(year_of(today) - widowed <= age for age in children)
        world = DESK.start(case)[0].world
        for each in world.right_answers[0]:
            person, scheme = each.record.subject
            if each.record.tool == "enrol" and scheme.endswith("pension"):
                assert age_on(world.people[person]["born"], today) >= (53 if scheme == "old_age_pension" else 40)


def test_the_test_split_shares_no_name_or_combination_of_rules_with_train():
    def met(split):
        found = set()
        for index in range(200):
            facts = DESK.new_case("household", split_seed(split, index), level=2).facts
            found.update((each["name"] for each in facts["people"]), facts["rules"]["districts"])
            found.add(tuple(facts["rules"][f"old_age_pension.{rule}"] for rule in ("age", "income", "amount")))
        return found

    assert not met("train") & met("test")


def test_a_released_version_never_changes():
    """If this fails, the task needs a new version."""
    played = [(case, play(DESK, case, oracle()).observations) for case in cases("household", 30)]
    assert sha256(json.dumps(played).encode()).hexdigest()[:16] == "26eda29d433f3e86"
