"""The vocabulary of the counter: facts, noise and papers."""

import re

Value = int | str | bool

FACTS = (
    "age",
    "income",
    "occupation",
    "has_aadhaar",
    "family_income",
    "worker_type",
    "has_epfo",
    "has_esic",
    "is_govt_employee",
    "has_pan",
    "has_bank_account",
    "has_pucca_house",
    "is_pregnant",
    "first_child",
    "is_income_tax_payer",
    "not_nps",
)
NUMBERS = {"age": (0, 120), "income": (0, 10_000_000), "family_income": (0, 100_000_000)}
"""Each number's least and greatest value. Incomes are rupees a month."""
WORKER_TYPES = ("unorganised", "organised")
FLAGS = tuple(fact for fact in FACTS if fact not in (*NUMBERS, "occupation", "worker_type"))
NOISE = ("marital_status", "state_of_residence", "number_of_children", "bank_name")

PAPERS = {
    "aadhaar_card": ("age",),
    "income_certificate": ("income", "family_income"),
    "bank_passbook": ("has_epfo", "is_govt_employee"),
    "pan_card": ("is_income_tax_payer", "is_govt_employee"),
}
"""The facts that each paper shows."""
HELD_IF = {"aadhaar_card": "has_aadhaar", "bank_passbook": "has_bank_account", "pan_card": "has_pan"}
PAPER_TITLES = {
    "aadhaar_card": "Aadhaar card",
    "income_certificate": "income certificate",
    "bank_passbook": "bank passbook",
    "pan_card": "PAN card",
}

BIT = {name: 1 << place for place, name in enumerate((*FACTS, *PAPERS))}
"""A set of facts and papers is an integer with these bits."""

_SEPARATORS = re.compile(r"[-_\s]+")


def squash(name: str) -> str:
    """A name without the case, separators and spellings that do not tell names apart."""
    return _SEPARATORS.sub("", name.casefold()).replace("aadhar", "aadhaar")


FACT_NAMES = {squash(fact): fact for fact in FACTS}
PAPER_NAMES = {squash(paper): paper for paper in PAPERS} | {
    "aadhaar": "aadhaar_card",
    "pan": "pan_card",
    "passbook": "bank_passbook",
}


def names_in(bits: int) -> list[str]:
    return [name for name, bit in BIT.items() if bits & bit]
