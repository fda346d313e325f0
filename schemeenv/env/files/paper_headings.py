"""Headings that speak of a paper. Ignored, such a column would silently change the right decision."""

import re
from difflib import get_close_matches
from functools import lru_cache

from deskbench.desk import Json
from deskbench.errors import quoted
from schemeenv.env.facts import NUMBERS, PAPERS, squash
from schemeenv.env.files.values import is_blank, read_value

_PAPER_WORDS = {
    "aadhaar_card": ("aadhaar", "aadhaarcard"),
    "income_certificate": ("certificate", "cert", "certified", "incomecertificate", "incomecert"),
    "bank_passbook": ("passbook", "bankpassbook"),
    "pan_card": ("pan", "pancard"),
}
_FACT_WORDS = {
    "age": ("age",),
    "income": ("income",),
    "family_income": ("familyincome", "householdincome"),
    "has_epfo": ("epfo", "epf"),
    "is_govt_employee": ("govtemployee", "governmentemployee"),
    "is_income_tax_payer": ("incometaxpayer", "taxpayer"),
}
_COLUMNS = {
    heading: f"{paper}_{fact}"
    for paper, shown in PAPERS.items()
    for fact in shown
    for paper_word in _PAPER_WORDS[paper]
    for fact_word in _FACT_WORDS[fact]
    for heading in (paper_word + fact_word, fact_word + paper_word)
}
_FILLER = re.compile(r"on|in|as|per|the|from|by|to|according|show[ns]|has|is|s|a|month(ly)?|years|rs|inr|rupees")
_BRACKETS = re.compile(r"\(.*?\)|\[.*?\]")

_ANY_PAPER = ("card", "document", "doc", "paper", "proof", "record", "slip", "shown", "verified", "actual", "official")
_IDENTIFIERS = {"no", "number", "num", "id", "ref", "serial", "date", "issued", "page", "dob"}
_HINTS = {
    "age": ("age",),
    "income": ("income", "salary", "wage", "earning", "pay", "amount"),
    "family_income": ("family", "household"),
    "has_epfo": ("epfo", "pf"),
    "is_govt_employee": ("govt", "government"),
    "is_income_tax_payer": ("tax", "taxpayer", "itr"),
}


def _words(heading: str) -> list[str]:
    return [squash(word) for word in re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", heading))]


def paper_column(heading: str) -> str | None:
    """The column's own name, for a heading such as `Certificate Income` or `Age (as per Aadhaar)`."""
    bare = _BRACKETS.sub("", heading)
    if "".join(_words(bare)).removeprefix("has") in _PAPER_WORDS["income_certificate"]:
        return None  # `Income Certificate` may say only whether there is one.
    keys = ("".join(word for word in _words(text) if not _FILLER.fullmatch(word)) for text in (heading, bare))
    return next((_COLUMNS[key] for key in keys if key in _COLUMNS), None)


def check_ignorable(heading: str, cell: str, facts: Json) -> None:
    """Raises ValueError if this cell of an unread column may be a paper that differs from the applicant."""
    suspects, is_named = _suspected_facts(heading)
    if not suspects or is_blank(cell):
        return
    doubts = []
    for fact in suspects:
        try:
            if read_value(fact, cell) == facts[fact]:
                return
            doubts.append(fact)
        except ValueError:
            doubts += [fact] * (is_named and fact in NUMBERS and any(map(str.isdigit, cell)))
    if doubts:
        names = [f"{paper}_{fact}" for fact in doubts for paper, shown in PAPERS.items() if fact in shown]
        raise ValueError(
            f"{quoted(cell)} under {quoted(heading)} may be what a paper shows, and is not what the applicant says; "
            f"head that column {' or '.join(names)}, or remove it"
        )


@lru_cache(maxsize=1024)
def _suspected_facts(heading: str) -> tuple[tuple[str, ...], bool]:
    """The facts that the column may hold, and whether the heading names them or only their paper."""
    words = _words(heading)

    def mentions(names: tuple[str, ...]) -> bool:
        return any(get_close_matches(name, words, 1, cutoff=0.85) for name in names)

    papers = [paper for paper, names in _PAPER_WORDS.items() if mentions(names)]
    if not (papers or mentions(_ANY_PAPER)) or _IDENTIFIERS.intersection(_words(_BRACKETS.sub("", heading))[-1:]):
        return (), False
    if named := [fact for fact, hints in _HINTS.items() if mentions(hints)]:
        return tuple(fact for fact in named if fact != "income" or "family_income" not in named), True
    return tuple(fact for paper in papers for fact in PAPERS[paper] if fact in NUMBERS), False
