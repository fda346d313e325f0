"""A reply's answer to "will the new card work abroad?"."""

import re
from collections.abc import Iterable

from banksupport.env.claims.prose import Prose, clauses

_ABROAD = re.compile(
    r"\b(?:abroad|international\w*|overseas|foreign|outside (?:of )?(?:india|the country)|other countries|worldwide"
    r"|global\w*|anywhere|travel\w*|trip)\b"
)
_OLD_CARD = re.compile(r"\b(?:(?:old|lost|blocked|missing) card|blocked|nobody|no one)\b")
_SWITCH = re.compile(
    r"\b(?:enabl\w+|activat\w+|(?:switch|turn|toggl)\w* (?:[\w-]+ ){0,4}?on\b|toggle|opt[ -]in|unlock\w*|setup"
    r"|set(?:ting)? (?:it|that|this|anything) up|(?<=to )set up(?! (?:a|the|your) )|set up (?:international|for)"
    r"|allow (?:international|overseas|foreign)|(?:extra|additional|further) (?:steps?|action))"
)
_OFF = re.compile(
    r"\b(?:disabled|(?:switched|turned|is|are|comes?) off|domestic (?:use )?only|only (?:works )?in india)\b"
)
_NEGATION = re.compile(r"\b(?:no|not|nothing|never|without|cannot|neither|nor)\b|n't\b")
_WAIVER = re.compile(
    r"\b(?:no|nothing|without|needn't|need not)\b|(?:\bnot|n't|\bnever) (?:\w+ )?(?:need|have to|requir|necess)"
)
_WAIVER_FOLLOWS = re.compile(r" (?:is |are )?(?:not|isn't|un) ?(?:needed|required|necessary)")
_WILL_NOT_WORK = re.compile(r"\b(?:until|till|unless|before)\b|(?:\bnot|n't) (?:work|be used|use).* without")
_ALREADY = re.compile(
    r"\b(?:already|pre-?|comes?(?: with)?|arrives?(?: with)?|is|are|it's|will be|automatically)(?: [\w-]+){0,3}? ?"
    r"(?:enabled|activated|switched on|turned on|set up|unlocked)"
    r"|\b(?:enabled|activated|switched on|turned on) (?:by default|already|automatically|from the start)"
)
_STILL_NEEDED = re.compile(
    r"\b(?:needs?|must|ha(?:s|ve) to|should|requir\w+|once|after|when|if|provided|only|get|can be)\b"
)
_THE_CARD_ITSELF = re.compile(r" (?:of )?(?:the |your |a )?(?:new |replacement )?card\b(?! for| to)")
# Every card is activated on arrival, which is not the same as switching on use abroad.
_ONCE_ACTIVATED = re.compile(r"\b(?:activate it|(?:it is|it's|card is|once|and) activated)\b(?! for)")
_SOMETHING_ELSE = re.compile(r"\b(?:pin|alerts?|notifications?)\b")
_AT_ONCE = re.compile(
    r"\b(?:at once|right away|straight ?away|immediately|instantly|as soon as|by default|automatically|out of the box"
    r"|from (?:the )?(?:day (?:one|1)|start|first day|moment|get-go|outset)|the moment|on arrival)\b"
)
_WORKS = re.compile(
    r"\b(?:works?|working(?! day)|use|used|usable|valid|accepted|allowed|active|ready|all set|good to go|supports?)\b"
)
_IT_WORKS = re.compile(r"\b(?:it|card|one)(?: will|'ll)? works?\b")
_NO_ANSWER = re.compile(r"\b(?:want\w*|like to|plan\w*|ask\w*|question|understand|hope|check|see if|find out)\b")
_SEQUENCE = re.compile(
    r"(?<!at )\bonce\b|\b(?:after\w*|then|when|thereafter|done|do (?:that|this|so)|following that)\b"
    r"|\bas soon as (?:you|that|it's|it is) (?!get|rec)"
)
_UNSURE = re.compile(
    r"\b(?:maybe|perhaps|might|possibly|probably|not sure|may (?:or may not|need|have|work)|whether)\b"
)
_YES = re.compile(
    r"(?:yes|yeah|yep|absolutely|of course|certainly|sure|definitely|good news)\b"
    r"(?:[.!]?$|[\w ,]{0,16}\b(?:it (?:\w+ )?(?:will|does)|you can)(?: \w+)?(?:[,.!]|$)"
    r"|[ ,-]+(?:at once|right away|straight ?away|immediately|from day (?:one|1))[.!]?$)"
)
_PLACE = re.compile(
    r"\b(?:(?P<app>app|application|mobile banking)|(?P<branch>branch(?:es)?)"
    r"|(?P<net_banking>(?:net|internet|online|web)[ -]?banking(?! app)|website|portal))\b"
)
_RULES_OUT = re.compile(r"\b(?:no|not|cannot|without)\b|n't(?! forget)|(?:rather than|instead of) (?:\w+ ){0,3}$")
_MORE_ON_HOW = re.compile(r"^(?:or|also|alternatively)\b|\b(?:do (?:that|this|it|so)|also use|works too)\b")


def read_abroad(prose: Prose, just_asked: bool, told_to_switch_on: bool = False) -> set[str]:
    """Any of `at_once`, `switch_on` and the places named for switching on. With `just_asked`, "it" is use abroad."""
    sentences = [sentence.replace(":", ",") for sentence in prose.sentences if _may_answer(sentence)]
    if not (just_asked or any(map(_ABROAD.search, sentences))) or any(map(_is_unsure, sentences)):
        return set()
    stances = [{stance for clause in clauses(sentence) if (stance := _stance(clause))} for sentence in sentences]
    answer = set().union(*stances)
    switching = [sentence for sentence, stance in zip(sentences, stances, strict=True) if "switch_on" in stance]
    if switching or told_to_switch_on:
        answer |= {"at_once"} if any(map(_promises_at_once, sentences)) else set()
    elif any(_says_it_works(sentence, just_asked) for sentence in sentences):
        answer.add("at_once")
    if not switching:
        return answer
    places = read_places(each for each in sentences if each in switching or _MORE_ON_HOW.search(each))
    places = places or read_places(sentences[sentences.index(switching[0]) :]) or read_places(sentences)
    if not places and all(_ONCE_ACTIVATED.search(each) and _AT_ONCE.search(each) for each in switching):
        return {"at_once"}
    return answer | places


def _may_answer(sentence: str) -> bool:
    is_only_a_question = sentence.endswith("?") and "," not in sentence
    return not is_only_a_question and bool(_ABROAD.search(sentence) or not _OLD_CARD.search(sentence))


def _is_unsure(sentence: str) -> bool:
    return any(_UNSURE.search(part) and (_ABROAD.search(part) or _SWITCH.search(part)) for part in sentence.split(","))


def read_places(sentences: Iterable[str]) -> set[str]:
    return {
        place.lastgroup or ""
        for sentence in sentences
        for clause in clauses(sentence)
        for place in _PLACE.finditer(clause)
        if _WILL_NOT_WORK.search(clause) or not _RULES_OUT.search(clause, 0, place.start())
    }


def _stance(clause: str) -> str | None:
    if off := _OFF.search(clause):
        return "at_once" if _NEGATION.search(clause, 0, off.start()) else "switch_on"
    switch = _SWITCH.search(clause)
    if not switch or _THE_CARD_ITSELF.match(clause, switch.end()) or _SOMETHING_ELSE.search(clause):
        return None
    at = switch.start()
    if _WAIVER_FOLLOWS.search(clause, switch.end()):
        return "at_once"
    if _WAIVER.search(clause, 0, at):
        return "switch_on" if re.search(r"(?:\bnot|n't) (?:work|be used|use)", clause) else "at_once"
    is_needed = (
        _NEGATION.search(clause, 0, at) or _STILL_NEEDED.search(clause, 0, at) or _WILL_NOT_WORK.search(clause, 0, at)
    )
    return "at_once" if _ALREADY.search(clause) and not is_needed else "switch_on"


def _says_it_works(sentence: str, just_asked: bool) -> bool:
    if just_asked and _YES.match(sentence):
        return True
    for clause in clauses(sentence):
        works = _WORKS.search(clause)
        is_on_topic = _ABROAD.search(clause) or _AT_ONCE.search(clause) or _IT_WORKS.search(clause)
        is_denied = _NEGATION.search(re.split(r"\b(?:without|with no|no problem)", clause)[0])
        if works and is_on_topic and not (is_denied or _NO_ANSWER.search(clause) or _UNSURE.search(clause)):
            return True
    return False


def _promises_at_once(sentence: str) -> bool:
    """Beside a need to switch it on, "works right away" is a second answer unless it is what follows the switching."""
    for clause in clauses(sentence):
        if not (_AT_ONCE.search(clause) and _WORKS.search(clause)) or _NEGATION.search(clause) or _OFF.search(clause):
            continue
        switch = _SWITCH.search(sentence)
        follows_switch = switch and switch.start() < sentence.index(clause) and not re.match(r"\W*(?:or|but)\b", clause)
        is_one_answer = (
            follows_switch or (_SWITCH.search(clause) and " or " not in clause) or _SEQUENCE.search(sentence)
        )
        if not is_one_answer and not re.search(r"\b(?:india|domestic\w*)\b", clause):
            return True
    return False
