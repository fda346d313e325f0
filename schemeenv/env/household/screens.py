"""The tools that show papers and the register. What they show is in English, whatever the applicant speaks."""

from collections.abc import Callable

from deskbench.desk import Json
from deskbench.expert.numbers import rupees
from deskbench.expert.tools import text, tool
from deskbench.expert.visit import Reply, Visit
from schemeenv.env.household.asking import find_person
from schemeenv.env.household.decisions.interview import papers_seen
from schemeenv.env.household.rules import HOUSEHOLD
from schemeenv.env.household.world import Family

PERSON = text("person", "An id, or `household`.")

_FIELDS: dict[str, Callable[[Json], str]] = {
    "born": lambda paper: f"born {paper['born']}",
    "widowed": lambda paper: f"her husband died in {paper['widowed']}",
    "percent": lambda paper: f"disability {paper['percent']}%",
    "class": lambda paper: f"class {paper['class']}",
    "child": lambda paper: f"expecting child number {paper['child']}",
    "halves": lambda paper: f"{paper['halves'] / 2:g} {paper['unit']}{'s' * (paper['halves'] > 2)}",
    "income": lambda paper: f"{rupees(paper['income'])} a year, issued {paper['issued']}",
    "until": lambda paper: f"valid until {paper['until']}",
}
PAPERS = (
    *("aadhaar", "birth_certificate", "voter_card", "death_certificate", "disability_certificate"),
    *("school_certificate", "health_card", "income_certificate", "land_record"),
)


@tool("Show a person's papers, or the household's.", PERSON)
def see_papers(visit: Visit[Family], person: str) -> Reply:
    person = find_person(visit, person, HOUSEHOLD)
    papers = visit.world.look("see_papers", person)
    whose = "the household" if person == HOUSEHOLD else f"{person}, {visit.world.people[person]['name']}"
    rows = [
        f"{name}: {', '.join(describe(paper) for field, describe in _FIELDS.items() if field in paper)}"
        for name, paper in papers.items()
    ]
    return Reply("\n".join([f"Papers of {whose}:", *(rows or ["None."])]), papers, (papers_seen(person),))


@tool("What the family is already enrolled in.")
def check_register(visit: Visit[Family]) -> Reply:
    entries = visit.world.look("check_register")
    rows = [f"{person}: {scheme}" for person, scheme in entries]
    return Reply("\n".join(rows) or "Nobody in this family is enrolled in anything.", entries, ("check_register",))
