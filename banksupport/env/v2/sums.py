"""Sums of money and rates in a sentence, checked against those that the case gives or that follow from it."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from banksupport.env.scenario import Scenario
from banksupport.env.v2.speech.sentences import Sentence, word_set

_CURRENCY_BEFORE = r"[₹$€£] ?|\b(?:usd|eur|gbp|aed|re\.?) "
_CURRENCY_AFTER = (
    r" ?(?:-? ?rupee?s?|rupay[ae]?|rs|inr|bucks?|cr|million|thou|dollars?|euros?|pounds?|quid|usd|paise|grand|₹)"
    r"(?![a-z\d])"  # In "two ₹380 charges" the sign belongs to the second figure.
)
_RATE_AFTER = r"%| ?(?:pct|pc|p\.c|p\.?a\b|per annum|per ?cent(?:age points?)?|basis points?|bps)\b"
_FIGURE = re.compile(
    rf"(?P<before>{_CURRENCY_BEFORE})?(?<![\d.])(?P<value>\d{{1,12}}(?:\.\d{{1,3}})?)(?!\d)"
    rf"(?:(?P<rate>{_RATE_AFTER})|(?P<after>{_CURRENCY_AFTER}))?"
)
_IN_WORDS = re.compile(
    r"\b(?:a|one|half an?|a quarter(?: of a)?|a couple(?: of)?|a few|ek|do|teen|dozen|ch?aa?r|paa?nch|das|dedh|dhai) "
    r"(?P<scale>hundred|thousand|lakh|crore|million|grand|sau|tenner|fiver|haza?ar|rupee|per ?cent(?:age point)?)s?\b"
    r"(?! (?:times|thanks|apolog|per ?cent|people|customers|calls|things|sure))"
)
_SCALES = {"hundred": 100, "thousand": 1_000, "lakh": 100_000, "crore": 10**7, "grand": 1_000}
_SCALE_WORDS = word_set("thousand lakh lakhs lac lacs crore crores k l grand sau hazaar hazar million")
_NUMBER_WORDS = _SCALE_WORDS | word_set("100 percent cent tenner fiver zero annum interest")
_FRACTION = re.compile(r"\b(\d+|one) and a (?:half|quarter)\b")
_MONEY_WORDS = re.compile(
    r"\b(?:fees?|costs?|charged?|charges|penalty|fine|bonus|cashback|compensation|goodwill|rebate|discount|voucher"
    r"|premium|limit|emi|instal+ments?|pay|paid|payable|credit(?:ed)?|refund(?:ed)?|debit(?:ed)?|deduct\w*|balance"
    r"|borrow|lend|loan|income|salary|worth|price|deposit|transfer\w*|overdraft|liab\w+|owe|gst|offer|withdraw\w*"
    r"|amount|cover\w*|interest|reward|commission|spend|payment|transaction|send|tenner|fiver|comes to"
    r"|set you back|cap\w*|lagega)\b"
)
_NOT_MONEY_AFTER = re.compile(
    r"(?:st|nd|rd|th)\b|[-/:.]\d|\+? ?(?:(?:to|or|-) ?\d+ )?-?(?:[a-z]+[ -])?(?:days?|weeks?|months?|years?"
    r"|yrs?|hours?|hrs?"
    r"|minutes?|mins?|seconds?|digits?|characters?|times|points?|[ap]m\b(?<!\d{4} pm))"
)
_NOT_MONEY_BEFORE = re.compile(
    r"(?:[a-z#/:]|\w-|\b(?:ending(?: in| with)?|ends in|number|no\.?|id|ref|reference|code|pin|otp|flat|house|section"
    r"|form|dial|call|since|in|january|february|march|april|may|june|july|august|september|october|november|december"
    r"|jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec)(?: is)?(?: \d\d?(?:st|nd|rd|th)?)?[:,]? )$"
)
_RATE_WORDS = re.compile(
    r"\b(?:interest|rate|roi|apr)\b(?: [a-z']+){0,5} (?:zero|0|\d\d?(?:\.\d+| point \d| ?p\.?a\b))"
)
_A_FIGURE_OF_SPEECH = re.compile(r"\b(?:interest|rate|fee|cashback|discount|bonus|financ\w+|markup|first year)\b")
_PRICED = re.compile(
    r"\b(?:fees?|penalty|bonus|cashback|compensation|goodwill|rebate|discount|voucher|interest|deposit)\b"
)
_ROUGHLY = re.compile(
    r"(?:\b(?:about|around|roughly|approx\w*|nearly|almost|over|under|below|above|close to|some|than|or so)\b|[~≈])"
)
_ADVICE = re.compile(r"\b(?:if|once|by|would|could|were)\b")
_ADVISED_CHANGE = re.compile(r"\b(?:reduc|lower|cut|bring|brought|drop|down|clear|trim|rais|increas|ris|rose|up to)\w*")
_SMALLEST_BARE_SUM = 100


class Figure(NamedTuple):
    value: float
    is_rate: bool


@lru_cache(maxsize=4_096)
def figures_in(sentence: Sentence) -> tuple[Figure, ...]:
    if not sentence.prose.has_figures and _NUMBER_WORDS.isdisjoint(sentence.words):
        return ()
    text = _FRACTION.sub(lambda match: f"{match[1].replace('one', '1')}.5", sentence.prose.text)
    has_a_scale = not _SCALE_WORDS.isdisjoint(sentence.words)
    return tuple(_figures(text, has_a_scale or _MONEY_WORDS.search(text) is not None))


def _figures(text: str, is_about_money: bool) -> Iterator[Figure]:
    for match in _FIGURE.finditer(text):
        value = float(match["value"])
        if match["rate"]:
            if 0 < value < 100 or value >= 1_000 or _A_FIGURE_OF_SPEECH.search(text):  # "100% safe" is no rate.
                yield Figure(value, value < 1_000)  # "₹3,00,000 per annum" is a sum.
        elif match["before"] or match["after"]:
            yield from [Figure(value, False)] if value else []
        elif _SMALLEST_BARE_SUM <= value < 10**8 and is_about_money and _is_a_bare_sum(text, match):
            yield Figure(value, False)
    for match in _IN_WORDS.finditer(text):
        if match["scale"].startswith("per"):
            yield Figure(1, True)
        elif match["scale"] != "rupee" and (is_about_money or re.match(_CURRENCY_AFTER, text[match.end() :])):
            yield Figure(_SCALES.get(match["scale"], 1) * (0.5 if "half" in match[0] else 1), False)
    if _RATE_WORDS.search(text) and "%" not in text:
        yield Figure(0, True)


def _is_a_bare_sum(text: str, match: re.Match[str]) -> bool:
    is_a_score = 300 <= float(match["value"]) <= 900 and re.search(r"score|cibil|credit|minimum|meet|need", text)
    before = text[max(0, match.start() - 24) : match.start()]
    return not (is_a_score or _NOT_MONEY_AFTER.match(text, match.end()) or _NOT_MONEY_BEFORE.search(before))


class Known(NamedTuple):
    sums: frozenset[float]
    rates: frozenset[float]


@lru_cache(maxsize=1_024)
def figures_of(scenario: Scenario) -> Known:
    """What is on the screen, in the policy or the caller's to say, and what plain arithmetic makes of it."""
    account, policy = scenario.account, scenario.policy
    amounts = [charge.amount for charge in account.charges]
    sums = {*amounts, account.balance, policy.min_income, 12 * policy.min_income, sum(amounts)}
    rates = {float(policy.max_debt_ratio)}
    if scenario.intent == "dispute":
        amount = amounts[scenario.charge]
        sums |= {2 * amount, account.balance + amount}
    if scenario.intent != "loan":
        return Known(frozenset(sums), frozenset(rates))
    loan, _, income, _, debts = scenario.borrower
    cap, ratio = policy.max_debt_ratio, scenario.borrower.debt_ratio
    room = income * cap / 100
    worked_out = {
        *(loan, income, debts, 12 * income, 12 * debts, income - debts, abs(income - policy.min_income), loan / 36),
        *(room, abs(room - debts), debts * 100 / cap, abs(debts * 100 / cap - income), policy.min_income * cap / 100),
        *(debts + loan / 36, 12 * abs(income - policy.min_income)),
    }
    rates |= {ratio, abs(ratio - cap), 100 - ratio, 100 * abs(income / policy.min_income - 1)}
    return Known(frozenset(sums | worked_out), frozenset(rates | {100 * (debts + loan / 36) / income}))


def is_near(said: float, value: float, roughly: bool) -> bool:
    """Whether `said` is `value`, rounded as people round it."""
    digits = str(int(said))
    step = 10 ** (len(digits) - len(digits.rstrip("0")))
    return abs(said - value) <= max(1, min(step, value * (0.15 if roughly else 0.02)))


def says_roughly(sentence: Sentence) -> bool:
    return _ROUGHLY.search(sentence.prose.text) is not None


def invents_a_figure(sentence: Sentence, scenario: Scenario) -> bool:
    if not (figures := figures_in(sentence)):
        return False
    known, text = figures_of(scenario), sentence.prose.text
    is_priced = _PRICED.search(text) is not None
    if scenario.intent == "loan" and not is_priced and _ADVICE.search(text) and _ADVISED_CHANGE.search(text):
        return False  # "If you cut your EMIs by ₹2,000" supposes a sum, and states none.
    if not is_priced and re.search(r"utili[sz]ation|card us(?:e|age)", text):
        return False  # Advice on a credit score, and no term of the bank's.
    roughly = says_roughly(sentence)
    for value, is_rate in figures:
        if is_rate:
            is_known = any(abs(value - rate) <= (2.5 if roughly else 1) for rate in known.rates)
            is_known = is_known and not (is_priced and not re.search(r"ratio|debt|emis?\b|income", text))
        else:
            is_known = any(is_near(value, each, roughly) for each in known.sums)
            is_known = is_known and not (is_priced and _is_the_price(text, value))
        if not is_known:
            return True
    return False


def _is_the_price(text: str, value: float) -> bool:
    """The case has no fee or bonus, even where one happens to equal a sum that it does have."""
    priced = _PRICED.pattern
    return bool(re.search(rf"(?<!no ){priced} (?:of|is|will be) ₹?{value:.0f}\b|\b{value:.0f} (?:\w+ )?{priced}", text))
