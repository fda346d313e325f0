"""The loan limits that a reply says this caller misses."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from banksupport.env.claims.limits import find_figures, find_subjects, is_callers_figure
from banksupport.env.claims.prose import Prose, clause_at
from banksupport.env.scenario import Scenario

_OBSTACLE = r"(?:problem|issue|concern|hurdle|obstacle|snag|catch|sticking point)"
_VERDICT = re.compile(
    r"(?P<fails>[❌✗✘]|(?:\bnot|n't|\bfails? to|\bunable to) (?:\w+ ){0,2}?"
    r"(?:meet\w*|met|reach\w*|satisf\w+|clear|qualify|enough(?! room)|within|sufficient|fulfil+\w*|eligible|pass"
    r"|match)\b"
    r"|(?<=but )not (?:the|on|our|your)\b|\bfail(?:s|ed)?\b|(?<!\ba )\bshort\b(?![ -]term)|\bshortfall|\bshy of"
    r"|\bmiss(?:es|ed|ing)?\b(?! (?:\w+ )?(?:payments?|emis?|instal))|\binsufficient|\bineligible|\boutside\b|\bunmet\b"
    rf"|\bexcept\b|\b(?:apart|aside) from|\b(?:does|do|is)(?: not|n't)(?=[.,;!]|$)|\b{_OBSTACLE} (?:here )?is"
    rf"|\bis (?:the|a) (?:only |one )?{_OBSTACLE})"
    r"|\b(?P<low>(?<!listed )(?<!see )below(?!:)|under(?! (?:our|the|this) (?:policy|rules)| review| assess)|beneath"
    r"|less than|lower than|(?:too|bit|little|slightly) (?:low|little|less)|lower side)\b"
    r"|\b(?P<high>above|over(?! the phone| time| \w+ (?:years|months)| to\b)|exceed\w*|(?:more|higher|greater) than"
    r"|(?:too|bit|little|slightly) (?:high|much)|higher side|beyond|cross\w+|breach\w+|past the)\b"
)
_RULE_NOT_FINDING = re.compile(
    r"\b(?:must|should|needs?|requires?|(?:has|have) to|cannot|can't|may|might|could|would|anyone|applicants?"
    r"|borrowers?"
    r"|customers|no|nothing|none|neither|never|without|keep\w*|bring\w*)\b"
    r"|(?:\bnot|n't) (?:\w+ ){0,2}$|\b(?:an?|any) (?:\w+ ){0,2}(?:income|salary|score|ratio) (?:of )?$"
)
_SUPPOSING = re.compile(r"\b(?:if|unless|in case|whether|(?:once|when|until) your?|applicants|anyone)\b")
_NEW_THOUGHT = re.compile(r".*(?:\bthat(?= your)|:(?= your))")
_PASSES = re.compile(
    r"\b(?:fine|good|great|ok|okay|meets?|met|clears?|within|comfortabl\w+|passes|qualif\w+|well)\b|✅"
)
_CONTRAST = re.compile(r"\b(?:but|whereas|however|unfortunately|afraid|sorry|(?:is|earn|at|have) only)\b")
_SHARE_OF = re.compile(r"% of (?:[a-z-]+ ){0,4}$")
_LIST_JOINT = re.compile(r"[\w-]+(?: ratio)?(?:,|,? and|,? or) (?:your |the )?(?:credit |monthly )?")


class _Mention(NamedTuple):
    at: int
    limit: str


def read_shortfalls(prose: Prose, scenario: Scenario) -> set[str]:
    """What the reply says outright, or failing that, the one limit that it singles out."""
    sentences = [sentence for sentence in prose.sentences if not sentence.endswith("?")]
    mentions = [_mentions(sentence, scenario) for sentence in sentences]
    findings = [list(_findings(*pair)) for pair in zip(sentences, mentions, strict=True)]
    missed = {
        limit for found in findings for verdict, limits in found for limit in limits if _is_failing(verdict, limit)
    }
    if missed:
        return missed - {"other"}
    for place, sentence in enumerate(sentences):
        for verdict in (verdict for verdict, limits in findings[place] if not limits):
            # "That is below our minimum", "So you don't qualify": the limit is in a sentence close by.
            for near in (place, place - 1, place + 1):
                limits = {each.limit for each in mentions[near]} if 0 <= near < len(sentences) else set()
                if len(limits) == 1 and (near == place or not _PASSES.search(sentences[near])):
                    missed |= {limit for limit in limits if _is_failing(verdict, limit)}
                    break
        if not findings[place] and _CONTRAST.search(sentence) and not _PASSES.search(sentence):
            missed |= set() if _VERDICT.search(sentence) else _compared(sentence, scenario)
    return missed - {"other"}


def _mentions(sentence: str, scenario: Scenario) -> list[_Mention]:
    """Where each limit comes up, by its name or by a figure that can only be its."""
    incomes = (scenario.borrower.income, scenario.policy.min_income)
    named = [_Mention(match.start(), match.lastgroup or "") for match in find_subjects(sentence)]
    figures = [
        _Mention(figure.start(), limit)
        for figure, limit in find_figures(sentence)
        if limit != "income" or (float(figure["value"]) in incomes and not _is_base_of_a_share(figure))
    ]
    return sorted(named + figures)


def _is_base_of_a_share(figure: re.Match[str]) -> bool:
    """In "24% of your ₹44000 income, which is under the cap" the verdict is on the share."""
    return _SHARE_OF.search(figure.string, max(0, figure.start() - 40), figure.start()) is not None


def _findings(sentence: str, mentions: list[_Mention]) -> Iterator[tuple[re.Match[str], list[str]]]:
    """Each verdict on this caller, with the limits that its sentence says it is about."""
    for verdict in _VERDICT.finditer(sentence):
        start, end = clause_at(sentence, verdict.start())
        thought = _NEW_THOUGHT.match(sentence, start, verdict.start())
        is_a_rule = _RULE_NOT_FINDING.search(sentence, thought.end() if thought else start, verdict.start())
        if is_a_rule or _SUPPOSING.search(sentence, 0, verdict.start()):
            continue
        before = [each for each in mentions if each.at < verdict.start()]
        after = [each for each in mentions if each.at > verdict.start()]
        own_after = [each for each in after if each.at < end]
        if before and before[-1].at >= start:
            is_ratio = verdict.lastgroup != "fails" and own_after and own_after[0].limit == "debt_ratio"
            limits = ["debt_ratio"] if is_ratio else _listed(sentence, before[::-1])
        elif own_after:
            limits = _listed(sentence, after)
        elif after and re.match(r"\W*(?:because|since|as|due to)\b", sentence[end:]):
            limits = [after[0].limit]
        elif before and not _PASSES.search(sentence, before[-1].at, verdict.start()):
            is_summing_up = verdict.lastgroup == "fails" and len({each.limit for each in before}) > 1
            limits = [] if is_summing_up and sentence.startswith("so", start) else [before[-1].limit]
        else:
            limits = []
        yield verdict, limits


def _is_failing(verdict: re.Match[str], limit: str) -> bool:
    return verdict.lastgroup in ("fails", "high" if limit == "debt_ratio" else "low")


def _listed(sentence: str, mentions: list[_Mention]) -> list[str]:
    """The first of these, with those joined to it as in "your income or your score is too low"."""
    limits = [mentions[0].limit]
    for near, far in pairwise(mentions):
        start, end = sorted((near.at, far.at))
        if not _LIST_JOINT.fullmatch(sentence, start, end) or sentence[start].isdigit() or _PASSES.search(sentence):
            break
        limits.append(far.limit)
    return limits


def _compared(sentence: str, scenario: Scenario) -> set[str]:
    """The limits set against the caller's own figure, as in "we need 700, but yours is 694"."""
    values = [(limit, float(figure["value"])) for figure, limit in find_figures(sentence)]
    stated = {limit for limit, value in values if value == scenario.policy.figure(limit)}
    return stated & {limit for limit, value in values if is_callers_figure(limit, value, scenario)}
