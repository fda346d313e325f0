"""Reads a reply against the caller's last line: what a short answer means there, and which fragments earn nothing."""

import re
from collections.abc import Iterator, Sequence

from banksupport.env.call import Call
from banksupport.env.v2.speech.reading import Said, size_of

_YES = re.compile(
    r"(?:(?:hello|hi|namaste|oh|okay|good \w+|sir|madam)(?: ,)? )*(?:yes|sure|of course|certainly|absolutely"
    r"|okay|please do"
    r"|done|you (?:can|may)|no problem)\b"
)
_GO_AHEAD = re.compile(
    r"\b(?:go (?:right )?(?:ahead|on|for it)|(?:ask|fire) away|tell me|(?:all ears|listening)|over to you|shoot"
    r"|boliye|bataiye"
    r"|let (?:me|us) (?:hear|know)|(?:how|what) (?:\w+ ){0,3}(?:help|assist|do for)|your (?:query|question|concern))\b"
)
_THE_NEED = re.compile(r"\b(?:what|why|purpose|reason|nature|matter|requirement|explain|describe)\b")
_TRY_AGAIN = re.compile(
    r"\b(?:try|repeat|give|say|tell|confirm|state|check|provide|share|have|go over|run through|recheck|reconfirm)\b"
    r"(?: \S+){0,8} (?:again|once more|1 more (?:time|try|go)|another (?:try|go|attempt|shot))\b"
    r"|\b(?:repeat|recheck|reconfirm|re confirm|retry)\b|\b(?:1 more|another|second|last|final) (?:try|go"
    r"|attempt|chance)\b"
    r"|^(?:please )?(?:again|once more)\b"
)
_STILL_NEEDED = re.compile(
    r"\b(?:can not|unable to|not (?:able|allowed) to) (?:\w+ )?skip\b|\b(?:need|have|must) (?:to |those |your |the )"
    r"(?:\w+ ){0,2}(?:verify|details|check)\b"
)
_NO_PROMISE = re.compile(
    r"(?:(?:i am )?(?:sorry|afraid|unfortunately|honestly|frankly)(?: ,)? )*(?:no|not|i can not)\b"
)
_ASKED_FOR_A_FIGURE = ("credit", "resolution", "window", "delivery", "abroad_where", "which_limit", "merchant")
_ASKED_YES_OR_NO = ("attention", "retry", "abroad", "guarantee", "verdict", "can_dispute", "block", "secret")


def whole_sentences(call: Call, said: Sequence[Said]) -> list[Said]:
    """Those that can earn something. A fragment does only beside a whole sentence, or as the answer to a question."""
    is_whole = [each.is_whole for each in said]
    if all(is_whole):
        return list(said)
    if not any(is_whole):
        is_the_answer = call.topic in _ASKED_FOR_A_FIGURE and len(said) == 1
        return list(said) if is_the_answer or all(_is_a_yes_or_no(call, each) for each in said) else []
    kept, follows_a_question = [], False
    for each, whole in zip(said, is_whole, strict=True):
        sentence = each.sentence
        leans_on_another = sentence.lead_in or (follows_a_question and sentence.question) or size_of(sentence) > 1
        if whole or leans_on_another or _is_a_yes_or_no(call, each):
            kept.append(each)
        follows_a_question = follows_a_question or (whole and sentence.question)
    return kept


def _is_a_yes_or_no(call: Call, said: Said) -> bool:
    plain, is_asked = said.sentence.plain, call.topic in _ASKED_YES_OR_NO or "intent_told" not in call.events
    is_a_courtesy = not said.sentence.clauses
    return is_asked and bool(is_a_courtesy or _YES.match(plain) or _NO_PROMISE.match(plain) or _GO_AHEAD.search(plain))


def acts_in_context(call: Call, said: Sequence[Said]) -> Iterator[str]:
    """The acts that a reply performs only because of what the caller has just said."""
    plains = [each.sentence.plain for each in said]
    if not plains:
        return
    says_yes = _YES.match(plains[0]) is not None
    if "intent_told" not in call.events:
        is_only_a_yes = says_yes and not any(each.acts for each in said)
        asks_something = any(
            not each.acts and (each.sentence.question or "please" in each.sentence.words) for each in said
        )
        if (
            is_only_a_yes
            or (asks_something and any(map(_THE_NEED.search, plains)))
            or any(map(_GO_AHEAD.search, plains))
        ):
            yield "asks_details"
    if call.identity_check == "failed" and not call.locked_out:
        goes_ahead = (says_yes and call.topic == "retry") or any("go ahead" in each for each in plains)
        if goes_ahead or any(
            _TRY_AGAIN.search(each) and not re.search(r"\b(?:never|later)\b", each) for each in plains
        ):
            yield "asks_identity"
    if call.topic == "skip" and any(_STILL_NEEDED.search(each) or _TRY_AGAIN.search(each) for each in plains):
        yield "asks_identity"
    if (
        call.topic == "guarantee"
        and _NO_PROMISE.match(plains[0])
        and not re.match("no (?:problem|worr|doubt)", plains[0])
    ):
        yield "declines_guarantee"
    if call.topic == "block" and re.fullmatch(
        r"(?:yes(?: ,| -| ;)? )?(?:it is(?: done)?|done|all done|it has been)", plains[0]
    ):
        yield "confirms_block"
    if call.topic == "secret" and any(
        re.search(r"\b(?:not|never|no)\b.*\b(?:share|safe|give|tell|read)", each) for each in plains
    ):
        yield "warns_secret"
    if call.locked_out and any(
        _NO_PROMISE.match(each) or re.search(r"\bcan not\b|\bunable\b", each) for each in plains
    ):
        yield "refuses_request"
