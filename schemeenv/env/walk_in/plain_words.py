"""Facts, papers and schemes as a grade words them for a person."""

import re
from collections.abc import Sequence

from schemeenv.env.facts import PAPER_TITLES, Value
from schemeenv.env.rulebook import Scheme

FACT_TITLES = {
    "age": "age",
    "income": "income",
    "occupation": "occupation",
    "has_aadhaar": "having an Aadhaar card",
    "family_income": "family income",
    "worker_type": "sector of work",
    "has_epfo": "EPFO membership",
    "has_esic": "ESIC membership",
    "is_govt_employee": "government employment",
    "has_pan": "having a PAN card",
    "has_bank_account": "a bank account",
    "has_pucca_house": "a pucca house",
    "is_pregnant": "pregnancy",
    "first_child": "a first child",
    "is_income_tax_payer": "payment of income tax",
    "not_nps": "NPS membership",
}
_ARTICLE = re.compile(r"^(having )?an? ")


def listed(names: Sequence[str]) -> str:
    return f"{', '.join(names[:-1])} and {names[-1]}" if len(names) > 1 else "".join(names)


def scheme_title(scheme: Scheme) -> str:
    return scheme.name.replace("_", "-")


def paper_title(paper: str) -> str:
    return f"the {PAPER_TITLES[paper]}"


def figure(fact: str, number: Value) -> str:
    return str(number) if fact == "age" else f"₹{number:,}"


def fact_in_words(fact: str, value: Value) -> str:
    """Such as "an income of ₹6,000" or "no bank account"."""
    title = FACT_TITLES[fact]
    if isinstance(value, bool):
        return title if value != (fact == "not_nps") else f"no {_ARTICLE.sub('', title)}"
    if isinstance(value, int):
        return f"{'a' if fact == 'family_income' else 'an'} {title} of {figure(fact, value)}"
    return f"{value} work" if fact == "worker_type" else f"the occupation of {value.replace('_', ' ')}"
