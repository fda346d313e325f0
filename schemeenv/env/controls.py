"""The desk's actions as a trainer's tools and as the play page's buttons."""

from functools import partial

from deskbench.desk import Buttons, Json, Tool
from schemeenv.env.actions import APPROVE, ASK, ESCALATE, REJECT, REQUEST
from schemeenv.env.agents.reading import read_rulebook
from schemeenv.env.facts import PAPERS


def _action(action_type: str, value: str) -> Json:
    return {"action_type": action_type, "value": value}


def _tool(action_type: str, summary: str, argument: str, help: str, required: bool = True) -> Tool:
    return Tool(action_type, summary, argument, help, partial(_action, action_type), required)


TOOLS = (
    _tool(ASK, "Ask the applicant about one field.", "field", "A name from missing_data, such as age."),
    _tool(REQUEST, "See one of the applicant's documents.", "document", "Its name, such as aadhaar_card."),
    _tool(APPROVE, "Enrol the applicant in a scheme. This ends the case.", "scheme", "Its name in the rulebook."),
    _tool(REJECT, "Turn the applicant down. This ends the case.", "reason", "Why no scheme applies.", False),
    _tool(ESCALATE, "Hand the case to a senior officer. This ends the case.", "reason", "What needs review.", False),
)


def buttons(observation: Json) -> list[Buttons]:
    """They come from the observation, so they tell a person nothing more than a model is told."""
    instructions = observation["instructions"]
    rows = [
        ("Ask about", ASK, observation["missing_data"]),
        ("See a paper", REQUEST, [paper for paper in PAPERS if paper in instructions]),
        ("Enrol in", APPROVE, sorted(scheme.name for scheme in read_rulebook(instructions))),
    ]
    return [
        *(
            Buttons(title, "value", {value: value for value in values}, {"action_type": action_type})
            for title, action_type, values in rows
            if values
        ),
        Buttons("Or else", "action_type", {"Reject": REJECT, "Escalate": ESCALATE}, {}),
    ]
