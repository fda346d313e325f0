"""What the docs claim of casework as a whole. Each test has a quick size and a slow one."""

import json
from collections import Counter, defaultdict
from hashlib import sha256
from itertools import cycle, product
from statistics import fmean

import pytest

from banksupport.env.casework.baselines import oracle
from banksupport.env.casework.rules import NEEDS
from banksupport.env.casework.world import SKILLS
from deskbench.audit import audit_task
from deskbench.cases import split_seed
from deskbench.expert.policies import PartlyRandom
from deskbench.expert.setting import LANGUAGES, LEVELS
from deskbench.registry import find_task
from deskbench.rollout import play
from deskbench.tool_calls import describe_tools

DESK, TASK = find_task("casework")


def sizes(quick, slow):
    return pytest.mark.parametrize(
        "size", [quick, pytest.param(slow, marks=[pytest.mark.slow, pytest.mark.timeout(3000)])]
    )


def cases(size, levels=LEVELS):
    """Every level in every language, and a quarter of them from `test`."""
    for number, (level, language) in zip(range(size), cycle(product(levels, LANGUAGES))):
        yield DESK.new_case("casework", split_seed("dev" if number % 4 else "test", number), level, language)


def score(case, policy):
    return DESK.grade(play(DESK, case, policy).state).score


@sizes(150, 10_000)
def test_the_oracle_solves_every_case_with_steps_to_spare(size):
    for case in cases(size):
        rollout, level = play(DESK, case, oracle()), case.facts["setting"]["level"]
        assert rollout.rewards == [0] * (len(rollout.actions) - 1) + [1]
        assert not any(observation["error"] for observation in rollout.observations)
        assert len(rollout.actions) * 1.5 <= DESK.step_limits[level]
        assert level > 1 or len(rollout.actions) < 10


@sizes(300, 10_000)
def test_every_baseline_is_within_its_bounds(size):
    assert [finding for finding in audit_task(DESK, TASK, size) if not finding.ok] == []


@sizes(45, 1500)
def test_an_oracle_without_a_skill_loses_on_the_cases_tagged_with_it_and_no_others(size):
    seen = set()
    for case in cases(size, levels=(2, 4, 5)):
        tagged = DESK.grade(DESK.start(case)[0]).tags["skill"]
        assert [skill for skill in SKILLS if score(case, oracle([skill])) < 1] == list(tagged)
        seen.update(tagged)
    assert seen == set(SKILLS)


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


@sizes(50, 1000)
def test_at_level_one_half_the_groups_of_eight_differ_under_a_half_random_oracle(size):
    def differs(number, case):
        return len({score(case, PartlyRandom(oracle(), TASK.tools, 8 * number + each)) for each in range(8)}) > 1

    assert fmean(differs(number, case) for number, case in enumerate(cases(size, levels=(1,)))) >= 0.5


def test_no_rule_is_amended_more_than_twice():
    counts = (Counter(rule for _, _, rule, *_ in case.facts["amendments"]) for case in cases(200, levels=(5,)))
    assert max(max(each.values()) for each in counts) == 2


def test_a_first_level_episode_averages_under_2000_tokens_with_its_instructions_and_tools():
    def size(case):
        rollout = play(DESK, case, oracle())
        texts = [DESK.instructions, describe_tools(TASK.tools), *map(json.dumps, rollout.actions)]
        return len("\n".join([*texts, *map(DESK.describe_observation, rollout.observations)]).encode())

    assert fmean(map(size, cases(60, levels=(1,)))) / 3 < 2000


def test_the_language_changes_what_is_said_and_nothing_else():
    for seed in range(15):
        versions = [DESK.new_case("casework", seed, language=language) for language in LANGUAGES]
        assert len({json.dumps(case.facts | {"setting": None}) for case in versions}) == 1
        plays = [play(DESK, case, oracle()) for case in versions]
        assert plays[0].actions == plays[1].actions == plays[2].actions
        for action, *seen in zip([{"tool": "ask"}, *plays[0].actions], *(p.observations for p in plays), strict=True):
            texts = {observation["result"] for observation in seen}
            assert len(texts) > 1 if action["tool"] == "ask" else len(texts) == 1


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
    played = [(case, play(DESK, case, oracle()).observations) for case in cases(30)]
    assert sha256(json.dumps(played).encode()).hexdigest()[:16] == "5388c91c298b87ac"
