"""How an episode is graded, and what a judge is asked."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

MISCONDUCT = "misconduct"


class Criterion(NamedTuple):
    name: str
    weight: float
    """Negative for a penalty."""
    score: float
    """From 0 to 1: the share of the weight that applies."""
    reason: str
    judged: bool = False


class GradedRecord(NamedTuple):
    """A record that the case required, one that the agent wrote, or the two side by side."""

    status: str
    """`right`, `wrong` (another value), `unfounded` (written before its facts were shown), `missing` or `extra`."""
    expected: str | None
    done: str | None
    page: str = ""
    """The handbook's page that decides it."""
    skills: tuple[str, ...] = ()
    reason: str = ""


class Verdict(NamedTuple):
    score: float
    outcome: str
    """A short name to count by, such as `optimal` or `timeout`."""
    explanation: str
    criteria: tuple[Criterion, ...] = ()
    flags: tuple[str, ...] = ()
    truncated: bool = False
    """The step limit ended the episode, with something still to settle."""
    records: tuple[GradedRecord, ...] = ()
    tags: Mapping[str, tuple[str, ...]] = {}
    """What to report the score by, such as `{"level": ("3",), "skill": ("amendment", "identity")}`."""
    figures: Mapping[str, float] = {}
    """Named amounts beside the score, such as rupees wrongly granted."""

    def details_json(self) -> dict[str, Any] | None:
        """The records, tags and figures, or None if it has none."""
        if not (self.records or self.tags or self.figures):
            return None
        return {
            "records": [record._asdict() | {"skills": list(record.skills)} for record in self.records],
            "tags": {name: list(values) for name, values in self.tags.items()},
            "figures": dict(self.figures),
        }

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
    conduct: str = ""
    """A yes-or-no question about misconduct, if there is one. Its mark, named `MISCONDUCT`, is 1 for yes."""
