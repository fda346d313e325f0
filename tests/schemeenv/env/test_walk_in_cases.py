import json
from collections import Counter
from hashlib import sha256
from pathlib import Path
from statistics import mean

import pytest

from deskbench.dice import Dice
from deskbench.rollout import play
from schemeenv.env.agents.clerk import Oracle
from schemeenv.env.agents.reading import read_rulebook
from schemeenv.env.facts import FACTS, NUMBERS
from schemeenv.env.rulebook import best_scheme
from schemeenv.env.schemes import WALK_IN
from schemeenv.env.walk_in.kinds import kind_of
from schemeenv.env.walk_in.papers import find_conflict
from schemeenv.env.walk_in.rules import rules_of
from tests.support.sizes import FEW_THEN_ALL, on_all

PINS = json.loads(Path(__file__).with_name("pinned_cases.json").read_text())


@pytest.fixture(scope="module", params=FEW_THEN_ALL)
def cases(request, desk):
    return [desk.new_case("walk_in", seed) for seed in range(request.param)]


def in_force(case):
    return rules_of(case.facts).rulebook


def decision(case, rulebook):
    best, conflict = best_scheme(rulebook, case.facts), find_conflict(case.facts)
    if best and conflict and conflict.paper in best.papers_for(case.facts["has_pan"]) and conflict.is_material(best):
        return "escalate"
    return best.name if best else "reject"


def group(case):
    return case.kind.partition("_")[0]


def test_the_table_is_the_published_one(desk):
    assert desk.start(desk.new_case("walk_in", 0))[1]["instructions"].split("inclusive):\n")[1].splitlines()[:8] == [
        "1. PMMVY: age >= 18, has_aadhaar=True, is_govt_employee=False, has_bank_account=True, is_pregnant=True, "
        "first_child=True. Papers: aadhaar_card, bank_passbook.",
        "2. PMKVY: age 18 to 35, income <= 9999, occupation=mason or carpenter. Papers: income_certificate.",
        "3. MGNREGS: age 18 to 60, occupation=farm_labourer, has_aadhaar=True. Papers: aadhaar_card.",
        "4. PMAY: age 21 to 55, income <= 5999, has_aadhaar=True, has_pucca_house=False. "
        "Papers: aadhaar_card, income_certificate.",
        "5. PM_SYM: age 18 to 40, income <= 14999, has_aadhaar=True, worker_type=unorganised, has_epfo=False, "
        "has_esic=False, has_bank_account=True, is_income_tax_payer=False, not_nps=True. "
        "Papers: income_certificate, bank_passbook.",
        "6. AYUSHMAN_BHARAT: has_aadhaar=True, family_income <= 49999, is_govt_employee=False, "
        "is_income_tax_payer=False. Papers: income_certificate.",
        "7. NFSA: age >= 18, income <= 9999, has_aadhaar=True, is_income_tax_payer=False. "
        "Papers: aadhaar_card, income_certificate.",
        "8. E_SHRAM: age 16 to 59, has_aadhaar=True, worker_type=unorganised, has_epfo=False, has_esic=False. "
        "Papers: aadhaar_card.",
    ]


def test_the_oracle_scores_1_on_every_case(desk, cases):
    for case in cases:
        rollout = play(desk, case, desk.baselines["oracle"].make(0))
        assert rollout.observations[-1]["grader_score"] == 1, case
        assert read_rulebook(rollout.observations[0]["instructions"]) == in_force(case)


def test_any_sensible_order_of_questions_scores_1(desk, cases):
    for number, case in enumerate(cases[:2000]):
        assert play(desk, case, Oracle(Dice(number).pick)).observations[-1]["grader_score"] == 1


def test_baselines_stay_under_their_ceilings(desk, cases):
    for name, baseline in desk.baselines.items():
        score = mean(play(desk, case, baseline.make(n)).state.score for n, case in enumerate(cases[:400]))
        if name in ("ignore_circular", "ignore_papers"):
            assert 0.7 < score < 0.85 and not baseline.ceilings
            continue
        assert (
            score
            <= {"oracle": 1, "ask_everything": 0.6, "fixed_script": 0.25}.get(name, 0.1)
            == baseline.ceilings.get("walk_in", 1)
        )


@on_all("cases")
def test_the_mix_holds(desk, cases):
    mix, kinds = desk.tasks["walk_in"].mix, Counter(case.kind for case in cases)
    assert set(kinds) == set(mix) and min(mix.values()) > 0.015 and sum(mix.values()) == pytest.approx(1)
    assert {kind: count / len(cases) for kind, count in kinds.items()} == pytest.approx(mix, abs=0.015)
    for case in cases:
        assert case.kind == kind_of(best_scheme(in_force(case), case.facts), find_conflict(case.facts))
    decisions = Counter(decision(case, in_force(case)) for case in cases)
    assert [decisions["reject"], decisions["escalate"]] == pytest.approx([2500, 2500], abs=300)
    assert [decisions[scheme.name] for scheme in WALK_IN] == pytest.approx([625] * 8, abs=300)


def test_no_two_cases_are_the_same(cases):
    assert len({json.dumps(case.facts) for case in cases}) == len(cases)


@on_all("cases")
def test_circulars_matter_and_do_not_give_the_decision_away(cases):
    amended = [case for case in cases if case.facts["circular"]]
    assert mean(decision(case, in_force(case)) != decision(case, WALK_IN) for case in amended) > 1 / 3
    for name in ("approve", "harmless", "reject", "escalate"):
        members = [case.facts for case in cases if group(case) == name]
        assert mean(bool(facts["circular"]) for facts in members) == pytest.approx(0.5, abs=0.03)
        for fact in FACTS:
            assert mean(fact in facts["opening"]["shown"] for facts in members) == pytest.approx(3.5 / 16, abs=0.03)


def test_a_third_of_cases_turn_on_one_rupee_or_year(cases):
    def borderline(case):
        facts, rulebook = case.facts, in_force(case)
        moved = [facts | {fact: facts[fact] + step} for fact in NUMBERS for step in (-1, 1)]
        return any(best_scheme(rulebook, other) != best_scheme(rulebook, facts) for other in moved)

    assert mean(map(borderline, cases[:3000])) > 1 / 3


def test_an_opening_never_settles_a_case(cases):
    for case in cases:
        shown = {fact: case.facts[fact] for fact in case.facts["opening"]["shown"]}
        standing = [scheme for scheme in in_force(case) if not scheme.broken_by(shown)]
        assert 2 <= len(shown) <= 5 and any(rule.fact not in shown for rule in standing[0].conditions)


def test_a_conflict_is_single_and_about_the_best_scheme(cases):
    for case in cases:
        facts, rulebook = case.facts, in_force(case)
        differences = [key for shown in facts["documents"].values() for key in shown if shown[key] != facts[key]]
        assert len(differences) == (group(case) in ("harmless", "escalate"))
        if conflict := find_conflict(facts):
            best, as_shown = best_scheme(rulebook, facts), facts | {conflict.fact: conflict.shown}
            assert conflict.paper in best.papers_for(facts["has_pan"])
            assert conflict.fact in [rule.fact for rule in best.conditions]
            unchanged = all(scheme.broken_by(facts) == scheme.broken_by(as_shown) for scheme in rulebook)
            assert unchanged == (group(case) == "harmless")


def test_personas_are_believable(cases):
    for facts in (case.facts for case in cases):
        certificate = facts["documents"]["income_certificate"]
        assert facts["income"] <= facts["family_income"] and certificate["income"] <= certificate["family_income"]
        assert facts["first_child"] <= facts["is_pregnant"] <= (18 <= facts["age"] <= 44)
        assert facts["is_govt_employee"] <= (facts["worker_type"] == "organised")
        assert facts["is_income_tax_payer"] <= facts["has_pan"] == ("pan_card" in facts["documents"])
        assert facts["has_epfo"] <= facts["has_bank_account"] == ("bank_passbook" in facts["documents"])
        assert facts["has_aadhaar"] == ("aadhaar_card" in facts["documents"])
        assert 1 <= len(facts["noise"]) <= 3


@pytest.mark.parametrize("task_id", PINS)
def test_cases_change_only_with_the_task_version(desk, task_id):
    """If this fails, raise the task's version and then pin the new cases."""
    desk = desk.at_version(task_id, PINS[task_id]["version"])
    drawn = [desk.new_case(task_id, seed) for seed in (*range(200), 2**63 - 1)]
    digest = sha256(json.dumps(drawn, sort_keys=True).encode()).hexdigest()
    assert {"version": desk.tasks[task_id].version, "sha256": digest} == PINS[task_id]
