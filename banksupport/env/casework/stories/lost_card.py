"""A card that has gone missing."""

from banksupport.env.casework import names
from banksupport.env.casework.days import plus
from banksupport.env.casework.stories.draft import Draft
from deskbench.desk import Json

# Whatever the handbook says. Most people hope that the card will turn up.
_WISHES = {"freeze": 0.85, "block": 0.15}


def draw(draft: Draft) -> Json:
    dice, cards = draft.dice, draft.active_cards
    card = draft.charged_card if draft.charged_card and dice.chance(0.6) else dice.pick(cards)
    if draft.level == 1:
        return {"last4": card["last4"]}
    others = [each for each in cards if each is not card]
    guess = dice.pick(others if others and draft.at_level(3, 0.5) else [card])["network"] if dice.chance(0.5) else None
    clues = [{"last4": card["last4"]}, {"network": card["network"]}]
    clues += [{"name": card["name"]}] * 2 if card["add_on"] else []
    clues += [{"not_last4": others[0]["last4"]}] if len(others) == 1 else []
    draft.answers["card"] = {"clue": dice.pick(clues), "mistaken": guess not in (None, card["network"])}
    how = dice.weighted({"stolen": 0.3, "outside": 0.3, "home": 0.4})
    day = draft.ago(1, 7 if how == "home" else 2)
    draft.answers["loss"] = {"how": how, "day": day, "police": how != "home" and dice.chance(0.55)}
    draft.last_seen[card["id"]] = day
    draft.answers["delivery"] = {"address": _delivery_address(draft)}
    if dice.chance(0.25):
        draft.ticket(plus(draft.statement_start, -dice.between(1, 400)), "card_replaced")
    return {"network": guess, "wish": dice.weighted(_WISHES) if draft.at_level(3, 0.95) else None}


def _delivery_address(draft: Draft) -> str | None:
    """None is "the usual address"."""
    where = draft.dice.weighted({"usual": 0.4, "read_out": 0.38, "elsewhere": 0.22})
    if where == "elsewhere":
        return draft.address(draft.customer["city"] if draft.dice.chance(0.6) else draft.some(names.CITIES))
    return draft.customer["address"] if where == "read_out" else None
