"""How a walk-in case is played, and how version 1 pays. All that it needs, the rulebook included, is in the case."""

from typing import NamedTuple

from deskbench.desk import Case, Json
from deskbench.verdict import Verdict
from schemeenv.env.actions import APPROVE, REJECT, Move
from schemeenv.env.facts import BIT, FACTS, PAPERS
from schemeenv.env.noise import shown_profile
from schemeenv.env.rulebook import Scheme
from schemeenv.env.scoring import NOISE_COST, REDUNDANT_COST, verdict
from schemeenv.env.state import NOISY, REDUNDANT, USEFUL, Finding, State
from schemeenv.env.walk_in.evidence import Evidence
from schemeenv.env.walk_in.papers import Conflict, find_conflict, report
from schemeenv.env.walk_in.rules import Rules, rules_of

_QUERY_REWARDS = {USEFUL: 0.0, NOISY: -NOISE_COST, REDUNDANT: -REDUNDANT_COST}


class WalkInVisit(NamedTuple):
    case: Case
    rules: Rules
    instructions: str
    fails: tuple[int, ...]
    """For each scheme, the facts that fail it."""
    best: Scheme | None
    conflict: Conflict | None
    number: None = None
    queries: tuple[str, ...] = (*FACTS, *PAPERS)
    hides_noise: bool = False

    def helps(self, asked: int, name: str) -> bool:
        bit, rules = BIT[name], self.rules
        for rank, fails in enumerate(self.fails):
            if asked & fails:
                continue
            if bit & rules.names[rank] or name == "has_pan":
                return True
            if name == "pan_card":
                return self.case.facts["has_pan"] or not asked & BIT["has_pan"]
            if not rules.needs[rank] & ~asked:
                break
        return False

    def show(self, paper: str) -> str:
        return report(self.case.facts, paper)

    def pay(self, query: str, name: str) -> float:
        return _QUERY_REWARDS[query]

    def evidence(self, asked: int) -> Evidence:
        return Evidence(self.case.facts, self.rules, self.fails, self.best, self.conflict, asked)

    def judge(self, asked: int, decision: Move) -> Finding:
        evidence = self.evidence(asked)
        if decision.type == APPROVE:
            return evidence.approval(decision.name)
        return evidence.rejection() if decision.type == REJECT else evidence.escalation()

    def wasted(self, steps: int) -> int:
        return 0

    def settle(self, before: State, finding: Finding, score: float) -> float:
        """Makes the episode's rewards add up to its score."""
        return round(score + NOISE_COST * before.noise + REDUNDANT_COST * before.redundant, 3)

    def closing(self, state: State, finding: Finding) -> str:
        return f"{finding.reason} {self.answer()}"

    def grade(self, state: State) -> Verdict:
        return verdict(state)

    def answer(self) -> str:
        facts, best, conflict = self.case.facts, self.best, self.conflict
        if best is None:
            reasons = [f"{scheme.name} needs {scheme.broken_by(facts)[0]}" for scheme in self.rules.rulebook]
            return f"The right decision: reject, because no scheme applies ({'; '.join(reasons)})."
        if conflict and conflict.is_material(best):
            broken = best.broken_by({conflict.fact: conflict.shown})[0]
            return f"The right decision: escalate, because {conflict.describe(facts)}, and {best.name} needs {broken}."
        aside = f" It is harmless that {conflict.describe(facts)}." if conflict else ""
        return f"The right decision: approve {best.name}, the first scheme whose conditions all hold.{aside}"


def start(case: Case) -> State:
    facts, rules = case.facts, rules_of(case.facts)
    fails = tuple([_failing(scheme, facts) for scheme in rules.rulebook])
    best = rules.rulebook[fails.index(0)] if 0 in fails else None
    visit = WalkInVisit(case, rules, rules.instructions, fails, best, find_conflict(facts))
    shown = facts["opening"]["shown"]
    known = shown_profile(facts, shown)
    missing = tuple([fact for fact in FACTS if fact not in known])
    opening = f"{facts['opening']['scene']} {rules.circular}".rstrip()
    return State(visit, known, missing, sum(map(BIT.__getitem__, shown)), opening)


def _failing(scheme: Scheme, facts: Json) -> int:
    bits = 0
    for rule in scheme.conditions:
        if not rule.holds(facts[rule.fact]):
            bits |= BIT[rule.fact]
    return bits
