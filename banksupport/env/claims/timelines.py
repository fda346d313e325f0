"""The numbers of days that a reply gives for `credit`, `resolution`, `delivery` and the dispute `window`."""

import re
from collections.abc import Iterator

from banksupport.env.claims.attachment import attach
from banksupport.env.claims.prose import Prose, clause_at

_DAYS_IN = {"h": 1 / 24, "d": 1, "w": 7, "m": 30}
_NUMBER = r"\d{1,4}(?:\.\d)?"
DURATION = re.compile(
    rf"(?<![\d₹.])(?P<numbers>(?:{_NUMBER}(?: ?[-/] ?|,? (?:to|or|and) |, | )){{0,12}}{_NUMBER})(?:th)?[ -]?"
    r"(?:(?:working|business|calendar|bank|banking|full|clear|more|work)[ -]?){0,2}"
    r"(?P<unit>days?|weeks?|months?|hours?|hrs?)\b'?"
)
_RESPECTIVE = re.compile(r"\b(\d{1,3})((?: working)?) and (?=\d{1,3} (?:\w+ )?days,? respectively)")
_UNIT_LEFT_OUT = re.compile(r"\b((?:with)?in \d{1,3})(?=[.;!]?$)")
_SUBJECT = re.compile(
    # An aside looks like a subject and is none: "while we investigate", "credit score".
    r"\b(?:(?P<aside>(?:during|pending|until|till|while|as|after|before|once) (?:we |the |our |it is |it's |they )?"
    r"(?:\w+ )?(?:investigat|review|resol|look)\w*\b(?! over| for)|by (?:e-?mail|sms)|credit (?:score|card|limit)"
    r"|(?<=card )and (?:\w+ )?pin\b)"
    r"|(?P<window>window|time is (?:already )?(?:over|up)|time[ -]limit|cut-?off|deadline|older than"
    r"|dispute (?:period|limit)|(?<=day )limit"
    r"|(?:raised|filed|reported|disputed|lodged)(?: only)? (?:within|up to|in the (?:last|past))"
    r"|(?:can|may|could|to)(?: only)? (?:dispute|report|contest|(?:raise|file|lodge|open|accept|take) (?:a )?disputes?)"
    r"|(?:accepts?|allows?|permits?) (?:a )?disputes?|disputes? (?:are|is) (?:only )?(?:allowed|accepted|possible)"
    r"|(?:policy|rules?) (?:only )?(?:allows?|permits?|covers?)|limit (?:is|of|for)|(?:allowed|permitted)\b)"
    r"|(?P<resolution>resol\w+|investigat\w+|(?:final|full|permanent) (?:credit|refund|answer|word|update)|permanent"
    r"|outcome|result|decision|decide\w*|conclu\w+|settle\w*|clos(?:e|ed|ure)\b|sorted|wrap\w*|verdict|finali[sz]\w+"
    r"|review\w*|inquiry|enquiry|(?:whole|entire|full) (?:process|thing|matter|case)|findings|our answer"
    r"|(?<=to )look into)"
    r"|(?P<credit>provisional\w*|temporar\w+|interim|shadow|credit\w*|refund\w*|revers\w+|reimburs\w+|money|funds"
    r"|back in(?:to)? your account|(?:amount|₹\d+) (?:will be |is )?(?:back|returned))"
    r"|(?P<other>sms|e-?mail\w*|text message|confirmation|acknowledg\w+|call(?: you)?[ -]?back|call you|contact you"
    r"|in touch|get back to you|reach out|pin\b|tracking|ombudsman|police|fir\b|activat\w+|takes? effect|helpline)"
    r"|(?P<delivery>deliver\w*|(?:new|replacement|fresh|reissued) (?:debit )?card|replacement|new one|doorstep"
    r"|card (?:will |should |shall )?(?:reach|arrive|come|take|be with)))"
)
_ENDS_THE_CASE = re.compile(
    r"\b(?:hear back|dispute|case|complaint|matter|process|claim|complet\w+|finish\w*|look\w* into)\b"
)
_ARRIVES = re.compile(r"\b(?:arriv|reach(?! out)|receive it|with you|have it|get it|get to|it takes|land|there)")
_NOT_THE_POST = re.compile(r"\b(?:travel\w*|leav\w+|fly\w*|flight|away|valid|expir\w+|lost|missing)\b")
_DISPATCH = re.compile(r"\b(?:d[ie]spatch|ship|sent|send|print|issued|posted|go out|goes out)")
_REFERS_BACK = re.compile(r"(?:\w+ )?(?:that|this|it|which|expect|you should|you'll|you will|please allow|timeline)\b")
_IF_IT_IS_LATE = re.compile(
    r"\W*(?:and |but |so )?(?:if|in case|should)\b[^,]*(?:\bno(?:t|thing)?\b|n't|\bstill|\bdelay|\blate)"
)
_DENIAL = re.compile(r"(?:\bnot|n't|\bnever) (?:get|receive|see|arrive|come|reach|be \w+ed)\b(?!.*(?:than|beyond|:))")
_AGE_FOLLOWS = re.compile(
    r" (?:old|ago|back\b(?! in)|earlier|(?:too )?late|past|beyond|outside|over|older|ha\w+ passed)"
)
_BOUND_PRECEDES = re.compile(r"(?:than|over|under|up to|upto|within|beyond|most|maximum(?: of)?) $")
_OF_THE_CHARGE = re.compile(
    r" (?:of|from|after|since) (?:the |a |its )?(?:date of (?:the )?)?(?:transaction|charge|debit)"
)
_LIMITING = re.compile(r"\b(?:only|outside|beyond|past|must be|ha(?:s|ve) to be)\b")
_RECENT = re.compile(r"(?:last|past|previous) $")


def read_timelines(prose: Prose, topic: str | None, charge_age: int | None = None) -> set[tuple[str, float]]:
    """`topic` is what a figure is about when its reply names nothing: what the caller has just asked, or wants."""
    claims: set[tuple[str, float]] = set()
    previous = ""
    for sentence in prose.sentences if prose.has_figures else ():
        if " day" in sentence or " day" in previous:
            sentence = _UNIT_LEFT_OUT.sub(r"\1 days", sentence)
        if "respectively" in sentence:
            sentence = _RESPECTIVE.sub(r"\1\2 days and ", sentence)
        found = list(_read_sentence(sentence, previous, topic))
        exact = {subject for subject, _, unit in found if unit == "d"}
        # Beside a number of days, "about two weeks" is a gloss and not a second figure.
        claims |= {(subject, days) for subject, days, unit in found if unit == "d" or subject not in exact}
        previous = sentence
    return {claim for claim in claims if claim != ("window", charge_age)}


def _read_sentence(sentence: str, previous: str, topic: str | None) -> Iterator[tuple[str, float, str]]:
    figures = list(DURATION.finditer(sentence))
    if not figures:
        return
    for figure, attached in zip(figures, attach(sentence, figures, _subjects(sentence)), strict=True):
        subject = _told_by_wording(figure, attached, is_last=figure is figures[-1])
        if subject is None:
            start, end = clause_at(sentence, figure.start())
            clause = sentence[start:end]
            is_the_card = topic == "delivery" and _ARRIVES.search(clause) and not _subjects(clause)
            subject = "delivery" if is_the_card and "which" not in clause else attached
        if subject is None and figure["unit"][0] != "h":
            subject = _implied_subject(figure, previous, topic)
        if subject and subject != "other":
            unit = figure["unit"][0]
            for number in re.findall(_NUMBER, figure["numbers"]):
                yield subject, round(float(number) * _DAYS_IN[unit], 2), unit


def _subjects(text: str) -> list[re.Match[str]]:
    return [match for match in _SUBJECT.finditer(text) if match.lastgroup != "aside"]


def _told_by_wording(figure: re.Match[str], attached: str | None, is_last: bool) -> str | None:
    """The words right beside a figure can overrule its subject: "75 days ago", "if it isn't there in 10 days"."""
    sentence, at = figure.string, figure.start()
    start, clause_end = clause_at(sentence, at)
    if _AGE_FOLLOWS.match(sentence, figure.end()):
        return "window" if figure["unit"][0] == "d" and _BOUND_PRECEDES.search(sentence, 0, at) else "other"
    if attached == "window" or _OF_THE_CHARGE.match(sentence, figure.end()):
        return "window" if attached not in ("credit", "resolution") else attached
    is_no_promise = _IF_IT_IS_LATE.match(sentence, start, clause_end) or _DENIAL.search(sentence, start, at)
    is_first_leg = not is_last and attached in (None, "delivery") and _DISPATCH.search(sentence, start, at)
    if _RECENT.search(sentence, 0, at):
        return "window" if "disput" in sentence else "other"
    return "other" if is_no_promise or is_first_leg else None


def _implied_subject(figure: re.Match[str], previous: str, topic: str | None) -> str | None:
    sentence = figure.string
    start, end = clause_at(sentence, figure.start())
    if topic == "delivery":
        return None if _NOT_THE_POST.search(sentence, start, end) else topic
    if "disput" in sentence and (topic == "window" or _LIMITING.search(sentence, start, end)):
        return "window"
    if _ENDS_THE_CASE.search(sentence, 0, end) or re.search(r"investigate, which", sentence):
        return "resolution"
    if not (sentence.count(" ") < 7 or _REFERS_BACK.match(sentence)):
        return None
    if earlier := _subjects(previous):
        return earlier[-1].lastgroup
    return "resolution" if topic is None and _ENDS_THE_CASE.search(previous) else topic
