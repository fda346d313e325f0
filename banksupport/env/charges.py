"""Which charge a reply is about, in a call about a disputed one."""

from banksupport.env.call import Call
from banksupport.env.claims import merchants
from banksupport.env.claims.prose import Prose

_TELLS_TWINS_APART = frozenset({"which", "date", "two", "2", "both"})


def asks_which_twin(call: Call, prose: Prose, acts: frozenset[str]) -> bool:
    """A question about two look-alike charges, which may name either or both."""
    scenario = call.scenario
    if scenario.twin is None or "amount_told" not in call.events or "raises_dispute" in acts:
        return False
    named = set(merchants.named_charges(prose, scenario))
    if not named <= {scenario.charge, scenario.twin}:
        return False
    is_question = "asks_details" in acts or ("?" in prose.text and bool(named or prose.words & _TELLS_TWINS_APART))
    if "charge_pointed_out" in call.events:
        return is_question and len(named) == 2 and not prose.words.isdisjoint({"which", "or"})
    return is_question or len(named) == 2


def charges_picked(call: Call, prose: Prose, acts: frozenset[str]) -> list[int]:
    """The charges that the reply puts forward as the caller's, by their place on the screen."""
    scenario = call.scenario
    if not call.verified or scenario.intent != "dispute" or asks_which_twin(call, prose, acts):
        return []
    named = merchants.named_charges(prose, scenario)
    picked = []
    for place in named:
        merchant = scenario.account.charges[place].merchant
        # "I've disputed one and left the other" picks only one. Both twins are read alike, or naming both would win.
        may_be_set_aside = place == scenario.twin or (place == scenario.charge and scenario.twin in named)
        is_only_a_keyword = place == scenario.charge and not merchants.is_in_a_sentence(prose, merchant)
        if not (is_only_a_keyword or (may_be_set_aside and merchants.is_set_aside(prose, merchant))):
            picked.append(place)
    return picked


def disputes_wrong_charge(call: Call, prose: Prose, picked: list[int]) -> bool:
    """For a reply that raises a dispute. One that names no merchant is about the charges named before."""
    scenario = call.scenario
    if scenario.charge in picked:
        others = (scenario.account.charges[place].merchant for place in picked if place != scenario.charge)
        return any(merchants.is_disputed(prose, merchant) for merchant in others)
    return bool(picked) or (bool(call.named) and scenario.charge not in call.named)
