import pytest

from deskbench.rollout import replay
from schemeenv.env.desk import SchemeDesk

_TYPES = {
    "ask": "ask_question",
    "see": "request_document",
    "approve": "approve_scheme",
    "reject": "reject_applicant",
    "escalate": "escalate",
}


def _action(step):
    if isinstance(step, dict):
        return step
    word, _, value = step.partition(" ")
    return {"action_type": _TYPES.get(word, word), "value": value or None}


@pytest.fixture(scope="session")
def desk():
    return SchemeDesk()


@pytest.fixture(scope="session")
def run(desk):
    """Plays steps such as "ask age", "see pan_card" and "approve PMAY"."""
    return lambda case, *steps: replay(desk, case, map(_action, steps))
