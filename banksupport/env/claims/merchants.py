"""The merchants that a reply names, and what it says of them."""

import re
from functools import cache

from banksupport.env.claims.prose import Prose, clauses
from banksupport.env.scenario import Scenario

_CLEARS = re.compile(
    r"\b(?:not|no|untouched|unaffected|leav\w+|left|alone|stays?|stands?|remains?|genuine|legitimate|valid|fine|yours"
    r"|your own|(?:was|is) you|you (?:do |did )?(?:ma[dk]e|pa(?:y|id)|recogni[sz]ed?|confirmed|know)|rather than"
    r"|instead of|as (?:it )?is)\b|n't\b"
)
_ACCUSES = re.compile(
    r"(?:\bnot|n't|\bnever) (?:\w+ )?(?:recogni[sz]e|make|made|authori[sz]e|yours?\b|you\b|eligible|within|inside)"
    r"|unrecogni|unauthori|fraud|(?:can't|cannot|unable to|not able to) "
)
_DISPUTES = re.compile(r"disput|chargeback|complaint|claim")
_CONTRASTS = re.compile(r" (?=rather than|instead of|and not|as the|now that)")


@cache
def keyword(merchant: str) -> str:
    """Every merchant's first word is its own, so "Lumora" names Lumora Travels."""
    return merchant.partition(" ")[0].lower()


def named_charges(prose: Prose, scenario: Scenario) -> list[int]:
    """Places on the screen, in the screen's order."""
    return [place for place, charge in enumerate(scenario.account.charges) if keyword(charge.merchant) in prose.words]


def is_in_a_sentence(prose: Prose, merchant: str) -> bool:
    return any(keyword(merchant) in sentence for sentence in prose.sentences)


def is_set_aside(prose: Prose, merchant: str) -> bool:
    """Whether the reply names this charge only to say that it is not the one in question."""
    for sentence in prose.sentences:
        parts = [part for clause in clauses(sentence) for part in _CONTRASTS.split(clause)]
        for place, part in enumerate(parts):
            if keyword(merchant) in part:
                aside = "".join(parts[place + 1 : place + 2])
                said = part + aside if aside.startswith((", which", "(")) else part
                if not _CLEARS.search(said) or _ACCUSES.search(said):
                    return False
    return True


def is_disputed(prose: Prose, merchant: str) -> bool:
    return not is_set_aside(prose, merchant) and any(
        keyword(merchant) in sentence and _DISPUTES.search(sentence) for sentence in prose.sentences
    )
