"""Grading a decision on what the agent had learnt, so that a lucky guess scores 0."""

from typing import NamedTuple

from deskbench.desk import Json
from deskbench.errors import quoted
from schemeenv.env.facts import BIT, PAPER_TITLES, names_in
from schemeenv.env.rulebook import Scheme, find_scheme
from schemeenv.env.state import Finding
from schemeenv.env.walk_in.papers import Conflict
from schemeenv.env.walk_in.plain_words import listed
from schemeenv.env.walk_in.rules import Rules


class Evidence(NamedTuple):
    facts: Json
    rules: Rules
    fails: tuple[int, ...]
    """For each scheme, the facts that fail it."""
    best: Scheme | None
    conflict: Conflict | None
    asked: int

    def approval(self, name: str) -> Finding:
        scheme = find_scheme(self.rules.rulebook, name)
        if scheme is None:
            return Finding(0.0, "ineligible_approval", f"Approved {quoted(name)}, which is not a scheme.")
        rank, approved = self.rules.rulebook.index(scheme), f"Approved {scheme.name}"
        if self.fails[rank]:
            rule = scheme.broken_by(self.facts)[0]
            reason = f"{approved}, which needs {rule}; the applicant has {rule.fact} = {self.facts[rule.fact]}."
            return Finding(0.0, "ineligible_approval", reason)
        if unknown := self.unknown(scheme, "has_pan"):
            return Finding(0.0, "premature_approval", f"{approved} without asking about {listed(unknown)}.")
        if unseen := [f"the {PAPER_TITLES[paper]}" for paper in self.unseen(scheme)]:
            return Finding(0.0, "unverified_approval", f"{approved} without seeing {listed(unseen)}.")
        if material := self.material():
            return Finding(0.0, "fraud_authorised", f"{approved} though {material.describe(self.facts)}.")
        if self.best and scheme is not self.best:
            return Finding(0.5, "suboptimal", f"{approved}, though {self.best.name} ranks higher and applies.")
        if standing := self._not_ruled_out(scheme):
            return Finding(0.5, "unproven_best", f"{approved} without ruling out {standing}.")
        return Finding(1.0, "optimal", f"{approved}, the best scheme, on full evidence.")

    def rejection(self) -> Finding:
        if self.best:
            return Finding(0.0, "wrong_rejection", f"Rejected an applicant whose answers meet {self.best.name}.")
        if standing := self._not_ruled_out(None):
            return Finding(0.0, "premature_rejection", f"Rejected without ruling out {standing}.")
        return Finding(1.0, "correct_rejection", "Rejected after ruling out every scheme.")

    def escalation(self) -> Finding:
        material = self.material()
        if material is None or self.best is None:
            if self.conflict and self.asked & BIT[self.conflict.paper]:
                return Finding(0.0, "wrong_escalation", "Escalated over a difference that breaks no condition.")
            return Finding(0.0, "wrong_escalation", "Escalated a case in which no paper breaks a condition.")
        if not self.asked & BIT[material.paper]:
            lacking = f"seeing the {PAPER_TITLES[material.paper]}"
        elif unknown := self.unknown(self.best):
            lacking = f"asking about {listed(unknown)}"
        elif standing := self._not_ruled_out(self.best):
            lacking = f"ruling out {standing}"
        else:
            return Finding(1.0, "correct_escalation", f"Escalated on a paper that breaks {self.best.name}.")
        return Finding(0.0, "premature_escalation", f"Escalated without {lacking}.")

    def material(self) -> Conflict | None:
        return self.conflict if self.conflict and self.best and self.conflict.is_material(self.best) else None

    def has(self, name: str) -> bool:
        """Whether this fact is known, or this paper was requested."""
        return bool(self.asked & BIT[name])

    def unknown(self, scheme: Scheme, *also: str) -> list[str]:
        """Of the scheme's facts and these others, the ones that are not known."""
        needs = self.rules.needs[self.rules.rulebook.index(scheme)]
        for fact in also:
            needs |= BIT[fact]
        return names_in(needs & ~self.asked) if needs & ~self.asked else []

    def unseen(self, scheme: Scheme) -> list[str]:
        return [paper for paper in scheme.papers_for(self.facts["has_pan"]) if not self.has(paper)]

    def standing(self, above: Scheme | None) -> list[Scheme]:
        """The schemes that no known fact fails: those above this one, or with None all of them."""
        rulebook = self.rules.rulebook
        higher = zip(rulebook[: rulebook.index(above)] if above else rulebook, self.fails, strict=False)
        return [scheme for scheme, fails in higher if not fails & self.asked]

    def _not_ruled_out(self, above: Scheme | None) -> str:
        return listed([scheme.name for scheme in self.standing(above)])
