"""Why a decision got its mark, from version 2 on.

Only what the applicant did state is called stated, and only a paper that was requested is said to have shown anything.
"""

from collections import defaultdict

from deskbench.errors import quoted
from schemeenv.env.actions import APPROVE, REJECT, Move
from schemeenv.env.facts import Value
from schemeenv.env.rulebook import Condition, Limits, Scheme, find_scheme
from schemeenv.env.walk_in.evidence import Evidence
from schemeenv.env.walk_in.papers import Conflict
from schemeenv.env.walk_in.plain_words import FACT_TITLES, fact_in_words, figure, listed, paper_title, scheme_title

_UNPROVEN = "It was the right decision, but only evidence counts."


def explain_decision(evidence: Evidence, decision: Move, outcome: str) -> str:
    if decision.type == APPROVE:
        return _approval(evidence, decision.name, outcome)
    return _rejection(evidence, outcome) if decision.type == REJECT else _escalation(evidence, outcome)


def right_decision(evidence: Evidence) -> str:
    if evidence.best is None:
        return f"The right decision was to reject: the applicant fails {_failures(evidence)}."
    if conflict := evidence.material():
        return f"The right decision was to escalate: {_breach(evidence, conflict, evidence.best)}."
    return f"The right decision was to approve {scheme_title(evidence.best)}, the first scheme whose conditions hold."


def _approval(evidence: Evidence, name: str, outcome: str) -> str:
    scheme = find_scheme(evidence.rules.rulebook, name)
    if scheme is None:
        return f"Approved {quoted(name)}, which is not a scheme. {right_decision(evidence)}"
    approved, facts = f"Approved {scheme_title(scheme)}", evidence.facts
    if outcome == "optimal":
        aside = f" It was harmless that {difference}." if (difference := _seen_difference(evidence)) else ""
        return f"{approved}, the best scheme, on full evidence.{aside}"
    broken = scheme.broken_by(facts)
    if rule := next((rule for rule in broken if evidence.has(rule.fact)), None):
        stated = fact_in_words(rule.fact, facts[rule.fact])
        fault = f", though the applicant had stated {stated}, {_against(rule, facts[rule.fact], 'that scheme')}"
    elif broken:
        fault = f", for which the applicant does not qualify, without {_asking(evidence.unknown(scheme))}"
    elif unknown := evidence.unknown(scheme, "has_pan"):
        fault = f" without {_asking(unknown)}"
    elif unseen := evidence.unseen(scheme):
        fault = f" without {_seeing(unseen)}"
    elif standing := evidence.standing(scheme):
        fault = f" without {_ruling_out(standing)}"
    else:
        fault = ""  # The evidence was all there, and it called for an escalation.
    is_right = scheme is evidence.best and not evidence.material()
    return f"{approved}{fault}. {_UNPROVEN if is_right else right_decision(evidence)}"


def _rejection(evidence: Evidence, outcome: str) -> str:
    best = evidence.best
    if outcome == "correct_rejection":
        return "Rejected after ruling out every scheme."
    if best and not evidence.unknown(best):
        return f"Rejected an applicant whose answers meet {scheme_title(best)}. {right_decision(evidence)}"
    return f"Rejected without {_ruling_out(evidence.standing(None))}. {right_decision(evidence) if best else _UNPROVEN}"


def _escalation(evidence: Evidence, outcome: str) -> str:
    best, conflict = evidence.best, evidence.material()
    if best is None or conflict is None:
        if difference := _seen_difference(evidence):
            return f"Escalated, though it was harmless that {difference}. {right_decision(evidence)}"
        return f"Escalated, though no paper had contradicted the applicant. {right_decision(evidence)}"
    if outcome == "correct_escalation":
        return f"Escalated on full evidence: {_breach(evidence, conflict, best)}."
    if not evidence.has(conflict.paper):
        lacking = _seeing([conflict.paper])
    elif unknown := evidence.unknown(best):
        lacking = _asking(unknown)
    else:
        lacking = _ruling_out(evidence.standing(best))
    return f"Escalated without {lacking}. {_UNPROVEN}"


def _asking(facts: list[str]) -> str:
    return f"asking about {listed([FACT_TITLES[fact] for fact in facts])}"


def _seeing(papers: list[str]) -> str:
    return f"seeing {listed([paper_title(paper) for paper in papers])}"


def _ruling_out(schemes: list[Scheme]) -> str:
    return f"ruling out {listed([scheme_title(scheme) for scheme in schemes])}"


def _seen_difference(evidence: Evidence) -> str:
    """Nothing, unless both the paper and the applicant's own answer are in the transcript."""
    conflict = evidence.conflict
    if conflict is None or not (evidence.has(conflict.paper) and evidence.has(conflict.fact)):
        return ""
    paper, fact, shown = conflict
    stated = fact_in_words(fact, evidence.facts[fact])
    return f"{paper_title(paper)} showed {fact_in_words(fact, shown)} where the applicant had stated {stated}"


def _breach(evidence: Evidence, conflict: Conflict, best: Scheme) -> str:
    paper, fact, shown = conflict
    verb = "showed" if evidence.has(paper) else "would have shown"
    against = _against(best.broken_by({fact: shown})[0], shown, scheme_title(best))
    return f"{paper_title(paper)} {verb} {fact_in_words(fact, shown)}, {against}"


def _against(rule: Condition, value: Value, scheme: str) -> str:
    if not isinstance(rule, Limits):
        return f"which {scheme} does not allow"
    if rule.max is not None and int(value) > rule.max:
        return f"above the limit of {figure(rule.fact, rule.max)} for {scheme}"
    return f"below the limit of {figure(rule.fact, rule.min or 0)} for {scheme}"


def _failures(evidence: Evidence) -> str:
    """Each scheme under one fact that fails it, a known one where there is a choice."""
    schemes = defaultdict(list)
    for scheme in evidence.rules.rulebook:
        fact = max((rule.fact for rule in scheme.broken_by(evidence.facts)), key=evidence.has)
        schemes[fact].append(scheme_title(scheme))
    return "; ".join(f"{listed(names)} on {FACT_TITLES[fact]}" for fact, names in schemes.items())
