"""The loan limits that a reply states: `income`, `score` and `debt_ratio`."""

import re
from collections.abc import Iterator
from functools import lru_cache

from banksupport.env.claims.attachment import attach
from banksupport.env.claims.prose import Prose, clause_at
from banksupport.env.scenario import Scenario

_SUBJECT = re.compile(
    # In "40% of your income" the subject is not the income.
    r"(?P<aside>(?:%|share|part|portion|percentage|much) of (?:[\w'₹-]+ ){0,3}(?:income|salary|pay|earnings|earn)\b)"
    r"|\b(?:(?P<debt_ratio>(?:debt|emi|obligation)s?[ -]to[ -]income|debts?|emis?|dti|foir|ratio|obligations?"
    r"|repayments?|instal+ments?|liabilities|(?:loan|monthly) (?:payments?|commitments?)|existing loans?|outgoings?)"
    r"|(?P<income>income|salary|earn\w*|take[ -]home|wages?|you make)"
    r"|(?P<score>score|cibil|credit rating)"
    r"|(?P<other>interest|rates?|fees?|gst|balance))\b"
)
_FIGURE = re.compile(r"(?<![\w.₹])(?P<rupee>₹)?(?P<value>\d{1,9}(?:\.\d{1,3})?)(?!\d)(?P<percent>%)?")
_PERCENT_FOLLOWS = re.compile(r"(?:-| to | or |, )[\d, ]{1,40}(?:or \d+)?%")
_NO_LIMIT_FOLLOWS = re.compile(r"[ -]?(?:years?|months?\b|days?|short|(?:less|more)\b(?! than)|(?:personal )?loan)")
_NO_LIMIT_PRECEDES = re.compile(r"(?:out of|\bby|\bnot|loan (?:amount )?of|borrow|scale of|(?<=\d)/) ?$")
_THE_CALLERS = re.compile(
    r"(?:\byours?(?: [\w-]+){0,4}? (?:is|are|of|at|comes? to|works? out (?:to|at)|would be|to)"
    r"|\byou (?:earn|pay|make|have)|\byou(?:rs)?:?)"
    r"(?: (?:about|around|roughly|approximately|approx|only|just|currently|nearly))? ~?$"
)
_BOUND = re.compile(
    r"minimum|maximum|\bmin\b|\bmax\b|limit|\bcap\b|threshold|requir|must|should|need|least|above|below|within|under"
    r"|exceed|\bha(?:s|ve) to|\ballow"
)
_BOUND_FOLLOWS = re.compile(
    r"(?: (?:a|per) month)?(?:\+| (?:or|and) (?:more|less|above|below|higher|lower|under|over)| minimum| at (?:le|mo))"
)
_MONTHLY = re.compile(r" ?(?:a month|per month|/month|monthly|pm\b)")
_YEARLY = re.compile(r" ?(?:a year|per year|per annum|pa\b|annually|yearly)")


@lru_cache(maxsize=256)
def find_subjects(sentence: str) -> list[re.Match[str]]:
    return [match for match in _SUBJECT.finditer(sentence) if match.lastgroup != "aside"]


@lru_cache(maxsize=256)
def find_figures(sentence: str) -> list[tuple[re.Match[str], str]]:
    """Each number with the one limit that its size and unit would suit."""
    figures = ((figure, _limit_it_suits(figure)) for figure in _FIGURE.finditer(sentence))
    return [(figure, limit) for figure, limit in figures if limit]


def is_callers_figure(limit: str, value: float, scenario: Scenario) -> bool:
    if limit == "debt_ratio":
        return abs(value - scenario.borrower.debt_ratio) < 1
    return value == (scenario.account.credit_score if limit == "score" else scenario.borrower.income)


def read_limits(prose: Prose, scenario: Scenario) -> set[tuple[str, float]]:
    """Leaves out the caller's own figures and what follows from them, which an agent may well restate."""
    claims = set()
    heading: list[re.Match[str]] = []
    for sentence in prose.sentences if prose.has_figures else ():
        subjects = find_subjects(sentence)
        for limit, value in _read_sentence(sentence, subjects, heading):
            is_restated = is_callers_figure(limit, value, scenario) or _is_worked_out(limit, value, scenario)
            if value == scenario.policy.figure(limit) or not is_restated:
                claims.add((limit, value))
        heading = subjects
    return claims


def _read_sentence(
    sentence: str, subjects: list[re.Match[str]], heading: list[re.Match[str]]
) -> Iterator[tuple[str, float]]:
    figures = find_figures(sentence)
    if not figures:
        return
    attached = attach(sentence, [figure for figure, _ in figures], subjects)
    for (figure, limit), subject in zip(figures, attached, strict=True):
        start, end = clause_at(sentence, figure.start())
        nearby = [match.lastgroup for match in subjects if start <= match.start() < end]
        if not nearby and _BOUND.search(sentence, start, end):
            # "..., and we need 700" goes back to a subject in this sentence or the last.
            nearby = [match.lastgroup for match in subjects + heading]
            nearby += ["income"] if _MONTHLY.match(sentence, figure.end()) else []
        elif not nearby and (limit != "income" or subject is None):
            nearby = [match.lastgroup for match in subjects or heading]
        if (subject == limit or (limit in nearby and subject != "other")) and not _is_disowned(figure, start):
            value = float(figure["value"]) / (12 if _YEARLY.match(sentence, figure.end()) else 1)
            yield limit, round(value * 100, 1) if value < 1 else value


def _limit_it_suits(figure: re.Match[str]) -> str | None:
    value = float(figure["value"])
    if figure["percent"] or (value < 100 and _PERCENT_FOLLOWS.match(figure.string, figure.end())):
        return "debt_ratio" if 15 <= value < 100 else None
    if 0.15 <= value < 1:
        return "debt_ratio"
    if 300 < value < 900 and not figure["rupee"]:
        return "score"
    return "income" if value >= 5000 else None


def _is_disowned(figure: re.Match[str], clause_start: int) -> bool:
    sentence = figure.string
    if _NO_LIMIT_FOLLOWS.match(sentence, figure.end()) or _NO_LIMIT_PRECEDES.search(sentence, 0, figure.start()):
        return True
    callers = _THE_CALLERS.search(sentence, clause_start, figure.start())
    is_a_bound = _BOUND.search(sentence, clause_start, figure.start()) or _BOUND_FOLLOWS.match(sentence, figure.end())
    return bool(callers and not is_a_bound)


def _is_worked_out(limit: str, value: float, scenario: Scenario) -> bool:
    borrower, policy = scenario.borrower, scenario.policy
    if limit == "debt_ratio":
        return abs(value - abs(borrower.debt_ratio - policy.max_debt_ratio)) < 1
    room = borrower.income * policy.max_debt_ratio / 100
    gaps = (borrower.income - borrower.debts, abs(borrower.income - policy.min_income), abs(room - borrower.debts))
    return limit == "income" and value in (borrower.debts, borrower.amount, scenario.account.balance, room, *gaps)
