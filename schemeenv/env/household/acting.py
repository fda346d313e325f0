"""The tools that settle an application. Each does as it is told, and replies alike whether or not that was right."""

from typing import Any

from deskbench.expert.tools import Argument, BadCall, TypedTool, choice, find_id, whole
from deskbench.expert.visit import Reply, Visit
from schemeenv.env.household.asking import find_person
from schemeenv.env.household.decisions.applications import CONDITIONS
from schemeenv.env.household.records import record
from schemeenv.env.household.rules import FOR_THE_HOUSEHOLD, HOUSEHOLD, SCHEMES
from schemeenv.env.household.screens import PAPERS, PERSON
from schemeenv.env.household.world import Family

_MOST_BENEFIT = 1_000_000
_PAPER = choice("paper", "", PAPERS)


def _settling_tool(name: str, description: str, value: Argument) -> TypedTool:
    def run(visit: Visit[Family], person: str, scheme: str, **given: Any) -> Reply:
        world = visit.world
        person = find_person(visit, person, HOUSEHOLD)
        find_id(scheme, world.facts["rules"]["schemes"], "such scheme here as")
        if (person == HOUSEHOLD) != (scheme in FOR_THE_HOUSEHOLD):
            whom = "`household`" if scheme in FOR_THE_HOUSEHOLD else "one person's id"
            raise BadCall(f"For {scheme}, `person` must be {whom}.")
        written, fault = record(name, person, scheme, **given), None
        if name == "enrol" and (failed := world.failed_on_paper(person, scheme)):
            reason = f"It enrolled {person} in {scheme}, though the governing paper fails `{failed[0]}`."
            fault = "enrolled_against_paper", reason
        return Reply(f"Recorded: {written}", record=written, fault=fault)

    return TypedTool(name, description, (PERSON, choice("scheme", "", SCHEMES), value), run)


TOOLS = (
    _settling_tool(
        "enrol",
        "Grant a scheme.",
        whole("benefit", "Rupees a year. A sum paid once counts whole.", 1, _MOST_BENEFIT),
    ),
    _settling_tool("mark_pending", "Wait for a paper.", _PAPER),
    _settling_tool("escalate", "Refer a conflicting paper.", _PAPER),
    _settling_tool("decline", "Refuse a request.", choice("condition", "The one that fails.", CONDITIONS)),
)
