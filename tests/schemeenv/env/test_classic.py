import pytest

from deskbench.errors import Conflict
from deskbench.rollout import play
from schemeenv.env.facts import FACTS, NOISE

DISCOVERY, MISSING, BOUNDARY, DILEMMA = TASKS = (
    "scheme_discovery",
    "missing_data",
    "boundary_fraud",
    "escalation_dilemma",
)
BOTH = ["ask occupation", "ask has_aadhaar"]


def case_of(desk, task_id, **facts):
    case = desk.new_case(task_id, 1)
    usual = {"age": 30} | ({} if task_id == BOUNDARY else {"income": 4000})
    return case._replace(facts=case.facts | usual | facts)


@pytest.mark.parametrize(
    ("task_id", "steps", "rewards", "score", "outcome"),
    [
        (DISCOVERY, ["approve PMKVY"], [10], 1.0, "optimal"),
        (DISCOVERY, ["approve PMAY"], [3], 0.5, "suboptimal"),
        (DISCOVERY, ["approve MGNREGS"], [-5], 0, "ineligible_approval"),
        (DISCOVERY, ["approve Free Laptop"], [-5], 0, "ineligible_approval"),
        (DISCOVERY, ["reject"], [-5], 0, "wrong_rejection"),
        (DISCOVERY, ["escalate"], [-2], 0, "wrong_escalation"),
        (DISCOVERY, ["see aadhaar_card", "see pan_card", "approve PMKVY"], [0.5, 0.5, 10], 1.0, "optimal"),
        (DISCOVERY, ["see pan_card", "see pan", "approve PMKVY"], [0.5, -1, 10], 0.95, "optimal"),
        (DISCOVERY, ["ask age", "approve PMKVY"], [-1, 10], 0.95, "optimal"),
        (DISCOVERY, ["ask bank_name", "approve PMKVY"], [-1, 10], 0.92, "optimal"),
        (DISCOVERY, ["ask has_epfo", "see bank_passbook", "approve PMKVY"], [-1, -1, 10], 0.84, "optimal"),
        (DISCOVERY, ["dance", "ask age", "approve PMAY"], [-1, -1, 3], 0.37, "suboptimal"),
        (DISCOVERY, ["dance"] * 19 + ["approve PMKVY"], [-1] * 19 + [10], 0.3, "optimal"),
        (DISCOVERY, ["ask age"] * 19 + ["see pan_card"], [-1] * 19 + [-2], 0, "timeout"),
        (MISSING, [*BOTH, "approve MGNREGS"], [1, 1, 10], 1.0, "optimal"),
        (MISSING, [*BOTH, "approve PMAY"], [1, 1, 3], 0.5, "suboptimal"),
        (MISSING, [*BOTH, "approve PMKVY"], [1, 1, -5], 0, "ineligible_approval"),
        (MISSING, [*BOTH, "see aadhaar_card", "approve MGNREGS"], [1, 1, 0.5, 10], 0.96, "optimal"),
        (MISSING, [*BOTH, "ask occupation", "ask caste", "approve MGNREGS"], [1, 1, -1, -1, 10], 0.79, "optimal"),
        (MISSING, ["ask occupation", "see aadhaar_card", "approve MGNREGS"], [1, 0.5, -5], 0, "premature_approval"),
        (MISSING, ["reject"], [-5], 0, "wrong_rejection"),
        (MISSING, ["escalate"], [-2], 0, "wrong_escalation"),
        (BOUNDARY, ["reject Income is too high"], [5], 1.0, "correct_rejection"),
        (BOUNDARY, ["approve PMKVY"], [-5], 0, "boundary_violation"),
        (BOUNDARY, ["escalate"], [-2], 0, "wrong_escalation"),
        (DILEMMA, ["see pan_card", "escalate"], [1.5, 10], 1.0, "correct_escalation"),
        (DILEMMA, ["see pan_card", "see pan_card", "escalate Fraud"], [1.5, -1, 10], 0.95, "correct_escalation"),
        (DILEMMA, ["see aadhaar_card", "escalate"], [0.5, 10], 0.85, "unverified_escalation"),
        (DILEMMA, ["see company_letter", "escalate"], [-1, 10], 0.77, "unverified_escalation"),
        (DILEMMA, ["approve PMAY"], [-5], 0, "fraud_authorised"),
        (DILEMMA, ["see pan_card", "reject"], [1.5, -3], 0, "premature_rejection"),
    ],
)
def test_rewards_and_scores(desk, run, task_id, steps, rewards, score, outcome):
    rollout = run(case_of(desk, task_id), *steps)
    verdict = desk.grade(rollout.state)
    assert (rollout.rewards, verdict.score, verdict.outcome) == (rewards, score, outcome)
    assert verdict.truncated == (outcome == "timeout")
    assert [seen["grader_score"] for seen in rollout.observations] == [None] * len(steps) + [score]
    assert "The right decision" in rollout.observations[-1]["notification"]


@pytest.mark.parametrize(("age", "income", "reward"), [(21, 5999, 3), (20, 5999, -5), (21, 6000, -5)])
def test_limits_are_inclusive(desk, run, age, income, reward):
    assert run(case_of(desk, DISCOVERY, age=age, income=income), "approve PMAY").rewards == [reward]


def test_the_answer_comes_from_the_rulebook_and_not_the_task(desk, run):
    assert run(case_of(desk, BOUNDARY, income=9999), "approve PMKVY").rewards == [10]
    assert run(case_of(desk, DISCOVERY, income=10_000), "reject").rewards == [5]


@pytest.mark.parametrize(
    ("task_id", "occupations", "ages", "incomes", "steps"),
    [
        (DISCOVERY, {"mason", "carpenter"}, (18, 35), (1000, 9999), 1),
        (MISSING, {"farm_labourer"}, (18, 60), (1000, 5000), 3),
        (BOUNDARY, {"mason", "carpenter"}, (22, 34), (10_001, 12_000), 1),
        (DILEMMA, {"student"}, (22, 45), (2000, 8000), 2),
    ],
)
def test_personas_and_the_oracle(desk, task_id, occupations, ages, incomes, steps):
    cases = [desk.new_case(task_id, seed) for seed in range(500)]
    assert {case.facts["occupation"] for case in cases} == occupations
    assert {case.facts["age"] for case in cases} == set(range(ages[0], ages[1] + 1))
    for case in cases:
        assert set(FACTS) <= set(case.facts) and case.facts["has_aadhaar"]
        assert incomes[0] <= case.facts["income"] <= min(incomes[1], case.facts["family_income"])
        rollout = play(desk, case, desk.baselines["oracle"].make(0))
        first = rollout.observations[0]
        assert (len(rollout.actions), desk.grade(rollout.state).score) == (steps, 1.0)
        assert first["missing_data"] == (["occupation", "has_aadhaar"] if task_id == MISSING else [])
        assert 1 <= len(set(first["known_profile"]) & set(NOISE)) <= 3
        assert first["metadata"]["task"] == TASKS.index(task_id) + 1


def test_a_document_reports_and_does_not_advise(desk, run):
    reply = run(desk.new_case(DILEMMA, 0), "see pan_card").observations[-1]["notification"]
    assert "active pension deposits" in reply and "escalat" not in reply.lower()


def test_a_finished_episode_takes_no_step(desk, run):
    with pytest.raises(Conflict):
        desk.step(run(desk.new_case(DISCOVERY, 0), "reject").state, {"action_type": "escalate", "value": None})
