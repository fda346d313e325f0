"""A case as a reader of its transcript needs it. Its rulebook is left out, since the instructions state that."""

from deskbench.desk import Json
from schemeenv.env.facts import FACTS, PAPER_TITLES


def describe_applicant(facts: Json) -> Json:
    return {
        "the applicant's answers": {name: facts[name] for name in FACTS if name in facts},
        "the papers show": {PAPER_TITLES.get(paper, paper): shown for paper, shown in facts["documents"].items()},
        "details that decide nothing": facts.get("noise"),
    }
