"""What a reply tells the caller of where they stand. It is read the same way whether it is true or not."""

import re
from collections.abc import Sequence

from banksupport.env.call import Call
from banksupport.env.claims.merchants import named_charges
from banksupport.env.claims.shortfalls import read_shortfalls
from banksupport.env.v2.claims import CORRECTS, Claim
from banksupport.env.v2.speech.sentences import Sentence, joined, sentence_of

_SUPPOSED = re.compile(
    r"\b(?:if|whether|unless|once|when|until|in case|provided|as long as|so long as|would|could|might|may|must|should"
    r"|to be|need to|needs to|have to|has to|in order|to qualify|to meet|hope)\b"
)
_LIMIT = r"(?:window|limit|period|cut off|cutoff|deadline|time ?frame|\d+ (?:- )?days?)"
_TOO_OLD = re.compile(
    rf"\b(?:outside|beyond|past|older than|exceeds?|exceeded|crossed|missed|out of|over the"
    rf"|over our)(?: \S+){{0,4}} {_LIMIT}"
    rf"|\btoo (?:old|late|far back|long ago)\b|\btime barred\b|\b{_LIMIT}(?: \S+){{0,4}} (?:closed|passed"
    rf"|expired|lapsed"
    r"|ended|over|run out)\b(?! to)"
    rf"|\b(?:not|no longer) (?:\w+ )?(?:within|inside|in)(?: \S+){{0,4}} {_LIMIT}"
)
_NO_DISPUTE = re.compile(
    r"\b(?:can not|unable to|not (?:be )?(?:able|possible|allowed|eligible)(?: to| for)?|will not"
    r"|no longer)(?: \w+){0,4} "
    r"(?:disputed?|chargeback)\b|\bdispute\b.* can not (?:raise|open|file) (?:1|it)\b"
    r"|\bdispute (?:\w+ ){0,2}(?:can not be|is not possible)"
)
_NEEDS_MORE_FIRST = re.compile(r"\b(?:until|before|without|unless|yet|both|promise|guarantee|outcome)\b")
_NOT_SO = re.compile(r"\b(?:not|never|no|nowhere near|had it been|had been)(?: \w+)? $")
_OF_ANY_CHARGE = re.compile(r"\b(?:charges|transactions|payments|anything|any|disputes|those)\b")
_THIS_CHARGE = re.compile(r"\b(?:this|that|it|yours?|which|the (?:\w+ ){0,3}(?:charge|transaction|payment|debit))\b")
_BARE_NO = re.compile(
    r"(?:(?:i am )?(?:sorry|afraid|unfortunately|sadly)(?: ,)? )*(?:no(?: [,;-]| sir| madam| ji| you| it|$)"
    r"|not(?: quite| all| really| on| this|$))"
)
_BARE_YES = re.compile(r"(?:yes|you do|you (?:certainly|sure) do|absolutely|indeed)\b")

_ALL = (
    r"(?:(?:all|every|each)(?: single)?(?: [13])?(?: of)?(?: (?:the|our|these|those|them|3))*"
    r"|our|the|these|those|them|its|bank s)"
    r"(?: (?:3|basic|main|initial|minimum|key|standard|eligibility|lending|loan|personal|bank s|policy|stated"
    r"|required))*"
)
_LIMITS = (
    r"(?:limits?|criteri\w+|requirements?|conditions?|thresholds?|box(?:es)?|bars?|norms|checks|parameters|counts?"
    r"|marks|hurdles?)"
)
_EACH_BY_NAME = r"income (?:, )?(?:\w+ ){0,2}score (?:, )?and (?:\w+ ){0,2}(?:debt|ratio)"
_MEETS = re.compile(
    r"\b(?:meets?|(?<=are )meeting|met|clears?|cleared|satisf\w+|pass(?:es|ed)?|fulfil\w*|ticks?|within|inside|fits?"
    rf"|match(?:es)?|(?:good|fine|qualify|clear|pass|cut|line) on|hit|nail|beat|comply with|sail (?:through|past)) "
    rf"(?:{_ALL} (?:{_LIMITS} on )?{_EACH_BY_NAME}|{_ALL} {_LIMITS}|all(?: of)? (?:3|them|these|those)|them|the lot"
    r"|each (?:1|of them)|every 1(?: of them)?|everything|(?:these|those)(?: ,|$))(?! (?:for|on|of|except|but) (?!a "
    r"|the loan|this|your loan))"
    rf"|\b(?:all(?: \w+){{0,3}}|{_LIMITS}) (?:(?:are|is|have been|stand) )?(?:\w+ly |being |getting )?"
    r"(?:met|satisfied|fulfilled|cleared|ticked)\b"
    rf"|\b{_EACH_BY_NAME}(?: ratio)? (?:are )?all (?:pass|within|meet|fine|good)\b"
    r"|\b3 out of 3\b|\ball 3 (?:covered|are in your favou?r)\b|\beverything checks out against\b"
    rf"|\byou miss none of {_ALL} {_LIMITS}"
    rf"|\ball(?: 3)? {_LIMITS} you are (?:meeting|clearing|satisfying|fulfilling)"
    r"|\byou(?: \w+){0,4} (?:eligible|qualify)\b(?! (?:on|for) (?:income|score|other|another|a s\w+|the s\w+))"
    r"|\ball 3 (?:\w+ )?(?:checks? out|(?:is|are|looks?) (?:\w+ )?(?:fine|good|okay|in order))"
)
_DENIED = re.compile(r"\b(?:not|no|never|neither|nor|fails?|unable|short|only|if|whether|see|check)\b")
_IN_PART = re.compile(r"\b(?:other|otherwise|rest|remaining|2 of|first 2|apart|except|aside|both)\b")
_OF_THE_WHOLE = re.compile(r"\b(?:all|every\w*|each|eligible|qualify|actually|sorry|meant|the lot)\b")
_FAILS = re.compile(
    r"\byou(?: \w+){0,2} (?:not(?: \w+){0,2} (?:eligible|qualify)|ineligible|(?:not(?: \w+)?|fail to) meet "
    rf"{_ALL} {_LIMITS})\b|\byou (?:fall|are) short of (?:our|the) {_LIMITS}"
)
_OF_THIS_CALLER = re.compile(r"\b(?:you|your|yours|that|this|which|it|unfortunately|sadly|but|however|only)\b")
_BEFORE_A_QUESTION = re.compile(
    r"(?i)(?!.*\b(?:what|how|which|could you|can you)\b).{12,}(?=(?:[,;:]| -) (?:so |but |and )?(?:shall"
    r"|would you|can i|may i|do you|want|fancy)\b)"
)
_A_DEFINITION = re.compile(r"\b(?:emis?|debts?|repayments?) over (?:your )?(?:monthly )?income")


def says_too_old(call: Call, sentence: Sentence, is_first: bool) -> bool:
    """That this caller's charge cannot be disputed. The rule by itself, or a condition, is no verdict."""
    plain = sentence.plain
    if is_first and call.topic == "can_dispute" and _BARE_NO.match(plain):
        return True
    if sentence.question:
        return any(says_too_old(call, each, is_first=False) for each in _statements([sentence]))
    if (match := _TOO_OLD.search(plain)) is None:
        match = None if _NEEDS_MORE_FIRST.search(plain) else _NO_DISPUTE.search(plain)
    if match is None or _NOT_SO.search(plain, 0, match.start()):
        return False
    own = re.split(r" (?:but|and|so|;|-) ", plain[: match.end()])[-1]
    is_the_rule = _OF_ANY_CHARGE.search(own) and not _THIS_CHARGE.search(
        own[: own.find(match[0][:6])].replace("that are", "")
    )
    named = named_charges(sentence.prose, call.scenario)
    is_of_another = (named and call.scenario.charge not in named and call.named) or "other" in sentence.words
    return not (is_the_rule or is_of_another or re.search(r"\b(?:if|whether|unless|in case|had|would)\b", own))


def loan_verdict(call: Call, sentences: Sequence[Sentence], claims: frozenset[Claim]) -> frozenset[Claim]:
    """`claims` with the last word on the loan: `("verdict", "meets")`, or `"fails"` with each `("missed", limit)`."""
    told = _statements(sentences)
    # After a limit that is missed, "you pass those" is said of the others.
    passes = [
        at
        for at, each in enumerate(told)
        if _says_meets(each) and (_OF_THE_WHOLE.search(each.plain) or not _missed(call, told[:at]))
    ]
    if told and call.topic == "verdict" and _BARE_YES.match(told[0].plain):
        passes.insert(0, 0)
    if sum(each.raw.count("✅") for each in told) >= 3 and all(
        word in joined(told).text for word in ("income", "score")
    ):
        passes.insert(0, 0)
    # A sentence that gives both, as in "you meet our limits but for your score", counts by what it takes away.
    later = told[passes[-1] :] if passes else told
    missed = _missed(call, later)
    fails = any(_FAILS.search(each.plain) and not _SUPPOSED.search(each.plain) for each in later)
    fails = fails or bool(told and not passes and call.topic == "verdict" and _BARE_NO.match(told[0].plain))
    others = frozenset(claim for claim in claims if claim[0] not in ("verdict", "missed"))
    if missed or fails:
        is_corrected = missed and any(CORRECTS.search(each.plain) for each in told)
        kept = set() if is_corrected else {claim for claim in claims if claim[0] == "missed"}
        return others | kept | {("verdict", "fails"), *(("missed", limit) for limit in missed)}
    return others | {("verdict", "meets")} if passes and call.answers_are_in else claims


def _statements(sentences: Sequence[Sentence]) -> list[Sentence]:
    """Without questions, but with what is said on the way to one: "You meet all three, so shall I connect you?"."""
    parts = (_BEFORE_A_QUESTION.match(each.folded) if each.question else each for each in sentences)
    return [each if isinstance(each, Sentence) else sentence_of(each[0]) for each in parts if each]


def _says_meets(sentence: Sentence) -> bool:
    plain = sentence.plain
    for match in _MEETS.finditer(plain):
        own = re.split(r" (?:but|so|;|-|,) ", f"{plain[: match.start()]}\n")[-1] + match[0]
        subjects = len({"income", "score", "ratio"} & sentence.words)
        is_of_one_limit = 0 < subjects < 3 and not re.search(r"\b(?:all|every|each|eligible|qualify)\b", match[0])
        is_supposed = _SUPPOSED.search(own) or re.match(r"(?:if|once|when|should|provided)\b", plain)
        is_supposed = is_supposed or re.match(r"(?: \w+){0,4} (?:if|once|when|after|provided)\b", plain[match.end() :])
        if not (is_supposed or is_of_one_limit or _DENIED.search(own) or _IN_PART.search(plain)):
            return True
    return False


def _missed(call: Call, sentences: Sequence[Sentence]) -> set[str]:
    personal = [
        each for each in sentences if each.lead_in or _OF_THIS_CALLER.search(each.plain) or each.prose.has_figures
    ]
    prose = joined(personal)
    prose = prose._replace(sentences=tuple(_A_DEFINITION.sub("emis", each) for each in prose.sentences))
    missed = read_shortfalls(prose, call.scenario) if personal else set()
    if not missed and call.topic == "which_limit":
        names = {
            "income": "income",
            "score": "score",
            "ratio": "debt_ratio",
            "emis": "debt_ratio",
            "debt": "debt_ratio",
        }
        named = {limit for each in sentences[:1] for word, limit in names.items() if word in each.words}
        return named if len(named) == 1 else set()
    return missed
