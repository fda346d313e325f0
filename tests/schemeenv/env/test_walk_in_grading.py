"""Version 1 of `walk_in`. Its marking is that of version 2 too."""

import pytest

from deskbench.desk import Case
from schemeenv.env.facts import FLAGS
from schemeenv.env.rulebook import rulebook_json
from schemeenv.env.schemes import WALK_IN
from schemeenv.env.walk_in.papers import Conflict, make_documents

# PMAY is this tailor's best scheme. The opening rules out PMKVY and MGNREGS.
TAILOR = dict.fromkeys(FLAGS, False) | {
    "age": 30,
    "income": 5200,
    "family_income": 20_000,
    "occupation": "tailor",
    "worker_type": "unorganised",
    "has_aadhaar": True,
    "not_nps": True,
}
CONDITIONS = ["ask income", "ask has_aadhaar", "ask has_pucca_house"]
PAPERS = ["see aadhaar_card", "see income_certificate"]
PROOF = ["ask is_pregnant", *CONDITIONS, "ask has_pan", *PAPERS]
NFSA = ["ask income", "ask has_aadhaar", "ask is_income_tax_payer", "ask has_pan", *PAPERS, "approve NFSA"]
MATERIAL, HARMLESS = Conflict("income_certificate", "income", 6000), Conflict("income_certificate", "income", 5350)


def tailor(conflict=None, circular=(), **changes):
    facts = TAILOR | changes
    rest = {
        "documents": make_documents(facts, conflict),
        "noise": {"bank_name": "none"},
        "opening": {"shown": ["occupation", "age"], "scene": "An applicant walks in."},
        "circular": list(circular),
        "rulebook": rulebook_json(WALK_IN),
    }
    return Case("walk_in", 1, "any", facts | rest)


def without(step):
    return [other for other in PROOF if other != step]


@pytest.mark.parametrize(
    ("case", "steps", "score", "words"),
    [
        (tailor(), [*PROOF, "approve pmay"], 1, "the best scheme"),
        (tailor(), [*reversed(PROOF), "approve PMAY"], 1, "the best scheme"),
        (tailor(HARMLESS), [*PROOF, "approve PMAY"], 1, "It is harmless"),
        (tailor(), ["approve PMAY"], 0, "without asking about income, has_aadhaar, has_pan and has_pucca_house"),
        (tailor(), [*PROOF[:-1], "approve PMAY"], 0, "Approved PMAY without seeing the income certificate"),
        (tailor(), [*without("ask income"), "approve PMAY"], 0, "without asking about income"),
        (tailor(), [*without("ask has_pan"), "see pan_card", "approve PMAY"], 0, "without asking about has_pan"),
        (tailor(has_pan=True), [*PROOF, "approve PMAY"], 0, "without seeing the PAN card"),
        (tailor(has_pan=True), [*PROOF, "see pan_card", "approve PMAY"], 1, "the best scheme"),
        (tailor(), [*PROOF[1:], "approve PMAY"], 0.5, "without ruling out PMMVY"),
        (tailor(), NFSA, 0.5, "PMAY ranks higher"),
        (tailor(MATERIAL), NFSA, 0, "shows income = 6000"),
        (tailor(MATERIAL), [*PROOF, "approve PMAY"], 0, "shows income = 6000"),
        (tailor(), [*PROOF, "approve PMKVY"], 0, "which needs occupation=mason or carpenter"),
        (tailor(), [*PROOF, "approve PMXYZ"], 0, "not a scheme"),
        (tailor(MATERIAL), ["ask is_pregnant", *CONDITIONS, "see income_certificate", "escalate"], 1, "breaks PMAY"),
        (tailor(MATERIAL), [*PROOF[:-1], "escalate"], 0, "without seeing the income certificate"),
        (tailor(MATERIAL), [*without("ask income"), "escalate"], 0, "without asking about income"),
        (tailor(MATERIAL), [*PROOF[1:], "escalate"], 0, "without ruling out PMMVY"),
        (tailor(HARMLESS), [*PROOF, "escalate"], 0, "breaks no condition"),
        (tailor(), [*PROOF, "reject"], 0, "meet PMAY"),
        (tailor(has_aadhaar=False), ["ask has_aadhaar", "reject"], 1, "ruling out every scheme"),
        (tailor(has_aadhaar=False), ["see aadhaar_card", "reject"], 0, "without ruling out PMMVY, PMAY"),
        (tailor(), ["ask age", "ask caste", *PROOF, "approve PMAY"], 0.87, "Redundant queries: 1"),
        (tailor(), ["dance"] * 20, 0, "No decision"),
    ],
)
def test_only_evidence_counts(desk, run, case, steps, score, words):
    rollout = run(case, *steps)
    verdict = desk.grade(rollout.state)
    assert verdict.score == score == pytest.approx(sum(rollout.rewards))
    assert words in verdict.explanation


@pytest.mark.parametrize(
    ("case", "steps", "last_reward"),
    [
        (tailor(), ["ask has_esic"], 0),
        (tailor(), [*CONDITIONS, "ask has_esic"], -0.08),
        (tailor(), [*CONDITIONS, "ask first_child"], 0),
        (tailor(), ["ask is_pregnant", "ask first_child"], -0.08),
        (tailor(), [*CONDITIONS, "see bank_passbook"], 0),
        (tailor(), [*PROOF, "see bank_passbook"], -0.08),
        (tailor(MATERIAL), [*PROOF, "ask has_esic"], -0.08),
        (tailor(), ["see pan_card"], 0),
        (tailor(), ["ask has_pan", "see pan_card"], -0.08),
        (tailor(), ["see pan_card", "ask has_pan", "see pan_card"], -0.05),
        (tailor(), [*CONDITIONS, "ask has_esic", "ask has_esic"], -0.05),
        (tailor(has_aadhaar=False), ["ask has_aadhaar", "ask has_pan"], -0.08),
        (tailor(), ["ask bank_name"], -0.08),
    ],
)
def test_a_query_is_noise_unless_it_names_an_open_scheme(run, case, steps, last_reward):
    assert run(case, *steps).rewards[-1] == last_reward


def test_a_paper_never_changes_the_profile(run):
    _, asked, seen = run(tailor(MATERIAL), "ask income", "see income_certificate").observations
    assert seen["notification"] == "The income certificate shows: income = 6000, family_income = 20000."
    assert seen["known_profile"] == asked["known_profile"] and seen["known_profile"]["income"] == "5200"


def test_a_circular_overrides_the_table(run):
    raised = tailor(MATERIAL, [{"scheme": "PMAY", "fact": "income", "end": "max", "limit": 6999}])
    rollout = run(raised, *PROOF, "approve PMAY")
    assert rollout.rewards[-1] == 1
    for text in ("notification", "instructions"):
        assert "the upper limit on income for PMAY is now 6999" in rollout.observations[0][text]
    swapped = tailor(circular=[{"first": "PMAY", "second": "NFSA"}])
    assert run(swapped, "ask is_pregnant", *NFSA).rewards[-1] == 1
