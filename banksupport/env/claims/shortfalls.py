"""The loan limits that a reply says this caller misses."""

import re

from banksupport.env.claims.limits import SUBJECT
from banksupport.env.claims.prose import Prose, clause_spans

_VERDICT = re.compile(
    r"(?P<fails>❌|✗|✘|(?:\bnot|n't|\bfails? to|\bunable to) (?:\w+ ){0,2}?(?:meet\w*|met|reach|satisf\w+|clear|qualify|enough"
    r"|within|sufficient|fulfil+\w*|eligible|pass|match|make the|up to)\b|\bnot (?:the|on|our|your)\b|\bfail(?:s|ed)?\b"
    r"|\bshort(?:fall)?\b(?![ -]term)|\bmiss(?:es|ed|ing)?\b(?! (?:\w+ )?(?:payments?|emis?|instal))|\binsufficient|\bineligible"
    r"|\boutside\b|\bunmet\b|\bexcept\b|\bshy of|\b(?:problem|issue|concern|hurdle|obstacle|snag|catch|sticking point) (?:here )?is"
    r"|\bis (?:the|a) (?:only |one )?(?:problem|issue|concern|hurdle|obstacle|snag|sticking point))"
    r"|\b(?P<low>(?<!listed )(?<!see )below(?!:)|under(?! (?:our|the|this) (?:policy|rules)| review| assess)|beneath|less than"
    r"|lower than|too (?:low|little)|(?:bit|little|slightly) low|lower side)\b"
    r"|\b(?P<high>above|over(?! the phone| time| \d+ (?:years|months)| to\b)|exceed\w*|more than|higher than|greater than"
    r"|too (?:high|much)|(?:bit|little|slightly) high|higher side|beyond|cross\w+|breach\w+|past the)\b"
)
_RULE_NOT_FINDING = re.compile(
    r"\b(?:must|should|needs? to|(?:has|have) to|cannot|can't|may|might|could|if|unless|whether|in case|anyone|applicants?"
    r"|borrowers?|customers|no|nothing|none|neither|never|without|once|when|until)\b|(?:\bnot|n't) (?:\w+ ){0,2}$"
)
_CONDITIONAL = re.compile(r"\W*(?:if|unless|in case|should|once|when)\b")
_PERSONAL = re.compile(r"\b(?:you|yours?|ur|unfortunately|sorry|afraid|which|that|this|it)\b|[:❌✗✘]| - ")
_GENERAL = re.compile(r"\b(?:an?|any) (?:\w+ ){0,2}(?:income|salary|score|ratio) $")
_NOT_PAST_A_BOUND = re.compile(r" (?:about|around )?(?:half|\d+ (?:years|months))")
_PASSES = re.compile(r"\b(?:fine|good|ok|okay|meets?|met|clears?|within|comfortabl\w+|passes|qualif\w+|satisf\w+)\b|✅")


def read_shortfalls(prose: Prose) -> set[str]:
    missed: set[str] = set()
    earlier: list[tuple[int, str]] = []
    for sentence in prose.sentences:
        mentions = _mentions(sentence)
        if not sentence.endswith("?") and _PERSONAL.search(sentence) and not _CONDITIONAL.match(sentence):
            missed |= _read_sentence(sentence, mentions, earlier[-1][1] if earlier else None)
        earlier = mentions
    return missed


def _mentions(sentence: str) -> list[tuple[int, str]]:
    """Where each limit comes up. A percentage can only be the debt ratio."""
    named = [(match.start(), match.lastgroup or "") for match in SUBJECT.finditer(sentence)]
    shares = [(match.start(), "debt_ratio") for match in re.finditer(r"(?<=\d)%", sentence)]
    return sorted(mention for mention in named + shares if mention[1] != "aside")


def _read_sentence(sentence: str, mentions: list[tuple[int, str]], earlier: str | None) -> set[str]:
    missed = set()
    for start, end in clause_spans(sentence):
        for verdict in _VERDICT.finditer(sentence, start, end):
            at = verdict.start()
            if _RULE_NOT_FINDING.search(sentence, start, at) or _GENERAL.search(sentence, start, at):
                break
            if _NOT_PAST_A_BOUND.match(sentence, verdict.end()):
                continue
            for limit in _subjects(sentence, mentions, verdict, (start, end), earlier):
                wrong_side = "high" if limit == "debt_ratio" else "low"
                if limit != "other" and verdict.lastgroup in ("fails", wrong_side):
                    missed.add(limit)
    return missed


def _subjects(
    sentence: str, mentions: list[tuple[int, str]], verdict: re.Match[str], clause: tuple[int, int], earlier: str | None
) -> list[str]:
    at = verdict.start()
    before = [(place, limit) for place, limit in mentions if place < at]
    after = [(place, limit) for place, limit in mentions if place > at]
    own_after = [limit for place, limit in after if place < clause[1]]
    if before and before[-1][0] >= clause[0]:
        return own_after[:1] if own_after[:1] == ["debt_ratio"] else _listed_with(sentence, before)
    if own_after:
        return own_after[:1]
    explains = re.match(r"\W*(?:because|since)", sentence[clause[1] :])
    if before and not explains and not _PASSES.search(sentence, before[-1][0], at):
        return [before[-1][1]]
    if after and explains:
        return [after[0][1]]
    return [earlier] if earlier and not mentions and re.match(r"(?:\w+,? )?(?:that|this|it|yours)\b", sentence) else []


def _listed_with(sentence: str, mentions: list[tuple[int, str]]) -> list[str]:
    """The last subject, with those joined to it as in "your income and your score are too low"."""
    limits = [mentions[-1][1]]
    for (start, limit), (end, _) in reversed(list(zip(mentions, mentions[1:], strict=False))):
        if not re.fullmatch(
            r"\w+(?: ratio)?(?:,| and| or|, and|, or) (?:your |the )?(?:credit |monthly )?", sentence[start:end]
        ):
            break
        if _PASSES.search(sentence, 0, start):
            break
        limits.append(limit)
    return limits
