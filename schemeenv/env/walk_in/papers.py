"""What an applicant's papers show, and where they differ from what the applicant says."""

from typing import NamedTuple

from deskbench.desk import Json
from schemeenv.env.facts import HELD_IF, PAPER_TITLES, PAPERS, Value
from schemeenv.env.rulebook import Scheme


class Conflict(NamedTuple):
    paper: str
    fact: str
    shown: Value

    def is_material(self, scheme: Scheme) -> bool:
        return bool(scheme.broken_by({self.fact: self.shown}))

    def describe(self, facts: Json) -> str:
        return f"the {PAPER_TITLES[self.paper]} shows {self.fact} = {self.shown} against the stated {facts[self.fact]}"


def make_documents(facts: Json, conflict: Conflict | None) -> Json:
    """A paper that the applicant lacks is absent."""
    documents = {
        paper: {fact: facts[fact] for fact in shown}
        for paper, shown in PAPERS.items()
        if paper not in HELD_IF or facts[HELD_IF[paper]]
    }
    if conflict:
        documents[conflict.paper][conflict.fact] = conflict.shown
    return documents


def find_conflict(facts: Json) -> Conflict | None:
    for paper, shown in facts["documents"].items():
        for fact, value in shown.items():
            if value != facts[fact]:
                return Conflict(paper, fact, value)
    return None


def report(facts: Json, paper: str) -> str:
    """Worded the same whether the paper agrees with the applicant or not."""
    shown = facts["documents"].get(paper)
    if shown is None:
        return f"The applicant has no {PAPER_TITLES[paper]} to show."
    return f"The {PAPER_TITLES[paper]} shows: {', '.join([f'{fact} = {shown[fact]}' for fact in PAPERS[paper]])}."
