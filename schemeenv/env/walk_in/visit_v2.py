"""Version 2 of `walk_in`. It has the cases and the scores of version 1, and differs in what it pays and says.

Every step pays 0 and the last pays the score, so nothing before the end tells which queries were noise. The opening
states its facts, so that a chat needs only the notifications. The grade's words are true of the transcript.
"""

from deskbench.desk import Case
from deskbench.verdict import Verdict
from schemeenv.env.actions import ACTIONS_TEXT, Move
from schemeenv.env.facts import FACTS
from schemeenv.env.scoring import FLOOR, NOISE_COST, REDUNDANT_COST, TIMEOUT
from schemeenv.env.state import Finding, State
from schemeenv.env.walk_in import visit
from schemeenv.env.walk_in.explanation import explain_decision, right_decision
from schemeenv.env.walk_in.itemised_grade import itemised_grade

# All that varies comes after this, so that a model server can cache it as a prefix.
_ROLE = f"""You run a Common Service Centre counter and decide one application for a welfare scheme.
{ACTIONS_TEXT}
Fields: {", ".join(FACTS)}. not_nps means not in the National Pension System. Incomes are rupees a month. Any other \
detail is not a field and decides nothing.
Documents: aadhaar_card shows age; income_certificate income and family_income; bank_passbook has_epfo and \
is_govt_employee; pan_card is_income_tax_payer and is_govt_employee.
Only evidence counts. A field is known only once the applicant has stated it, at the start or when asked, never from \
a document or by inference. Until then it is missing_data.
- Approve a scheme when all its conditions are known to hold, has_pan is known, you have seen its papers (and pan_card \
if has_pan=True), they break none of its conditions, and every higher scheme is known to fail. If only the last is \
lacking you get half, or 0 if the case needed escalating.
- Escalate when a scheme's conditions are all known to hold, every higher scheme is known to fail, and a document you \
have seen breaks one of its conditions. A difference that breaks none is harmless.
- Reject when every scheme is known to fail.
Such a decision scores 1. Any other, or none, scores 0. A scheme is open if no known field fails it and no higher \
scheme has all its conditions known to hold. A query is free if it names a condition or paper of an open scheme, or, \
while any scheme is open, has_pan or pan_card (unless has_pan is known to be False). Any other query or invalid action \
takes {NOISE_COST} off the score, and asking for a known field or the same document again takes {REDUNDANT_COST}. A \
decision that scores keeps at least {FLOOR}. Only the last step pays, and until then you are not told which queries \
were free.
Schemes, best first (limits are inclusive):"""


class WalkInVisitV2(visit.WalkInVisit):
    __slots__ = ()

    def pay(self, query: str, name: str) -> float:
        return 0.0

    def settle(self, before: State, finding: Finding, score: float) -> float:
        return score

    def judge(self, asked: int, decision: Move) -> Finding:
        finding = super().judge(asked, decision)
        return finding._replace(reason=explain_decision(self.evidence(asked), decision, finding.outcome))

    def closing(self, state: State, finding: Finding) -> str:
        """A last query still gets its answer, since the grade may rest on it."""
        reason = self._reason(state, finding)
        return f"{state.notification} {reason}" if finding == TIMEOUT else reason

    def grade(self, state: State) -> Verdict:
        if state.finding is None or state.score is None:
            raise ValueError("Only a finished episode has a grade.")
        finding = state.finding._replace(reason=self._reason(state, state.finding))
        return itemised_grade(finding, state.costly_steps, state.score)

    def _reason(self, state: State, finding: Finding) -> str:
        if finding == TIMEOUT:
            return f"{finding.reason} {right_decision(self.evidence(state.asked))}"
        return finding.reason


def start(case: Case) -> State:
    state = visit.start(case)
    first = state.visit
    assert isinstance(first, visit.WalkInVisit)
    rules = first.rules
    second = WalkInVisitV2(
        case, rules, f"{_ROLE}\n{rules.text}", first.fails, first.best, first.conflict, hides_noise=True
    )
    stated = ", ".join([f"{name} = {value}" for name, value in state.known.items()])
    opening = f"{case.facts['opening']['scene']} The applicant says: {stated}. {rules.circular}".rstrip()
    return State(second, state.known, state.missing, state.asked, opening)
