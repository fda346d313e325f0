"""The score formula that all tasks share."""

from deskbench.verdict import Criterion, Verdict
from schemeenv.env.state import MAX_STEPS, Finding, State

NOISE_COST = 0.08
REDUNDANT_COST = 0.05
WASTED_COST = 0.04
FLOOR = 0.30
"""The least that a right decision scores, so that slow and right always beats wrong."""

TIMEOUT = Finding(0.0, "timeout", f"No decision was made in {MAX_STEPS} steps.")


def score(base: float, noise: int, redundant: int, wasted: int) -> float:
    if not base or not (noise or redundant or wasted):
        return base
    return round(max(FLOOR, base - NOISE_COST * noise - REDUNDANT_COST * redundant - WASTED_COST * wasted), 3)


def verdict(state: State) -> Verdict:
    if state.finding is None or state.score is None:
        raise ValueError("Only a finished episode has a grade.")
    base, outcome, _ = state.finding
    criteria = [Criterion("decision", 1.0, base, state.finding.reason)]
    for name, count, cost in (
        ("noise_queries", state.noise, NOISE_COST),
        ("redundant_queries", state.redundant, REDUNDANT_COST),
        ("wasted_steps", state.visit.wasted(state.steps), WASTED_COST),
    ):
        if count:
            criteria.append(Criterion(name, -round(count * cost, 3), 1.0, f"{count} at {cost} each."))
    flags = tuple(criterion.name for criterion in criteria[1:])
    costs = "".join(f" {item.name.replace('_', ' ').capitalize()}: {item.reason}" for item in criteria[1:])
    return Verdict(state.score, outcome, state.notification + costs, tuple(criteria), flags, outcome == TIMEOUT.outcome)
