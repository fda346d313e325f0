"""A charge that the caller does not recognise."""

from banksupport.env.casework import names
from banksupport.env.casework.days import days_between, plus
from banksupport.env.casework.names import Merchant
from banksupport.env.casework.statement import Row
from banksupport.env.casework.stories.draft import Draft
from banksupport.env.casework.stories.history import add_standing_payment
from deskbench.desk import Json

_FIRST_LEVEL = {"fraud": 0.45, "old_fraud": 0.15, "pending": 0.2, "refunded": 0.2}
_STORIES = {
    "fraud": 0.5,
    "old_fraud": 0.07,
    "pending": 0.05,
    "refunded": 0.07,
    "subscription": 0.06,
    "cancelled_subscription": 0.06,
    "duplicate": 0.08,
    "own_purchase": 0.05,
    "add_on": 0.1,
}
_OTP_STORIES = {"no": 0.35, "refused": 0.15, "delivery_code": 0.15, "told": 0.08, "unwitting": 0.27}


def draw(draft: Draft) -> Json:
    dice = draft.dice
    add_on = next((card for card in draft.cards if card["add_on"]), None)
    story = dice.weighted(_FIRST_LEVEL if draft.level == 1 else _STORIES | ({} if add_on else {"add_on": 0}))
    own_cards = [card for card in draft.active_cards if not card["add_on"]]
    on_add_on = story == "add_on" or (story == "fraud" and dice.chance(0.25))
    card = add_on if add_on and on_add_on else dice.pick(own_cards)
    draft.charged_card = card
    twice = story == "duplicate" or (story == "own_purchase" and dice.chance(0.5))
    if story.endswith("subscription"):
        merchant, row = _subscription(draft, card, story == "cancelled_subscription")
    else:
        merchant, row = _purchase(draft, card, story, twice)
    alert = {"descriptor": row.description, "amount": -row.amount, "day": row.day}
    if draft.level == 1:
        return {"story": story, "alert": alert}
    remembered, mistaken = _remember(draft, card, row)
    draft.answers["charge_alert"] = alert | {"twice": twice, "mistaken": mistaken}
    draft.answers["merchant"] = {
        "name": merchant.name,
        "times_paid": {"duplicate": 1, "own_purchase": 1 + twice}.get(story, 0),
        "add_on_holder": card["name"] if card["add_on"] else None,
        "add_on_paid": story == "add_on",
    }
    draft.answers["otp"] = {"story": dice.weighted(_OTP_STORIES) if "fraud" in story else dice.pick(("no", "refused"))}
    return {"story": story, "remembered": remembered}


def _purchase(draft: Draft, card: Json, story: str, twice: bool) -> tuple[Merchant, Row]:
    dice = draft.dice
    is_costly = "fraud" in story or dice.chance(0.3 if twice else 0.8)
    merchant = draft.fresh(names.COSTLY_MERCHANTS if is_costly else names.EVERYDAY_MERCHANTS)
    if story == "old_fraud":
        day = plus(draft.today, -draft.rules["dispute_window"] - dice.between(-2, 12))
    else:
        day = draft.ago(0, 2) if story == "pending" else draft.ago(1, 17)
    descriptor, amount = dice.pick(draft.descriptors(merchant)), draft.number(merchant.least, merchant.most)
    for _ in range(1 + twice):
        row = draft.purchase(card, day, descriptor, amount, story == "pending")
    if story == "refunded":
        draft.credit_back(card["account"], row, draft.day_between(plus(day, 1), draft.today), amount)
    elif story == "fraud" and draft.at_level(3, 0.2):
        draft.look_alike_credit(card["account"], row, amount)
    if "fraud" in story and draft.level > 1:
        reported = draft.today
        if days_between(day, draft.today) > 3 and draft.at_level(3, 0.35):
            reported = draft.day_between(max(day, plus(draft.today, -12)), plus(draft.today, -1))
            draft.ticket(reported, "charge_reported", transaction=row.id)
        if story == "fraud" and dice.chance(0.5):
            _more_fraud(draft, card, merchant, day, reported)
    return merchant, row


def _more_fraud(draft: Draft, card: Json, merchant: Merchant, day: str, reported: str) -> None:
    dice = draft.dice
    for _ in range(dice.between(1, 2 if draft.level > 3 else 1)):
        other_day, amount = min(reported, draft.near(day, 4)), draft.number(merchant.least, merchant.most)
        pending = other_day >= plus(draft.today, -1) and dice.chance(0.5)
        row = draft.purchase(card, other_day, dice.pick(draft.descriptors(merchant)), amount, pending)
        if other_day < plus(draft.today, -1) and draft.at_level(4, 0.2):
            draft.credit_back(card["account"], row, draft.day_between(plus(other_day, 1), draft.today), amount)


def _subscription(draft: Draft, card: Json, cancelled_before: bool) -> tuple[Merchant, Row]:
    dice, biller = draft.dice, draft.fresh(names.BILLERS)
    day = draft.ago(2, 18)
    day = min(day, f"{day[:8]}28")
    cancelled: str | None
    if cancelled_before:
        cancelled = plus(day, -dice.between(1, 20))
    else:
        cancelled = draft.day_between(day, draft.today) if dice.chance(0.3) else None
    amount = add_standing_payment(draft, biller, card, int(day[8:]), cancelled, last_paid=day)
    return biller, next(row for row in draft.rows(card["account"]) if (row.day, row.amount) == (day, -amount))


def _remember(draft: Draft, card: Json, row: Row) -> tuple[Json, bool]:
    """Roughly; or wrongly, with the amount and day of some other purchase."""
    step = 50 if row.amount > -2000 else 500
    if not draft.at_level(3, 0.25):
        return {"amount": (step // 2 - row.amount) // step * step, "day": draft.near(row.day, 2)}, False
    shop = draft.fresh(names.COSTLY_MERCHANTS if row.amount < -4000 else names.EVERYDAY_MERCHANTS)
    amount = draft.number(max(100, -row.amount * 6 // 10), max(200, -row.amount * 13 // 10), step)
    day = draft.near(row.day, 5)
    draft.purchase(card, day, draft.dice.pick(draft.descriptors(shop)), amount)
    return {"amount": amount, "day": day}, True
