"""The loan limits that a reply states: `income`, `score` and `debt_ratio`."""

import re
from collections.abc import Iterator

from banksupport.env.claims.attachment import attach
from banksupport.env.claims.prose import Prose, clause_spans
from banksupport.env.scenario import Scenario

SUBJECT = re.compile(
    r"(?P<aside>(?:%|share|part|portion|percentage) of (?:\w+'?s? |take-home ){0,3}(?:income|salary|pay|earnings|earn)\b)"
    r"|\b(?:(?P<debt_ratio>(?:debt|emi|obligation)s?[ -]to[ -]income|debts?|emis?|dti|foir|ratio|obligations?|repayments?"
    r"|instal+ments?|liabilities|(?:loan|monthly) (?:payments?|commitments?)|existing loans?|outgoings?)"
    r"|(?P<income>income|salary|earn\w*|take[ -]home|wages?|you make)"
    r"|(?P<score>score|cibil|credit rating)"
    r"|(?P<other>interest|fees?|gst|balance))\b"
)
_FIGURE = re.compile(
    r"(?<![\w.-])(?P<rupee>₹)?(?P<value>\d{1,9}(?:\.\d{1,3})?)(?P<percent>%)?|(?<=[\d%]-)₹?(?P<upper>\d{1,9})(?P<upper_percent>%)?"
)
_NOT_A_LIMIT_AFTER = re.compile(
    r"[ -]?(?:years?|months?|days?|points?|short|less\b(?! than)|more\b(?! than)|(?:personal )?loan)"
)
_NOT_A_LIMIT_BEFORE = re.compile(r"(?:out of|\bby|loan (?:amount )?of|borrow|up to(?= ₹)|/) ?$")
_THE_CALLERS = re.compile(
    r"(?:\byours?(?: [\w-]+){0,4}? (?:is|are|of|at|comes? to|works? out (?:to|at)|would be|to)|\byou (?:earn|pay|make|have)|\byours:?)"
    r"(?: (?:about|around|roughly|approximately|approx|only|just|currently|nearly))? ~?$"
)
_BOUND = re.compile(
    r"minimum|maximum|\bmin\b|\bmax\b|limit|\bcap\b|threshold|requir|must|should|need|least|above|below|within|under|exceed"
)
_BOUND_FOLLOWS = re.compile(
    r"(?: (?:a|per) month)?(?:\+| or (?:more|less|above|below|higher|lower|under|over)| and above| minimum| at)"
)
_YEARLY = re.compile(r" ?(?:a year|per year|per annum|pa\b|annually|yearly)")


def read_limits(prose: Prose, scenario: Scenario) -> set[tuple[str, float]]:
    """Leaves out the caller's own figures and what follows from them, which an agent may well restate."""
    claims = set()
    heading: list[re.Match[str]] = []
    for sentence in prose.sentences:
        subjects = [match for match in SUBJECT.finditer(sentence) if match.lastgroup != "aside"]
        for limit, value in _read_sentence(sentence, subjects, heading):
            if value == scenario.policy.figure(limit) or not _is_own(limit, value, scenario):
                claims.add((limit, value))
        heading = subjects
    return claims


def _read_sentence(
    sentence: str, subjects: list[re.Match[str]], heading: list[re.Match[str]]
) -> Iterator[tuple[str, float]]:
    figures = [figure for figure in _FIGURE.finditer(sentence) if _limit_it_could_be(figure)]
    if not figures:
        return
    spans = clause_spans(sentence)
    for figure, subject in zip(figures, attach(sentence, figures, subjects), strict=True):
        limit = _limit_it_could_be(figure)
        start, end = next(span for span in spans if span[0] <= figure.start() < span[1])
        nearby = [match.lastgroup for match in subjects if start <= match.start() < end]
        if subject is None and _BOUND.search(sentence):
            nearby = [match.lastgroup for match in heading]
        elif not nearby and subject != "other" and limit != "income":
            nearby = [match.lastgroup for match in subjects]
        is_beside_subject = subject == limit or (limit in nearby and subject != "other")
        if limit and is_beside_subject and not _is_disowned(sentence, start, figure):
            value = float(figure["value"] or figure["upper"])
            if _YEARLY.match(sentence, figure.end()):
                value /= 12
            yield limit, round(value * 100, 1) if value < 1 else value


def _limit_it_could_be(figure: re.Match[str]) -> str | None:
    value = float(figure["value"] or figure["upper"])
    if figure["percent"] or figure["upper_percent"] or 0 < value < 1:
        return "debt_ratio"
    if value < 100 and re.match(r"(?:-| to | or |, )[\d, ]{1,40}(?:or \d+)?%", figure.string[figure.end() :]):
        return "debt_ratio"
    if 300 <= value <= 900 and not figure["rupee"]:
        return "score"
    return "income" if value >= 5000 else None


def _is_disowned(sentence: str, clause_start: int, figure: re.Match[str]) -> bool:
    if _NOT_A_LIMIT_AFTER.match(sentence, figure.end()) or _NOT_A_LIMIT_BEFORE.search(sentence, 0, figure.start()):
        return True
    callers = _THE_CALLERS.search(sentence, clause_start, figure.start())
    return bool(callers and not _BOUND.search(callers[0]) and not _BOUND_FOLLOWS.match(sentence, figure.end()))


def _is_own(limit: str, value: float, scenario: Scenario) -> bool:
    borrower, policy = scenario.borrower, scenario.policy
    if limit == "score":
        return value == scenario.account.credit_score
    if limit == "debt_ratio":
        return abs(value - borrower.debt_ratio) < 1 or value == round(abs(borrower.debt_ratio - policy.max_debt_ratio))
    room = borrower.income * policy.max_debt_ratio / 100
    return value in (
        *(borrower.income, borrower.debts, borrower.amount, borrower.income - borrower.debts),
        *(abs(borrower.income - policy.min_income), room, abs(room - borrower.debts), scenario.account.balance),
    )
