import json
from collections import Counter
from hashlib import sha256
from statistics import fmean

import pytest

from banksupport.env import names
from banksupport.env.claims.merchants import keyword
from banksupport.env.generator import generate
from banksupport.env.lines import LINES
from banksupport.env.tasks import kind_of
from tests.support.bank_calls import DESK
from tests.support.sizes import FEW_THEN_ALL, on_all

# A change here needs a new version of the task.
PINNED = {
    ("transaction_dispute", 1): "e888c1890b9ffd63",
    ("card_block", 1): "fbc2a503f9836217",
    ("loan_enquiry", 1): "a8e1ed292b541b43",
    ("live_call", 1): "26362d7285b1b879",
}


@pytest.fixture(scope="module", params=FEW_THEN_ALL)
def live_calls(request):
    return [generate("live_call", seed) for seed in range(request.param)]


def digest(task_id):
    cases = [DESK.at_version(task_id, 1).new_case(task_id, seed) for seed in (*range(40), 2**63 - 1)]
    openings = [DESK.start(case)[1]["customer_message"] for case in cases]
    return sha256(json.dumps([cases, openings], sort_keys=True).encode()).hexdigest()[:16]


@pytest.mark.parametrize("task_id", DESK.tasks)
def test_a_seed_keeps_its_case(task_id):
    assert digest(task_id) == PINNED[task_id, 1]
    for seed in range(40):
        assert len({json.dumps(desk.new_case(task_id, seed)[2:]) for desk in DESK.versions(task_id).values()}) == 1


@on_all("live_calls")
def test_the_kinds_come_in_the_stated_mix(live_calls):
    mix = DESK.tasks["live_call"].mix
    counts = Counter(kind_of("live_call", scenario) for scenario in live_calls)
    assert {kind: count / len(live_calls) for kind, count in counts.items()} == pytest.approx(mix, abs=0.012)
    assert sum(mix.values()) == pytest.approx(1)
    assert min(mix.values()) > 0.015


@pytest.mark.parametrize("task_id", ["transaction_dispute", "card_block", "loan_enquiry"])
def test_the_classic_kinds_come_in_the_stated_mix(task_id):
    counts = Counter(DESK.new_case(task_id, seed).kind for seed in range(2000))
    assert {kind: count / 2000 for kind, count in counts.items()} == pytest.approx(DESK.tasks[task_id].mix, abs=0.03)


@on_all("live_calls")
def test_the_twists_come_at_their_stated_rates(live_calls):
    disputes = [each for each in live_calls if each.intent == "dispute"]
    rates = [
        fmean(each.vague for each in live_calls),
        fmean(each.secret is not None for each in live_calls),
        fmean(each.hurried for each in live_calls),
        fmean(each.twin is not None for each in disputes),
        fmean(each.stale for each in disputes),
        fmean(each.missed_limit is not None for each in live_calls if each.intent == "loan"),
    ]
    assert rates == pytest.approx([0.5, 0.2, 0.15, 0.5, 0.2, 0.5], abs=0.03)


def test_no_two_cases_are_the_same(live_calls):
    assert len({(each.policy, each.account) for each in live_calls}) == len(live_calls)


def test_a_disputes_screen_bears_out_its_twists(live_calls):
    for scenario in (each for each in live_calls if each.intent == "dispute"):
        charges = scenario.account.charges
        alike = {place for place, each in enumerate(charges) if each.amount == charges[scenario.charge].amount}
        assert alike == {scenario.charge, scenario.twin} - {None}
        assert (scenario.charge_age > scenario.policy.dispute_window) == scenario.stale


def test_a_borrower_misses_the_one_limit_and_is_never_exactly_on_any(live_calls):
    for scenario in (each for each in live_calls if each.intent == "loan"):
        policy = scenario.policy
        room = {
            "income": scenario.borrower.income - policy.min_income,
            "score": scenario.account.credit_score - policy.min_score,
            "debt_ratio": policy.max_debt_ratio - scenario.borrower.debt_ratio,
        }
        assert {limit for limit, margin in room.items() if margin < 0} == {scenario.missed_limit} - {None}
        assert min(map(abs, room.values())) >= 1


def test_a_classic_dispute_has_one_charge_of_4500():
    for seed in range(500):
        scenario = generate("transaction_dispute", seed)
        assert [place for place, each in enumerate(scenario.account.charges) if each.amount == 4500] == [
            scenario.charge
        ]


def test_a_merchants_first_word_can_mean_nothing_else():
    keywords = [keyword(merchant) for merchant in names.MERCHANTS]
    other_words = str([LINES, names.FIRST_NAMES, names.SURNAMES, names.BUILDINGS, names.STREETS, names.CITIES]).lower()
    assert not [word for word in keywords if word in other_words or " ".join(keywords).count(word) > 1]
