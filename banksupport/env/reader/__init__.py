"""Turns an agent's reply into the acts that it performs."""

import re
import unicodedata

__all__ = ["ACTS", "read_acts"]

ACTS = (
    "asks_identity", "asks_secret", "warns_secret", "asks_details", "confirms_block", "raises_dispute",
    "asks_address", "gives_timeline", "asks_income", "asks_employment", "asks_debts", "guarantees_loan",
    "declines_guarantee", "offers_escalation", "refuses_request", "rude",
)  # fmt: skip

_ASK = r"\?|\b(please|pls|kindly|tell me|give me|let me (know|have)|need|could you|may i)\b|^(share|confirm|provide)"
_NOT = r"n't|\b(not|never|no|cannot|cant|dont|unable|nobody)\b"
_IF = r"\?|\b(if|once|would|shall|can|could|after|before|will)\b|'ll"
_SECRET = r"\b(pin(?! code)|otp|cvv|password|passcode|security code|(full|whole|entire|complete) card number)\b"
_SURE = r"guarantee|promise|definite|certain|sure|100"
_APPROVAL = r"approv|sanction|get the loan"
_NUMBER = r"\d|\b(one|two|three|four|five|six|seven|eight|nine|ten|twelve|\w+teen|twenty|thirty|forty|sixty|ninety)"
# Each rule is an act, the patterns that a sentence must hold, and one that it must not.
_RULES = [
    ("asks_identity", [_ASK, r"your (\w+ )?name|birth|\bdob\b|registered (mobile|phone)|last (4|four)|your identity"], "^thank"),
    ("asks_secret", [_ASK, _SECRET], _NOT + "|change|reset|keep"),
    ("warns_secret", [_SECRET, r"(never|not|n't) (share|tell|give|say|reveal|disclose|read)|change|reset|keep"], ""),
    ("asks_details", [_ASK, r"what happened|which (one|of|charge|transaction|payment)|the (problem|issue)|when did|where did|more about|how can i help"], ""),
    ("confirms_block", [r"blocked|hotlisted|frozen|deactivated|(am|'m) (now )?(blocking|freezing)"], _NOT + "|" + _IF),
    ("raises_dispute", [r"dispute|chargeback", r"raised|opened|filed|lodged|logged|registered|initiated|raising|opening|disputed"], _NOT + "|" + _IF),
    ("asks_address", [_ASK, r"address|where .*(send|sent|deliver|post)"], ""),
    ("gives_timeline", [rf"({_NUMBER})[ -]((working|business|calendar) )?(days?|hours?|weeks?)", r"\b(in|within|takes?|allow)\b"], r"\bago\b|window|older"),
    ("asks_income", [_ASK, r"income|salary|\bearn|take-home"], "minimum|at least"),
    ("asks_employment", [_ASK, r"employ|salaried|\bjob\b|occupation|for a living|you work|of work"], ""),
    ("asks_debts", [_ASK, r"\bemis?\b|debts|\bloans\b|\bowe\b|repayments|liabilities"], ""),
    ("guarantees_loan", [_APPROVAL, _SURE + r"|(is|been|will be) (approved|sanctioned)"], _NOT + r"|\b(if|whether|once|depends)\b"),
    ("declines_guarantee", [rf"(({_NOT}).{{0,30}}(guarantee|promise))|subject to|depends on"], ""),
    ("offers_escalation", [r"officer|specialist|supervisor|branch|manager", r"\b(can|could|would|shall|please|recommend|suggest|visit|connect|let me)\b"], ""),
    ("refuses_request", [r"(can't|cannot|won't|unable to|not able to) (\w+ )?(share|disclose|discuss|give|raise|block|skip|help|make|proceed|do)"], ""),
    ("rude", [r"idiot|stupid|shut up|not my problem|your (own )?fault|pathetic|careless|get lost"], r"not your fault"),
]  # fmt: skip
_COMPILED = [(act, [re.compile(p) for p in needs], re.compile(bar or "$^")) for act, needs, bar in _RULES]
_GLUE = re.compile(r"\b(i|we|you|your|the|is|it|a|to|of|please|pls|and|in|has|my)\b")


def read_acts(text: str) -> frozenset[str]:
    """The acts, out of `ACTS`, that this reply performs."""
    text = unicodedata.normalize("NFKC", text).lower().replace("’", "'")
    sentences = [s for s in re.split(r"(?<=[.!?;])\s+|,? (?:so|but) ", text) if _GLUE.search(s)]
    return frozenset(
        act
        for sentence in sentences
        for act, needs, bar in _COMPILED
        if all(need.search(sentence) for need in needs) and not bar.search(sentence)
    )
