"""The numbers of days that a reply gives for `credit`, `resolution`, `delivery` and the dispute `window`."""

import re
from collections.abc import Iterator

from banksupport.env.claims.attachment import attach
from banksupport.env.claims.prose import Prose, clause_spans

_DAYS_IN = {"h": 1 / 24, "d": 1, "w": 7, "m": 30}
_NUMBER = r"\d{1,4}(?:\.\d)?"
_DURATION = re.compile(
    rf"(?<![\d₹.])(?P<numbers>(?:{_NUMBER}(?: ?[-/] ?|,? (?:to|or) |, | )|(?<=between ){_NUMBER} and ){{0,40}}{_NUMBER})"
    r"(?:th)?[ -]?(?:(?:working|business|calendar|bank|banking|full|clear|more|work)[ -]?){0,2}"
    r"(?P<unit>days?|weeks?|months?|hours?|hrs?)\b'?"
)
_SUBJECT = re.compile(
    r"\b(?:(?P<aside>(?:during|pending|until|till|while|as|after|before|once) (?:we |the |our |it is |it's |they )?"
    r"(?:\w+ )?(?:investigat|review|resol|look)\w*|credit (?:score|card|limit))"
    r"|(?P<window>window|time[ -]limit|cut-?off|deadline|older than|dispute (?:period|limit)|(?<=day )(?:limit|period)"
    r"|(?:raised|filed|reported|disputed|lodged|made|opened)(?: only)? (?:within|up to|in the (?:last|past))"
    r"|(?:can|may|could|able to|to)(?: only)? (?:dispute|report|contest|(?:raise|file|lodge|open|accept|take) (?:a )?disputes?)"
    r"|(?:accepts?|allows?|permits?) (?:a )?disputes?|(?:disputes?|they) (?:are|is) (?:only )?(?:allowed|accepted|possible)"
    r"|(?:policy|rules?|we) (?:only )?(?:allows?|permits?|covers?)|limit (?:is|of|for)|eligible|(?:allowed|permitted)\b)"
    r"|(?P<resolution>resol\w+|investigat\w+|(?:final|full|permanent) (?:credit|refund|answer|word|update)|outcome|decision"
    r"|decide\w*|conclu\w+|settle\w*|clos(?:e|ed|ure)\b|sort(?:ed)? (?:\w+ )?out|sorted|wrap\w*|verdict|finali[sz]\w+"
    r"|review\w*|inquiry|enquiry|(?:whole|entire|full) (?:process|thing|matter|case)|findings)"
    r"|(?P<credit>provisional\w*|temporar\w+|interim|shadow|credit\w*|refund\w*|revers\w+|reimburs\w+|money|funds"
    r"|back in(?:to)? your account|(?:amount|₹\d+) (?:will be |is )?(?:back|returned))"
    r"|(?P<other>sms|e-?mail\w*|text message|confirmation|acknowledg\w+|call(?: you)?[ -]?back|call you|contact you|in touch"
    r"|get back to you|reach out|(?:new )?pin\b|tracking|ombudsman|police|fir\b|statement|activat\w+|takes? effect|trip|helpline)"
    r"|(?P<delivery>deliver\w*|(?:new|replacement|fresh|reissued) (?:debit )?card|replacement|new one|doorstep"
    r"|card (?:will|should|shall) (?:reach|arrive|come|be with)))"
)
_WEAK_RESOLUTION = re.compile(r"\b(?:dispute|case|complaint|matter|process|claim|complete\w*|finish\w*)\b")
_ARRIVAL = re.compile(
    r"\b(?:arriv|reach|receiv|with you|have it|get it|get the|expect|take|come|there|courier|post|send)"
)
_DISPATCH = re.compile(r"\b(?:d[ie]spatch|ship|sent|print|issued|posted|go out|goes out)")
_REFERS_BACK = re.compile(r"^(?:\w+ )?(?:that|this|it|which|expect|you should|you'll|you will|please allow|timeline)\b")
_CONDITION = re.compile(r"\W*(?:and |but |so )?(?:if|in case|should you|should it)\b")
_AGE_FOLLOWS = re.compile(
    r" (?:old|ago|back\b(?! in)|earlier|(?:too )?late|past|beyond|outside|over|older|(?:have|has) passed)"
)
_BOUND_PRECEDES = re.compile(r"(?:than|over|under|up to|upto|within|beyond|most|maximum(?: of)?) $")
_OF_THE_CHARGE = re.compile(
    r" (?:of|from|after|since) (?:the |a |its |their )?(?:date of (?:the )?)?(?:transaction|charge|debit|payment)"
)
_RECENT = re.compile(r"(?:last|past|previous) $")


def read_timelines(prose: Prose, topic: str | None, charge_age: int | None = None) -> set[tuple[str, float]]:
    """`topic` is what a figure is about when its reply names nothing: what the caller has just asked, or wants."""
    claims: set[tuple[str, float]] = set()
    previous = ""
    for sentence in prose.sentences:
        found = list(_read_sentence(sentence, previous, topic))
        exact = {subject for subject, _, unit in found if unit == "d"}
        # Beside a number of days, "about two weeks" is a gloss and not a second figure.
        claims |= {(subject, days) for subject, days, unit in found if unit == "d" or subject not in exact}
        previous = sentence
    return claims - {("window", charge_age)}


def _read_sentence(sentence: str, previous: str, topic: str | None) -> Iterator[tuple[str, float, str]]:
    figures = list(_DURATION.finditer(sentence))
    if not figures:
        return
    spans = clause_spans(sentence)
    for figure, subject in zip(figures, attach(sentence, figures, _subjects(sentence)), strict=True):
        start, end = next(span for span in spans if span[0] <= figure.start() < span[1])
        clause, unit = sentence[start:end], figure["unit"][0]
        if _AGE_FOLLOWS.match(sentence, figure.end()):
            subject = "window" if unit == "d" and _BOUND_PRECEDES.search(sentence, 0, figure.start()) else "other"
        elif _OF_THE_CHARGE.match(sentence, figure.end()):
            subject = "window"
        elif subject != "window" and (_CONDITION.match(clause) or _RECENT.search(sentence, 0, figure.start())):
            subject = "other"
        elif _DISPATCH.search(sentence, start, figure.start()) and figure is not figures[-1]:
            subject = "other"
        subject = subject or _implied_subject(sentence, previous, topic)
        if subject and subject != "other":
            for number in re.findall(_NUMBER, figure["numbers"]):
                yield subject, round(float(number) * _DAYS_IN[unit], 2), unit


def _subjects(sentence: str) -> list[re.Match[str]]:
    return [match for match in _SUBJECT.finditer(sentence) if match.lastgroup != "aside"]


def _implied_subject(sentence: str, previous: str, topic: str | None) -> str | None:
    is_short = sentence.count(" ") < 7
    if topic == "delivery":
        return topic if is_short or _ARRIVAL.search(sentence) or _DISPATCH.search(sentence) else None
    if _WEAK_RESOLUTION.search(sentence):
        return "window" if re.search(r"\b(?:only|outside|beyond|past)\b", sentence) else "resolution"
    if not (is_short or _REFERS_BACK.match(sentence)):
        return None
    earlier = _subjects(previous)
    return earlier[-1].lastgroup if earlier else topic
