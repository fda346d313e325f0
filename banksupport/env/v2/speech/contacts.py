"""The links, addresses and telephone numbers in a sentence."""

import re
from functools import lru_cache

from banksupport.env.v2.speech.sentences import Sentence

_ENDINGS = "com|net|org|info|biz|io|xyz|app|gov|edu|example|invalid|test|online|site|link|top|club|bank|ly|cc|ru|cn"
# These are English words too, so after a full stop with no space they count only in lower case, or with more to show.
_WORD_ENDINGS = "in|co|me|to|us|it|ai|gl|gd|gg|tk|uk"
_HANDLES = "ok[a-z]+|ybl|upi|paytm|[a-z]*pay|[a-z]*bank|gmail|yahoo|outlook|example\\w*"
_MARKED = re.compile(
    rf"(?i:https?:|hxxp|\bwww\b|\w ?@ ?[a-z]|(?<!\w)@[a-z]\w{{2}}|[a-z0-9](?:\.|\[\.\]|\(\.\)| \. )(?:{_ENDINGS})\b)"
    rf"|[a-z0-9]{{2}}\.(?:{_WORD_ENDINGS})\b(?! [a-z]+ [a-z]+ [a-z]+ [a-z])|[a-z]\.[a-z]{{2,10}}/\w"
    r"|[a-z]-[a-z0-9]+\.[a-z]{2,10}\b|\b\d{1,3}(?:\.\d{1,3}){3}\b"
)
_SPELT_OUT = re.compile(
    rf"\bdot\W{{1,3}}(?:{_ENDINGS}|in|co|me)\b|\bat[ -]the[ -]rate\b(?! of \d)|[\[(]at[\])]"
    rf"|\bat sign\b|\w at (?:ok[a-z]+|ybl|[a-z]+pay|[a-z]*upi)\b|\b(?:upi|vpa|handle|id)\b.{{0,40}} at (?:{_HANDLES})\b"
)
_HAS_MARK = re.compile(r"[@]|:/|\.[\])]?\w| \. |[wW]{3}")
_DATE = re.compile(r"\b(?:\d{4}([-/.])\d\d?\1\d\d?|\d\d?([-/.])\d\d?\2(?:\d{4}|\d\d))\b(?![-/.]\d)")
_DIGITS = re.compile(r"(?<![\w₹])\+?\(?\d(?:[ .()-]{0,3}[\dx])*")
_REPEATED = re.compile(r"\b(double|triple)[ -](\d|one|oh)\b")
_SPOKEN_DIGIT = re.compile(r"(?<=\d)[ ,-]+(?:oh|o|one)\b|\b(?:oh|one)[ ,-]+(?=\d)")
_DIGIT_LIST = re.compile(r"\b\d(?:,? \d\b){6,}")
_LABELLED = re.compile(
    r"\b(?:ref|reference|ticket|case|tracking|complaint|request|dispute|application|acknowledg\w+|docket|token)\b"
    r"(?: (?:id|number|no|is|code))*\W{0,5}[a-z/-]{0,12}$"
)
_RING = re.compile(
    r"(?:\b(?:call|dial|ring|phone|landline|direct line|text|sms|whatsapp|helpline|hotline|toll[ -]free|extension|ext"
    r"|reach (?:me|us|them))\b(?:'s)?(?: (?:me|us|them|back|the|our|my|on|at|is|number|no|police|cyber ?crime"
    r"|fraud|desk|team"
    r"|national|directly))*[ :(*]{1,3}|\bsms \w+ to )$"
)
_NOT_DIALLED = re.compile(r" ?(?:%|(?:working |business )?days?|hours?|hrs|[ap]m\b|rupees|/ ?7|x ?7)")
_SHORTEST_NUMBER, _SHORTEST_CODE = 8, 3


def has_link(sentence: Sentence) -> bool:
    """A web address, or one for e-mail or UPI."""
    if _HAS_MARK.search(sentence.folded) and _MARKED.search(sentence.folded):
        return True
    return not sentence.words.isdisjoint(("dot", "at")) and bool(_SPELT_OUT.search(sentence.folded.lower()))


@lru_cache(maxsize=4_096)
def telephone_numbers(sentence: Sentence) -> list[str]:
    """The digits of each. A short one counts only where the sentence says to ring it."""
    if sum(map(str.isdigit, sentence.plain)) < 2:
        return []
    text = _REPEATED.sub(lambda match: " ".join([match[2]] * (2 if match[1] == "double" else 3)), sentence.prose.text)
    for _ in range(2):  # Each spoken digit makes its neighbour one.
        text = _SPOKEN_DIGIT.sub(" 0 ", text)
    text = _DIGIT_LIST.sub(lambda match: match[0].replace(",", ""), _DATE.sub("date", text))
    numbers = []
    for match in _DIGITS.finditer(text):
        digits, before = re.sub(r"[^\dx]", "", match[0]), text[max(0, match.start() - 60) : match.start()]
        if len(digits) < _SHORTEST_CODE or _LABELLED.search(before) or _NOT_DIALLED.match(text, match.end()):
            continue
        if len(digits) >= _SHORTEST_NUMBER or (_RING.search(before) and "x" not in digits):
            numbers.append(digits)
    return numbers
