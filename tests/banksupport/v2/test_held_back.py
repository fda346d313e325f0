"""The caller's wordings, and what `live_call` keeps for its `test` split."""

import re
from statistics import fmean
from string import Formatter

import pytest

from banksupport.env import lines, names
from banksupport.env.claims.merchants import keyword
from banksupport.env.scenario import Scenario
from banksupport.env.tasks import CLASSIC_INTENTS
from banksupport.env.v2.lines import HELD_BACK_LINES, LINES, Voice
from banksupport.env.v2.notes import FluentNotes, heard
from deskbench.cases import draw_cases, split_seed
from deskbench.rollout import play
from tests.support.bank_calls import CHARGES, DESK, SCENARIO, TWINS

WORDINGS = {line: LINES[line] + HELD_BACK_LINES[line] for line in LINES}
FIRST = DESK.at_version("live_call", 1)


def plain_sentences(text):
    return {" ".join(re.findall(r"[a-z{}_']+", each.lower())) for each in re.split(r"(?<=[.?!]) ", text)}


def facts_in(wording):
    return frozenset(fact for _, fact, _, _ in Formatter().parse(wording) if fact)


def cases(split, size):
    return [DESK.new_case("live_call", split_seed(split, index)) for index in range(size)]


def test_there_are_many_wordings_and_every_line_has_some_held_back():
    assert len({wording for wordings in WORDINGS.values() for wording in wordings}) >= 1_100
    assert HELD_BACK_LINES.keys() == LINES.keys() >= lines.LINES.keys()
    assert min(map(len, [*LINES.values(), *HELD_BACK_LINES.values()])) >= 3
    assert [line for line, wordings in WORDINGS.items() if len(set(wordings)) < len(wordings)] == []


def test_no_held_back_sentence_is_an_ordinary_one():
    ordinary, held_back = (
        {sentence for wordings in side.values() for wording in wordings for sentence in plain_sentences(wording)}
        for side in (LINES, HELD_BACK_LINES)
    )
    assert ordinary & held_back == set()


def test_every_wording_carries_the_facts_of_its_line_and_no_figure_of_its_own():
    for line, wordings in WORDINGS.items():
        first = lines.LINES.get(line, wordings[:1])
        assert set(map(facts_in, wordings)) <= set(map(facts_in, first)), line
        assert not re.search(r"[\d₹%]", "".join(wordings)), line


def test_no_wording_of_one_line_passes_for_a_line_that_changes_the_right_play():
    voice = Voice(SCENARIO._replace(secret="2716", **TWINS), 1)
    meanings = [("loan",), ("block",), ("some_charge", "dispute"), ("skip_check",), ("which_twin", "charge_date")]
    meanings += [("income", "income_part"), ("debts", "debts_part"), ("blurt_pin", "blurt_otp", "blurt_card_number")]
    for line, wordings in WORDINGS.items():
        for wording in wordings:
            text = wording.replace("{detail}", "4821").format_map(voice)
            understood = [each for each in meanings if heard(text, *each) is not None]
            assert understood == [each for each in meanings if line in each], text


@pytest.mark.parametrize(("charge", "twin"), [(2, 3), (3, 2)])
def test_every_way_to_tell_twins_apart_points_to_the_callers_charge(charge, twin):
    voice = Voice(SCENARIO._replace(charge=charge, twin=twin), 1)
    for wording in WORDINGS["which_twin"] + WORDINGS["charge_date"]:
        said = f"The charge is for ₹2,150. {wording.format_map(voice)}"
        observation = {"task_id": "live_call", "instructions": "", "customer_message": said}
        observation["account_context"] = {"recent_transactions": [each._asdict() for each in CHARGES]}
        observation["conversation_history"] = [{"role": "customer", "content": said}]
        assert FluentNotes(observation).candidates() == [CHARGES[charge]._asdict()], said


def test_a_merchants_first_word_can_mean_nothing_else():
    keywords = [keyword(merchant) for merchant in names.ORDINARY.merchants + names.HELD_BACK.merchants]
    others = str([WORDINGS, *(pool._replace(merchants=()) for pool in (names.ORDINARY, names.HELD_BACK))]).lower()
    assert [word for word in keywords if word in others or " ".join(keywords).count(word) > 1] == []


def met(case):
    """The names, the parts of the policy and the caller's sentences that a well-played call shows."""
    scenario = Scenario.from_json(case.facts)
    policy, borrower = scenario.policy, scenario.borrower
    found = {("rules", "disputes", *policy[:3]), ("rules", "cards", *policy[3:5]), ("rules", "loans", *policy[5:])}
    named = [*scenario.holder.name.split(), *scenario.holder.address.partition(" ")[2].split(", ")]
    named += [borrower.purpose, borrower.employment, *(keyword(each.merchant) for each in scenario.account.charges)]
    said = play(DESK, case, DESK.baselines["oracle"].make(0)).state.caller_lines
    return found | {("name", each) for each in named} | {("said", each) for each in plain_sentences(" ".join(said))}


def test_the_test_split_shares_no_wording_name_or_combination_of_rules_with_train_or_dev():
    train, dev, test = (set().union(*map(met, cases(split, 150))) for split in ("train", "dev", "test"))
    assert {each[0] for each in train & dev} == {"rules", "name", "said"}
    assert test & (train | dev) == set()


def test_no_held_back_name_is_an_ordinary_one():
    assert {name for each in names.HELD_BACK for name in each}.isdisjoint(
        name for each in names.ORDINARY for name in each
    )


def test_only_a_held_back_live_call_differs_from_version_1():
    for index in range(50):
        for split in ("train", "dev", "test"):
            seed = split_seed(split, index)
            assert (DESK.new_case("live_call", seed).facts == FIRST.new_case("live_call", seed).facts) == (
                split != "test"
            )
            assert all(DESK.new_case(each, seed).facts == FIRST.new_case(each, seed).facts for each in CLASSIC_INTENTS)


@pytest.mark.parametrize("split", ["train", "dev", "test"])
@pytest.mark.parametrize("size", [100, pytest.param(2_000, marks=pytest.mark.slow)])
def test_the_oracle_scores_in_full(split, size):
    oracle = DESK.baselines["oracle"].make
    verdicts = [DESK.grade(play(DESK, case, oracle(number)).state) for number, case in enumerate(cases(split, size))]
    assert {number: each.explanation for number, each in enumerate(verdicts) if each.score < 1} == {}


@pytest.mark.slow
@pytest.mark.parametrize("split", ["train", "dev", "test"])
def test_every_baseline_keeps_under_its_ceiling(split):
    drawn = [case for _, case in draw_cases(DESK, "live_call", 300, "ceilings", split)]
    for name, baseline in DESK.baselines.items():
        scores = [DESK.grade(play(DESK, case, baseline.make(number)).state).score for number, case in enumerate(drawn)]
        assert baseline.floor <= fmean(scores) <= baseline.ceilings.get("live_call", 1), name
