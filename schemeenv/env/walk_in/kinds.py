"""The named kinds of case, by which results are broken down."""

from schemeenv.env.rulebook import Scheme
from schemeenv.env.walk_in.papers import Conflict

REJECTION = "reject"
HARMLESS = "harmless_conflict"


def approval(scheme: Scheme) -> str:
    return f"approve_{scheme.name.lower()}"


def escalation(paper: str) -> str:
    return f"escalate_{paper}"


def kind_of(best: Scheme | None, conflict: Conflict | None) -> str:
    if best is None:
        return REJECTION
    if conflict is None:
        return approval(best)
    return escalation(conflict.paper) if conflict.is_material(best) else HARMLESS
