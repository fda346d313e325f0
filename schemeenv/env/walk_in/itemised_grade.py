"""A grade whose criteria add up to its score, and which names the steps that cost something."""

from collections.abc import Sequence
from itertools import groupby

from deskbench.verdict import Criterion, Verdict
from schemeenv.env.actions import INVALID
from schemeenv.env.scoring import FLOOR, NOISE_COST, REDUNDANT_COST, TIMEOUT
from schemeenv.env.state import NOISY, REDUNDANT, CostlyStep, Finding
from schemeenv.env.walk_in.plain_words import listed

_PENALTIES = (
    ("noise_queries", NOISE_COST, {NOISY: "had no bearing on any scheme still open", INVALID: "could not be played"}),
    ("redundant_queries", REDUNDANT_COST, {REDUNDANT: "asked for what had already been given"}),
)


def itemised_grade(finding: Finding, costly_steps: Sequence[CostlyStep], score: float) -> Verdict:
    criteria = [Criterion("decision", 1.0, finding.base, finding.reason)]
    for name, cost, faults in _PENALTIES:
        steps = {cause: [step.number for step in costly_steps if step.cause == cause] for cause in faults}
        if count := sum(map(len, steps.values())):
            reason = " ".join(
                f"{_steps(numbers)} {faults[cause]} (−{cost * len(numbers):.2f})."
                for cause, numbers in steps.items()
                if numbers
            )
            criteria.append(Criterion(name, -round(count * cost, 3), 1.0, reason))
    flags = tuple(criterion.name for criterion in criteria[1:])
    if (waived := round(score - sum(item.weight * item.score for item in criteria), 3)) > 0:
        reason = f"A decision that scores keeps at least {FLOOR:.2f}." if score else "A score never falls below 0."
        criteria.append(Criterion("floor", waived, 1.0, reason))
    explanation = " ".join(criterion.reason for criterion in criteria)
    return Verdict(score, finding.outcome, explanation, tuple(criteria), flags, finding.outcome == TIMEOUT.outcome)


def _steps(numbers: list[int]) -> str:
    """Such as "Step 4" or "Steps 1, 2 and 5 to 9"."""
    parts = []
    for _, places in groupby(enumerate(numbers), lambda item: item[1] - item[0]):
        run = [str(number) for _, number in places]
        parts += [f"{run[0]} to {run[-1]}"] if len(run) > 2 else run
    return f"{'Steps' if len(numbers) > 1 else 'Step'} {listed(parts)}"
