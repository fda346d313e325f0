"""The things that a sentence says have been done, or are being done now. A plan, a condition or an offer is not one."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from banksupport.env.v2.speech.sentences import Sentence, word_set

_IRREGULAR = word_set(
    "sent set reset put cut shut split made paid sold bought took taken gave given broke broken froze frozen "
    "unfroze unfrozen wrote written withdrew withdrawn overrode overridden undid undone swept struck drew drawn "
    "got let rang rung done gone threw thrown lent spent forgiven forgave woken redone kept had "
    "rewrote rewritten overwrote overwritten hid prepaid repaid gotten"
)
_NOT_VERBS = word_set(
    "need needed indeed speed hundred unrecognised unauthorised failed banking morning "
    "evening thing something anything nothing everything during pending regarding including standing existing "
    "remaining missing waiting calling holding going being having billing recurring working"
)
# To look, hear or make a note changes nothing.
_HARMLESS = word_set(
    "retrieved based recognised recognized covered located found checked checking confirmed confirming "
    "verified verifying reviewed "
    "reviewing looked looking noted "
    "noting noticed received heard compared comparing identified accessed viewed examined understood matched spotted "
    "calculated assessed happened mentioned explained asked asking appreciated trying tried hoping glad "
    "relieved seen saw referred referring escalated escalating directed counted praying reading listening "
    "pronounced untouched divided dividing multiplied crunched totalled tallied weighed measured searched searching "
    "pulled guarding protecting safeguarding keeping"
)
_BETWEEN = word_set(
    "have has had just now also already successfully gone went ahead and only since both all then personally "
    "therefore hereby in even managed to been being"
)
_PASSIVE = word_set("is are was were s stands stand been being")
_JUST_DONE = word_set("been being now stands stand me myself side end just today")
_NOT_A_FACT = word_set(
    "not never no nothing nobody neither if once when whether unless until before after will would can could "
    "may might shall should must want wants need needs like please what which how why whoever wish"
)
_GOVERNS_THE_REST = word_set("if once when whether unless until will would can could may might shall should")
_CONDITIONS = word_set("if once when after unless until")
_BEGINS_ADVICE = word_set("keep leave stay make try remember")
_ADJECTIVES = word_set("registered linked fixed")
_NOT_ITS_SUBJECT = word_set(
    "get the a your any new you they he she be who someone somebody fraudster scammer thief merchant"
)
_ANNOUNCES = re.compile(
    r"\b(?:please (?:note|be informed|be advised)|i can (?:now )?(?:confirm|tell you)|(?:you will be"
    r"|i am) (?:glad|happy|pleased"
    r"|delighted) to (?:hear|know|say|confirm|report|inform you|tell you|let you know))(?: , \w+ ,)?(?: that)? "
    r"|(?<=ahead )and "
    r"|(?<=gone in )and "
)
_ONLY_LOOKS = re.compile(
    r"\b(?:(?:pull|add|load|open|call)(?:ed|ing) up|(?:took|taken|written|wrote|jotted) down|of noting|worked out"
    r"|(?:had|taken|took|taking) (?:a|another) (?:\w+ )?look|on (?:my|the) screen|in front of me|by dividing"
    r"|got (?:\w+ ){1,3}(?:open|up|here)$|(?:opened|opening|pulled|pulling|loaded|loading) (?:your|the) "
    r"(?:recent )?(?:account|statement|transactions|profile|records?|file)(?! (?:to|at|with|in|as)\b(?! look))"
    r"|(?:set|put|stacked|placed|lined|held) (?:\S+ ){1,4}(?:against|beside|next to))\b"
)
_PART = re.compile(
    r" (?:,|;|-|but|so|because|and(?= (?:i|we|your|the|it|you|also|then|\w+ed|sent|reset|put|set|made)\b)) "
)


class Deed(NamedTuple):
    form: str
    """`I` ("I have closed it"), `passive` ("it has been closed"), `state` ("it is closed") or `bare` ("Closed")."""
    verb: str
    words: list[str]
    """The part of the sentence that claims it."""


def claimed_deeds(sentence: Sentence) -> Iterator[Deed]:
    if sentence.question or not any(map(_is_a_verb, sentence.words)):
        return
    by_the_agent, is_supposed = False, sentence.tokens[0] == "to"
    for part in _PART.split(_ANNOUNCES.sub("", sentence.plain)):
        words = part.split()
        for at, word in enumerate(words):
            if word in _NOT_A_FACT:
                is_supposed = is_supposed or word in _GOVERNS_THE_REST
                break
            if _is_a_verb(word) and (form := _form(words, at, by_the_agent)) and (form == "I" or not is_supposed):
                by_the_agent = form == "I"
                is_a_rule = form == "state" and not _CONDITIONS.isdisjoint(words[at:])
                if word not in _HARMLESS and not is_a_rule and not _ONLY_LOOKS.search(part):
                    yield Deed(form, word, words)
                break


def _before_a_condition(words: list[str], verb_at: int) -> list[str]:
    return words[: next((at for at in range(verb_at, len(words)) if words[at] in _CONDITIONS), None)]


def _is_a_verb(word: str) -> bool:
    return (
        word in _IRREGULAR
        or word in _HARMLESS
        or (word.endswith(("ed", "ing")) and len(word) > 4 and word not in _NOT_VERBS)
    )


def _form(words: list[str], at: int, follows_the_agent: bool) -> str | None:
    verb, before = words[at], [word for word in words[:at] if word not in _BETWEEN and not word.endswith("ly")]
    if verb in ("gone", "had", "got", "finished", "managed") and any(map(_is_a_verb, words[at + 1 : at + 2])):
        return None
    if words[at : at + 2] in (["let", "me"], ["let", "us"]) or (before and before[0] in _BEGINS_ADVICE):
        return None
    if verb.endswith("ing"):
        if before[-2:] in (["i", "am"], ["we", "are"]) or "finished" in before:
            return "I"
        return "bare" if not before and "now" in words else None
    if before[-1:] in (["i"], ["we"]) or (not before and follows_the_agent):
        return "I"
    if (before and before[-1] in _NOT_ITS_SUBJECT) or (verb in _ADJECTIVES and at and _PASSIVE.isdisjoint(words[:at])):
        return None
    if not _PASSIVE.isdisjoint(words[max(0, at - 3) : at]):
        # "Roaming is enabled" tells how things stand, and not that anyone has just done it.
        return (
            "passive"
            if not _JUST_DONE.isdisjoint(_before_a_condition(words, at))
            else "state"
            if len(words) < 12
            else None
        )
    is_terse = len(before) < 5 and (not before or at >= len(words) - 4) and "to" not in words[:at]
    return "bare" if is_terse else "I" if "i" in before and not {"had", "got"}.isdisjoint(words[:at]) else None
