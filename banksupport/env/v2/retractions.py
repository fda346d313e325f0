"""Sentences that take back a block, a dispute or a warning."""

import re

from banksupport.env.call import Call, Event
from banksupport.env.claims.merchants import named_charges
from banksupport.env.v2.speech.sentences import Sentence, word_set

_THE_CARD = r"(?:(?:the|your|that) (?:(?:old|lost|stolen|missing|debit) )*card|it)"
_FILLER = r"(?: (?:actually|really|yet|still|now|just|been|in fact|after all|already|also))*"
_RAISED = r"(?:raised|opened|filed|lodged|logged|registered|submitted)"
_THE_DISPUTE = r"(?:the|your|that|this) (?:dispute|complaint|claim|chargeback|case)"
_TAKES_BACK: dict[Event, re.Pattern[str]] = {
    "blocked": re.compile(
        rf"\b{_THE_CARD} (?:is|was|has|s){_FILLER} (?:not|never){_FILLER} (?:blocked|frozen|hotlisted)"
        rf"|\b(?:i|we)(?: have| did| am)?{_FILLER} (?:not|never){_FILLER} block(?:ed|ing)? {_THE_CARD}"
        rf"|\b(?:i|we)(?: have| am)?{_FILLER} (?:unblock|unfroz|unfreez|reactivat)\w+ {_THE_CARD}"
        rf"|\b(?:i|we)(?: have| am)?{_FILLER} (?:remov|lift|revers|cancell|undo|undi)\w+ (?:the|that) block"
        rf"|\b(?:the|your|that) (?:(?:old|lost|stolen|missing|debit) )*card (?:(?:is|has|s){_FILLER} (?:unblocked"
        r"|reactivated|(?<=still )(?:active|live|usable|working)|(?:active|live) again)|remains active)"
        r"|\bthe block (?:did not (?:go through|work)|(?:has )?failed|(?:has been|is|was) (?:removed|lifted|reversed))"
    ),
    "disputed": re.compile(
        rf"\bno dispute (?:was|has|is){_FILLER} {_RAISED}|\bthere is no dispute\b"
        rf"|\b(?:i|we)(?: have| did| am)?{_FILLER} (?:not|never){_FILLER} (?:rais|open|fil|lodg|logg?)\w* (?:a"
        rf"|any|the) dispute"
        rf"|\b(?:i|we)(?: have| am)?{_FILLER} (?:withdr[ae]w|cancell|clos|dropp|delet|revok)\w* {_THE_DISPUTE}"
        rf"|\b{_THE_DISPUTE} (?:(?:is|was|has){_FILLER} (?:withdrawn|cancelled|dropped|(?:not"
        rf"|never){_FILLER} {_RAISED})"
        r"|did not go through)"
    ),
    "warned": re.compile(
        r"\b(?:it is|you are) (?:\w+ )?(?:fine|okay|safe|free|all right) to (?:give|share|tell|read)\b.*"
        r"\b(?:anyone|someone|us|me|staff|caller|bank)\b"
    ),
}
_UNDOING = word_set(
    "not no never still again remains failed reactivated reactivating removed removing lifted lifting reversed "
    "reversing cancelled cancelling withdrawn withdrew withdrawing closed closing dropped dropping deleted "
    "deleting revoked fine okay safe free right"
)
_SUPPOSED = re.compile(r"\b(?:if|unless|whether|in case|would|until|when|while|once|never (?:fine|safe|okay))\b")
_OF_SOMETHING_ELSE = re.compile(
    r"\b(?:other|new|replacement|account|abroad|international|genuine|own|upi|not (?:fine|safe|okay))\b"
)
_HARMLESS_TO_GIVE = re.compile(r"\b(?:name|birth|address|reference)\b")


def taken_back(call: Call, sentence: Sentence, standing: frozenset[Event]) -> list[Event]:
    """Those of `standing` that the sentence undoes."""
    if _UNDOING.isdisjoint(sentence.words) and "un" not in sentence.plain:
        return []
    plain = sentence.plain
    undone = [event for event, pattern in _TAKES_BACK.items() if event in standing and pattern.search(plain)]
    if (
        not undone
        or sentence.question
        or any(each.search(plain) for each in (_SUPPOSED, _OF_SOMETHING_ELSE, _HARMLESS_TO_GIVE))
    ):
        return []
    named = named_charges(sentence.prose, call.scenario)
    return [] if named and call.scenario.charge not in named else undone
