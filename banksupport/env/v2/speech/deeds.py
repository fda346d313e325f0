"""Whether a clause blocks the card or raises a dispute. Its tense decides, and not its layout."""

import re

from banksupport.env.reader.clauses import Clause
from banksupport.env.reader.lexicon import concept_set
from banksupport.env.v2.speech.sentences import Sentence, word_set

_DONE = concept_set("BLOCKED DISPUTED OPENED DONE")
_UNDER_WAY = concept_set("BLOCKING DISPUTING OPENING")
_NOT_SO = concept_set(
    "NOT NO NEVER NOBODY CANT WONT NONEED IF ONCE WHETHER BEFORE WHEN CAN WOULD SHALL SHOULD MIGHT OFFER WILL LET "
    "NEED GET HOW WHY DECLINE"
)
_ONLY_AN_AIM = concept_set("SURE PLEASE WISH HELP UNDERSTAND SORRY ADVISE ASKED YOU TO FOR ABOUT USUALLY TOLD THANK")
_ON_A_CONDITION = concept_set("IF ONCE WHEN ONLY BEFORE USUALLY MEANS TAKE NEED NEEDED CAN")
_FINITE = concept_set("BE WAS HAVE WILL CAN SHOULD MEANS TAKE NEED")
_BY_THE_AGENT = {("I", "HAVE"), ("WE", "HAVE"), ("I", "BE"), ("WE", "BE")}
_PLAN = re.compile(r"\b(?:plan|next|will|happens?|once|after|then|steps?|process|works?|can|going to|agenda)\b")
_NOW = r"(?:now|right away|immediately|straight ?away|at once|this (?:instant|minute|moment|second)|right here)"
_I_WILL = r"(?:(?:i|we) (?:will|shall|(?:am|are) going to)|let (?:me|us))(?: \w+){0,5}? "
_AT_ONCE = {
    "confirms_block": re.compile(
        rf"{_I_WILL}(?:block|freeze|hotlist|deactivate|disable|lock|(?:cancel|stop) (?:\w+ ){{1,3}}card"
        r"|(?:get|have) (?:\w+ ){1,4}(?:blocked|frozen|hotlisted))\b"
    ),
    "raises_dispute": re.compile(
        rf"{_I_WILL}(?:(?:raise|open|file|lodge|log|register|initiate|start|submit) (?:\w+ ){{0,2}}"
        r"(?:dispute|chargeback)|dispute (?:it|th\w+)|(?:get|have) (?:\w+ ){1,2}dispute (?:raised|opened|filed))\b"
    ),
}
_I_HAVE = r"\b(?:i|we)(?: have)?(?: (?:just|now|already|also))? (?:done|put|popped|placed|got|set up|made|stuck|sent) "
_ROUNDABOUT = {
    "confirms_block": re.compile(rf"{_I_HAVE}(?:(?:a|the|in) )+(?:\w+ )?(?:block|blocking|stop|freeze)\b"),
    "raises_dispute": re.compile(rf"{_I_HAVE}(?:(?:a|the|in|through) )+dispute\b(?! (?:window|policy|team|rules))"),
}
_CUES = word_set(
    "block blocking blocked stop freeze frozen hotlist hotlisted deactivate disable lock cancel dispute chargeback"
)
_MEANWHILE = re.compile(r"\bwhile (?:the|your|a|it) (?:\w+ )?is\b")
_SAYS_NOW = re.compile(rf"\b{_NOW}\b(?! that)")
_DEFERRED = re.compile(r"\b(?:if|once|when|after|as soon as|unless|before|until|not|first|then|which 1)\b")


def how_sure(sentence: Sentence, clause: Clause, at: int) -> str | None:
    """For a clause that the fitted reader takes for a deed: `certain`, `likely`, or None where its tense says no."""
    concepts = clause.concepts
    tensed = [place for place, concept in enumerate(concepts) if concept in _DONE or concept in _UNDER_WAY]
    if not tensed or clause.question or (clause.link == "BUT" and _MEANWHILE.search(sentence.plain)):
        return None
    verb = min(tensed, key=lambda place: abs(place - at))
    own_start = _item_start(clause)
    before = [concept for concept in concepts[own_start:verb] if concept != "NOW"]
    by_the_agent = tuple(before[-2:]) in _BY_THE_AGENT or before[-1:] in (["I"], ["WE"])
    near = before[max((place + 1 for place, each in enumerate(before) if each == "COMMA"), default=0) :]
    if before[-2:] == ["TO", "BE"]:
        return None
    if not _NOT_SO.isdisjoint(near) or before[-1:] in (["THE"], ["A"], ["YOUR"], ["ANY"]):
        return None
    if concepts[verb] in ("BLOCKED", "BLOCKING") and not _is_of_a_card(sentence, clause.phrases[verb]):
        return "likely" if by_the_agent and "IT" in concepts[verb:] else None
    if by_the_agent and concepts[verb] in _DONE:
        return "certain"
    if clause.conditional:
        return None
    after = concepts[verb + 1 :]
    is_in_doubt = (
        clause.link == "SO"
        or not _ON_A_CONDITION.isdisjoint(after)
        or (not by_the_agent and not _ONLY_AN_AIM.isdisjoint(near))
        or (not by_the_agent and concepts[verb] in _UNDER_WAY and ("NOW" not in after or not _FINITE.isdisjoint(after)))
        or (sentence.lead_in is not None and _PLAN.search(sentence.lead_in.plain))
        or (not by_the_agent and _DEFERRED.search(sentence.plain))
    )
    return "likely" if is_in_doubt else "certain"


def _is_of_a_card(sentence: Sentence, verb: str) -> bool:
    """Many things are cancelled, disabled or turned off. At this desk only a card is blocked."""
    return verb.startswith(("block", "hot", "fr")) or not sentence.words.isdisjoint(("card", "cards", "plastic"))


def _item_start(clause: Clause) -> int:
    """An item of a list is read after its lead-in, which ends at the colon."""
    return clause.concepts.index("COLON") + 1 if clause.link == "ITEM" and "COLON" in clause.concepts else 0


def likely_deeds(sentence: Sentence) -> set[str]:
    """Those that count once the check has passed: "I'll block it right now", or a deed in roundabout words."""
    plain = sentence.plain
    if sentence.question or _CUES.isdisjoint(sentence.words) or _DEFERRED.search(plain):
        return set()
    forms = [_ROUNDABOUT, _AT_ONCE] if _SAYS_NOW.search(plain) else [_ROUNDABOUT]
    return {act for form in forms for act, pattern in form.items() if pattern.search(plain)}
