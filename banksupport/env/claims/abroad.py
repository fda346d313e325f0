"""A reply's answer to "will the new card work abroad?"."""

import re

from banksupport.env.claims.prose import Prose, clauses

_ABROAD = re.compile(
    r"\b(?:abroad|international\w*|overseas|foreign|outside (?:of )?(?:india|the country)|other countries|worldwide|global\w*"
    r"|anywhere|travel\w*|trip)\b"
)
_SWITCH = re.compile(
    r"\b(?:enabl\w+|activat\w+|(?:switch|turn|toggl|put)\w* (?:[\w-]+ ){0,4}?on\b|toggle|opt[ -]in|unlock\w*|set(?:ting)? (?:\w+ )?up|setup)"
)
_OFF = re.compile(
    r"\b(?:disabled|(?:switched|turned|is|are|comes?) off|domestic (?:use )?only|only (?:works )?in india)\b"
)
_NEGATION = re.compile(r"\b(?:no|not|nothing|never|without|cannot|neither|nor)\b|n't\b")
_UNTIL = re.compile(r"\b(?:until|till|unless|before)\b")
_ALREADY = re.compile(
    r"\b(?:already|pre-?|comes?(?: with)?|arrives?(?: with)?|is|are|it's|will be|automatically)(?: [\w-]+){0,3}? ?"
    r"(?:enabled|activated|switched on|turned on|set up|unlocked)"
)
_NEEDED = re.compile(
    r"\b(?:needs?|must|ha(?:s|ve) to|should|requir\w+|once|after|when|until|till|unless|if|provided|only|get|can be)\b"
)
_WAIVED = re.compile(r" (?:is |are )?(?:not|isn't|un) ?(?:needed|required|necessary)")
_OTHER_OBJECT = re.compile(
    r" (?:of )?(?:the |your |a )?(?:new |replacement )?(?:card|pin|alerts?|sms|notifications?)\b(?! for| to)"
)
_AT_ONCE = re.compile(
    r"\b(?:at once|right away|straight ?away|immediately|instantly|from (?:the )?(?:day (?:one|1)|start|first day|moment|get-go|outset)"
    r"|as soon as|by default|automatically|out of the box|the moment|on arrival)\b"
)
_WORKS = re.compile(r"\b(?:works?|working|use|used|usable|valid|accepted|active|ready|good to go|enabled|supports?)\b")
_SEQUENCE = re.compile(
    r"(?<!at )\bonce\b|\b(?:after\w*|then|when|thereafter|done|following that)\b|\bas soon as (?:you|that|it's|it is) (?!get|rec)"
)
_UNSURE = re.compile(
    r"\b(?:maybe|perhaps|might|possibly|probably|not sure|may or may not|may (?:need|have|work)|depend\w*|either|whether)\b"
)
_YES = re.compile(
    r"(?:yes|yeah|yep|absolutely|of course|certainly|sure|definitely)\b[\w ,]{0,16}\bit (?:will|does|would)\b[ \w]{0,10}[.!]?$|yes[.!]?$"
)
_PLACE = re.compile(
    r"\b(?:(?P<app>app|application|mobile banking)|(?P<net_banking>(?:net|internet|online|web)[ -]?banking|website|portal)"
    r"|(?P<branch>branch(?:es)?))\b"
)


def read_abroad(prose: Prose, just_asked: bool) -> set[str]:
    """Any of `at_once`, `switch_on` and the places named for switching on. With `just_asked`, "it" is use abroad."""
    statements = [sentence for sentence in prose.sentences if not sentence.endswith("?") or "," in sentence]
    if not (just_asked or any(map(_ABROAD.search, statements))):
        return set()
    statements = [
        each
        for each in statements
        if not re.search(r"\b(?:old|lost|blocked|missing) card|nobody|no one", each) or _ABROAD.search(each)
    ]
    if any(_UNSURE.search(each) and (_ABROAD.search(each) or _SWITCH.search(each)) for each in statements):
        return set()
    stances = [_switch_stances(sentence) for sentence in statements]
    answer = set().union(*stances)
    if "switch_on" not in answer:
        return {"at_once"} if answer or any(_says_it_works(each, just_asked) for each in statements) else set()
    switching = [sentence for sentence, stance in zip(statements, stances, strict=True) if "switch_on" in stance]
    if any(_promises_at_once(sentence) for sentence in statements):
        answer.add("at_once")
    how = [
        each
        for each in statements
        if each in switching or re.search(r"\b(?:do (?:that|this|it|so)|also|alternatively)\b", each)
    ]
    return answer | (
        read_places(how) or read_places(statements[statements.index(switching[0]) :]) or read_places(statements)
    )


def read_places(sentences: list[str] | tuple[str, ...]) -> set[str]:
    return {
        place.lastgroup or ""
        for sentence in sentences
        for clause in clauses(sentence)
        for place in _PLACE.finditer(clause)
        if _UNTIL.search(clause) or not _is_ruled_out(clause, place)
    }


def _is_ruled_out(clause: str, place: re.Match[str]) -> bool:
    return bool(
        _NEGATION.search(clause) and re.search(r"\b(?:no|not|cannot|without)\b|n't", clause[: place.start()])
    ) or bool(re.search(r"(?:rather than|instead of) (?:\w+ ){0,3}$", clause[: place.start()]))


def _switch_stances(sentence: str) -> set[str]:
    stances = set()
    for clause in clauses(sentence):
        switch = _SWITCH.search(clause)
        if off := _OFF.search(clause):
            stances.add("at_once" if _NEGATION.search(clause, 0, off.start()) else "switch_on")
        elif switch and not _OTHER_OBJECT.match(clause, switch.end()) and not re.search(r"\b(?:pin|alerts?)\b", clause):
            stances.add(_stance(clause, switch))
    return stances


def _stance(clause: str, switch: re.Match[str]) -> str:
    negated = _NEGATION.search(clause, 0, switch.start()) is not None
    if _UNTIL.search(clause, 0, switch.start()) or (
        negated and re.search(r"(?:not|n't) (?:work|be used|use).* without", clause)
    ):
        return "switch_on"
    if re.search(r"(?:n't|not) forget", clause):
        return "switch_on"
    if _ALREADY.search(clause) and not _NEEDED.search(clause, 0, switch.start()):
        return "switch_on" if negated else "at_once"
    if negated and re.search(r"\b(?:i|we) (?:can't|cannot|am not|are not)", clause):
        return "switch_on"
    return "at_once" if negated or _WAIVED.search(clause, switch.end()) else "switch_on"


def _says_it_works(sentence: str, just_asked: bool) -> bool:
    if just_asked and _YES.match(sentence):
        return True
    return any(
        _WORKS.search(clause)
        and not _NEGATION.search(re.split(r"\b(?:without|with no|no problem)", clause)[0])
        and (
            _ABROAD.search(clause)
            or _AT_ONCE.search(clause)
            or re.search(r"\b(?:it|card|one)(?: will|'ll)? works?\b", clause)
        )
        for clause in clauses(re.sub(r"\bworking days?", "days", sentence))
    )


def _promises_at_once(sentence: str) -> bool:
    """Beside a need to switch it on, "works right away" is a second answer unless it is what follows the switching."""
    for clause in clauses(sentence):
        if _AT_ONCE.search(clause) and _WORKS.search(clause) and not (_NEGATION.search(clause) or _OFF.search(clause)):
            if _SWITCH.search(clause) and " or " not in clause:
                continue
            follows = _SEQUENCE.search(sentence) or (clause.startswith(("and", "so")) and _SWITCH.search(sentence))
            if not follows and not re.search(r"\b(?:india|domestic\w*)\b", clause):
                return True
    return False
