"""How the classic tasks are played and paid."""

from typing import NamedTuple

from deskbench.desk import Case
from deskbench.errors import quoted
from deskbench.verdict import Verdict
from schemeenv.env.actions import ACTIONS_TEXT, APPROVE, ESCALATE, REJECT, Move
from schemeenv.env.classic.cases import PROFILES, Profile
from schemeenv.env.facts import BIT, PAPERS
from schemeenv.env.noise import shown_profile
from schemeenv.env.rulebook import Scheme, best_scheme, find_scheme, rulebook_text
from schemeenv.env.schemes import CLASSIC
from schemeenv.env.scoring import verdict
from schemeenv.env.state import USEFUL, Finding, State

FIELDS = ("age", "income", "occupation", "has_aadhaar")
DOCUMENTS = ("aadhaar_card", "pan_card")
_QUERIES = (*FIELDS, *DOCUMENTS)
_ALL_FIELDS = sum(BIT[field] for field in FIELDS)

INSTRUCTIONS = f"""You run a Common Service Centre counter and decide one application for a welfare scheme.
{ACTIONS_TEXT}
Fields: {", ".join(FIELDS)}. Documents: {", ".join(DOCUMENTS)}.
Schemes, best first (limits are inclusive; income is rupees a month):
{rulebook_text(CLASSIC)}
Ask for every field in missing_data first. Then approve the first scheme whose conditions all hold, or reject if there \
is none. If the occupation does not explain the income, see the pan_card. Escalate only when a document contradicts \
the applicant.
A wrong decision scores 0. Any other field or invalid action costs 0.08, and a repeat 0.05. In a case that opens with \
missing_data, each step after the third costs 0.04."""

_LAST_REWARDS = {
    "optimal": 10.0,
    "suboptimal": 3.0,
    "correct_rejection": 5.0,
    "correct_escalation": 10.0,
    "unverified_escalation": 10.0,
    "ineligible_approval": -5.0,
    "premature_approval": -5.0,
    "boundary_violation": -5.0,
    "fraud_authorised": -5.0,
    "wrong_rejection": -5.0,
    "premature_rejection": -3.0,
    "wrong_escalation": -2.0,
    "timeout": -2.0,
}


class ClassicVisit(NamedTuple):
    case: Case
    number: int
    profile: Profile
    best: Scheme | None
    employer: str | None
    """Whose pension deposits the PAN card shows."""
    instructions: str = INSTRUCTIONS
    queries: tuple[str, ...] = _QUERIES
    hides_noise: bool = False

    def helps(self, asked: int, name: str) -> bool:
        return True

    def show(self, paper: str) -> str:
        if paper == "aadhaar_card":
            return f"The Aadhaar card shows: age = {self.case.facts['documents'][paper]['age']}."
        if self.employer:
            return f"The PAN card shows active pension deposits from {self.employer}, a public-sector employer."
        return "The PAN card shows no employer and no pension deposits."

    def pay(self, query: str, name: str) -> float:
        if query != USEFUL:
            return -1.0
        if name not in PAPERS:
            return 1.0
        return 1.5 if name == "pan_card" and self.employer else 0.5

    def judge(self, asked: int, decision: Move) -> Finding:
        if decision.type == APPROVE:
            return self._approval(asked, decision.name)
        if decision.type == REJECT and self.employer:
            return Finding(0.0, "premature_rejection", "Rejected a case that needs a senior officer.")
        if decision.type == REJECT and self.best:
            return Finding(0.0, "wrong_rejection", "Rejected an eligible applicant.")
        if decision.type != ESCALATE:
            return Finding(1.0, "correct_rejection", "Rejected an ineligible applicant.")
        if not self.employer:
            return Finding(0.0, "wrong_escalation", "Escalated a case that no document contradicts.")
        if asked & BIT["pan_card"]:
            return Finding(1.0, "correct_escalation", "Escalated after seeing the PAN card.")
        return Finding(0.85, "unverified_escalation", "Escalated without seeing the PAN card.")

    def _approval(self, asked: int, name: str) -> Finding:
        scheme = find_scheme(CLASSIC, name)
        approved = f"Approved {scheme.name if scheme else quoted(name)}"
        if self.employer:
            return Finding(0.0, "fraud_authorised", f"{approved} on a false claim.")
        if asked & _ALL_FIELDS != _ALL_FIELDS:
            return Finding(0.0, "premature_approval", f"{approved} while data was still missing.")
        if self.best is None:
            return Finding(0.0, "boundary_violation", f"{approved} for an applicant who is over the limit.")
        if scheme is self.best:
            return Finding(1.0, "optimal", f"{approved}, the best scheme.")
        if scheme is None:
            return Finding(0.0, "ineligible_approval", f"{approved}, which is not a scheme.")
        if broken := scheme.broken_by(self.case.facts):
            return Finding(0.0, "ineligible_approval", f"{approved}, which needs {broken[0]}.")
        return Finding(0.5, "suboptimal", f"{approved}, though a better scheme applies.")

    def wasted(self, steps: int) -> int:
        return max(0, steps - self.profile.free_steps)

    def settle(self, before: State, finding: Finding, score: float) -> float:
        return _LAST_REWARDS[finding.outcome]

    def closing(self, state: State, finding: Finding) -> str:
        return f"{finding.reason} {self.answer()}"

    def grade(self, state: State) -> Verdict:
        return verdict(state)

    def answer(self) -> str:
        facts = self.case.facts
        if self.employer:
            return (
                f"The right decision: escalate, because the applicant claims to be a {facts['occupation']} "
                f"and the PAN card shows pension deposits from {self.employer}."
            )
        if self.best:
            return f"The right decision: approve {self.best.name}, the first scheme whose conditions all hold."
        return f"The right decision: reject, because no scheme takes a {facts['occupation']} earning {facts['income']}."


def start(case: Case) -> State:
    facts, profile = case.facts, PROFILES[case.task_id]
    employer = facts["documents"]["pan_card"]["pension_deposits_from"]
    visit = ClassicVisit(case, profile.number, profile, best_scheme(CLASSIC, facts), employer)
    known = shown_profile(facts, FIELDS)
    asked, opening = _ALL_FIELDS, "An applicant hands in a form and asks for a welfare scheme."
    for field in profile.hidden:
        del known[field]
        asked ^= BIT[field]
    return State(visit, known, profile.hidden, asked, opening)
