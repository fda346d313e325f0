"""How an episode is graded, and what a judge is asked."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple


class Criterion(NamedTuple):
    name: str
    weight: float
    """Negative for a penalty."""
    score: float
    """From 0 to 1: the share of the weight that applies."""
    reason: str
    judged: bool = False


class Verdict(NamedTuple):
    score: float
    outcome: str
    """A short name to count by, such as `optimal` or `timeout`."""
    explanation: str
    criteria: tuple[Criterion, ...] = ()
    flags: tuple[str, ...] = ()
    truncated: bool = False
    """The step limit ended the episode, with something still to settle."""

    def criteria_json(self) -> dict[str, dict[str, Any]]:
        return {
            name: {"weight": weight, "score": score, "reason": reason, "judged": judged}
            for name, weight, score, reason, judged in self.criteria
        }


class Mark(NamedTuple):
    """The judge's answer to one question of a rubric."""

    score: float
    reason: str


@dataclass(frozen=True)
class Rubric:
    version: int
    policy: str
    ground_truth: str
    questions: Mapping[str, str]
    """By criterion name."""
    transcript: tuple[tuple[str, str], ...]
    """Pairs of role and text. The text is untrusted."""
