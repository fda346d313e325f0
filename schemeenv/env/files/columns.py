"""Which column of an office's list holds which fact."""

import re
from collections.abc import Sequence

from deskbench.errors import quoted
from schemeenv.env.facts import FACTS, NOISE, PAPERS, squash
from schemeenv.env.files.paper_headings import paper_column

PAPER_COLUMNS = {f"{paper}_{fact}": (paper, fact) for paper, shown in PAPERS.items() for fact in shown}

_NAMES = {squash(name): name for name in (*FACTS, *NOISE, *PAPER_COLUMNS)}
_ALIASES = {squash(fact.partition("_")[2]): fact for fact in FACTS if fact.startswith(("has_", "is_"))} | {
    "monthlyincome": "income",
    "incomepermonth": "income",
    "monthlyfamilyincome": "family_income",
    "familyincomepermonth": "family_income",
    "householdincome": "family_income",
    "ageinyears": "age",
    "aadhaarcard": "has_aadhaar",
    "pancard": "has_pan",
    "governmentemployee": "is_govt_employee",
    "isgovernmentemployee": "is_govt_employee",
    "notinnps": "not_nps",
    "state": "state_of_residence",
    "children": "number_of_children",
}
_ASIDE = re.compile(r"\(.*?\)|\[.*?\]|[?.:*#\"'₹]")
_OTHER_UNIT = re.compile(r"year|yr|annu|p\.?a\b|week|da(il)?y|lakh|lac|thousand|000|\bk\b|\$|usd|eur", re.IGNORECASE)


def _key(heading: str) -> str:
    return squash(_ASIDE.sub("", heading))


def count_facts(headings: Sequence[str]) -> int:
    return sum(key in _NAMES or key in _ALIASES for key in map(_key, headings))


def find_columns(headings: Sequence[str]) -> dict[str, int]:
    """A fact's own name wins over a looser heading: beside `has_pan`, `PAN` is the card's number."""
    papers = {place: name for place, heading in enumerate(headings) if (name := paper_column(heading))}
    keys = {place: _key(heading) for place, heading in enumerate(headings)}
    stated = {_NAMES.get(key) or _ALIASES.get(key) for place, key in keys.items() if place not in papers}
    for place, name in papers.items():
        # With no other column for it, `Age (as per Aadhaar)` is the applicant's age.
        fact = _NAMES.get(keys[place]) or _ALIASES.get(keys[place])
        if fact not in FACTS or fact in stated:
            keys[place] = squash(name)
    columns: dict[str, int] = {}
    for names in (_ALIASES, _NAMES):
        found: dict[str, int] = {}
        for place, key in keys.items():
            if (known := names.get(key)) and found.setdefault(known, place) != place:
                raise ValueError(f"columns {found[known] + 1} and {place + 1} both hold {known}")
        columns |= found
    if missing := [fact for fact in FACTS if fact not in columns]:
        unread = [
            quoted(heading) for place, heading in enumerate(headings) if heading and place not in columns.values()
        ]
        raise ValueError(f"no column for {', '.join(missing)}" + f" (not read: {', '.join(unread)})" * bool(unread))
    for name, place in columns.items():
        if name.endswith("income") and _OTHER_UNIT.search(headings[place]):
            raise ValueError(f"the column {quoted(headings[place])} must be in rupees a month")
    return columns
