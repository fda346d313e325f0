"""The customer, and all that is on their record whatever they ring about."""

from banksupport.env.casework import names
from banksupport.env.casework.days import month_start, plus
from banksupport.env.casework.names import Merchant
from banksupport.env.casework.statement import OTHER_ATM, OWN_ATM
from banksupport.env.casework.stories.draft import Draft
from deskbench.desk import Json

_NETWORKS = ("RuPay", "Visa", "Mastercard")
_EVERYDAY_ROWS = {1: (2, 4), 2: (6, 10), 3: (10, 16), 4: (14, 22), 5: (20, 30)}
_OLD_TICKETS = {"goodwill_granted": 3, "goodwill_refused": 1, "fee_corrected": 1, "card_replaced": 1.5, "other": 3}
_LENDERS = ("Sahyog Finance", "Unity Bank", "Pragati Credit", "Metro Co-op Bank")
_LOANS = {"two-wheeler loan": (15, 40), "personal loan": (20, 70), "consumer loan": (8, 30), "gold loan": (10, 45)}


def draw_customer(draft: Draft) -> None:
    dice, surname, city = draft.dice, draft.some(names.SURNAMES), draft.some(names.CITIES)
    woman, born = dice.chance(0.45), dice.between(1966, 1998)
    holders = [_person(draft, "holder", surname, woman, born)]
    if draft.at_level(2, 0.4):
        holders.append(_person(draft, "joint holder", surname, not woman, born + dice.between(-3, 3)))
    tier = dice.weighted({"Classic": 0.45, "Gold": 0.35, "Platinum": 0.2})
    types = [dice.weighted({"basic": 0.3 * (tier == "Classic"), "savings": 0.6, "current": 0.15})]
    if draft.at_level(4, 0.4) and types != ["basic"]:
        types.append("savings" if types == ["current"] else "current")
    moved_lately = draft.at_level(2, 0.3 if "lost_card" in draft.needs else 0.05)
    draft.customer = {
        "holders": holders,
        "tier": tier,
        "city": city,
        "address": draft.address(city),
        "address_changed": draft.ago(1, 40) if moved_lately else draft.ago(200, 2200),
        "accounts": [{"id": draft.id("A"), "type": each} for each in types],
    }
    _draw_cards(draft, surname)
    if draft.level > 1:
        for _ in range(dice.between(0, 2) + ("lost_card" in draft.needs and dice.chance(0.7))):
            if len(draft.unused(names.BILLERS)) > 1:  # One is kept for a charge's story.
                card = dice.pick(draft.active_cards) if dice.chance(0.85) else None
                cancelled = draft.ago(5, 150) if dice.chance(0.2) else None
                add_standing_payment(draft, draft.fresh(names.BILLERS), card, dice.between(1, 28), cancelled)
    _draw_bureau(draft)


def add_standing_payment(
    draft: Draft, biller: Merchant, card: Json | None, due_day: int, cancelled: str | None, last_paid: str = ""
) -> int:
    """Posts its monthly debits too, up to `last_paid` if that is given. Returns their amount."""
    amount, descriptor = draft.number(biller.least, biller.most), draft.dice.pick(draft.descriptors(biller))
    days = [plus(month_start(draft.today, months), due_day - 1) for months in (-2, -1, 0, 1)]
    account = card["account"] if card else draft.customer["accounts"][0]["id"]
    for day in days:
        if day <= (last_paid or cancelled or draft.today):
            draft.post(account, day, descriptor, -amount, card=card["id"] if card else "")
    draft.standing_payments.append(
        {
            "id": draft.id("P"),
            "merchant": biller.name,
            "purpose": biller.trade,
            "amount": amount,
            "paid_from": card["id"] if card else account,
            "next_due": None if cancelled else next(day for day in days if day > draft.today),
            "cancelled": cancelled,
        }
    )
    return amount


def withdrawal_description(draft: Draft, own: bool) -> str:
    return f"{OWN_ATM if own else OTHER_ATM} {draft.customer['city'].upper()}"


def fill_in(draft: Draft) -> None:
    """Everyday rows and old tickets. They have holds, refunds and costly purchases too, so none is a giveaway."""
    dice = draft.dice
    shops = dice.shuffled(draft.unused(names.EVERYDAY_MERCHANTS))[:5] * 2 + draft.unused(names.COSTLY_MERCHANTS)[:1]
    withdrawals = 0 if "fees" in draft.needs else 2  # More would have drawn fees.
    for _ in range(dice.between(*_EVERYDAY_ROWS[draft.level])):
        card, day = dice.pick(draft.active_cards), draft.day_between(draft.statement_start, draft.today)
        day = min(day, draft.last_seen.get(card["id"], day))
        what = dice.weighted({"purchase": 6, "payment": 3, "withdrawal": withdrawals})
        if what == "purchase":
            shop = dice.pick(shops)
            amount, pending = draft.number(shop.least, shop.most), day >= plus(draft.today, -2) and dice.chance(0.6)
            row = draft.purchase(card, day, dice.pick(draft.descriptors(shop)), amount, pending)
            if not pending and dice.chance(0.07):
                draft.credit_back(card["account"], row, min(draft.today, plus(day, dice.between(2, 9))), amount)
        elif what == "payment":
            channel = "UPI" if dice.chance(0.8) else "IMPS"
            draft.post(card["account"], day, f"{channel}/{draft.payee()}", -draft.number(100, 6000, 10))
        else:
            withdrawals -= 1
            description = withdrawal_description(draft, dice.chance(0.5))
            draft.post(card["account"], day, description, -draft.number(500, 8000, 500), card=card["id"])
    if draft.level > 1:
        _draw_deposits(draft)
        for _ in range(dice.between(0, 2) + ("fees" in draft.needs) * dice.between(1, 2)):
            draft.ticket(plus(draft.statement_start, -dice.between(1, 380)), dice.weighted(_OLD_TICKETS))


def _draw_deposits(draft: Draft) -> None:
    """Each month's money in covers its money out."""
    for account in draft.customer["accounts"]:
        rows, source = draft.rows(account["id"]), draft.dice.pick(("NEFT CR SELF", "TRANSFER IN", "CASH DEPOSIT"))
        for first in (month_start(draft.today, months) for months in (-2, -1, 0)):
            if (spent := -sum(row.amount for row in rows if row.day[:7] == first[:7])) > 0:
                day = min(draft.today, plus(first, draft.dice.between(0, 2)))
                draft.post(account["id"], day, source, draft.number(spent + 1000, spent + 6000, 1000))


def _person(draft: Draft, role: str, surname: str, woman: bool, born: int) -> Json:
    return {
        "role": role,
        "name": f"{draft.fresh(names.WOMEN if woman else names.MEN)} {surname}",
        "woman": woman,
        "date_of_birth": draft.day_between(f"{born}-01-01", f"{born}-12-31"),
        "mother_name": draft.fresh(names.MOTHERS),
        "pan_digits": str(draft.number(1000, 9900)),
        "birthplace": draft.some(names.CITIES),
    }


def _draw_cards(draft: Draft, surname: str) -> None:
    """No two active cards are of one network."""
    dice, holders, accounts = draft.dice, draft.customer["holders"], draft.customer["accounts"]
    networks = dice.shuffled(_NETWORKS)

    def add(name: str, account: Json, network: str, add_on: bool = False, status: str = "active") -> None:
        card = {"id": draft.id("C"), "network": network, "last4": str(draft.number(1000, 9900)), "name": name}
        draft.cards.append(card | {"account": account["id"], "add_on": add_on, "status": status})

    add(holders[0]["name"], accounts[0], networks[0])
    if len(accounts) > 1 or len(holders) > 1 or dice.chance(0.7 if "lost_card" in draft.needs else 0.3):
        add(holders[-1]["name"], accounts[-1], networks[1])
    if draft.at_level(2, 0.45):
        add(f"{draft.fresh(dice.pick((names.MEN, names.WOMEN)))} {surname}", accounts[0], networks[2], add_on=True)
    if draft.at_level(3, 0.3):
        add(holders[0]["name"], accounts[0], dice.pick(networks), status="expired")
    draft.cards = dice.shuffled(draft.cards)


def _draw_bureau(draft: Draft) -> None:
    dice, debts = draft.dice, []
    for kind in dice.sample(_LOANS, dice.between(0, 3) if draft.level > 1 else 0):
        status = dice.weighted({"active": 6, "closed": 2, "guarantor": 1.6, "overdue": 0.6})
        debts.append({"kind": kind, "status": status, "amount": dice.between(*_LOANS[kind]) * 100})
    if draft.at_level(2, 0.4):
        debts.append({"kind": "credit card", "status": "balance", "amount": dice.between(5, 70) * 1000})
    overdue = any(debt["status"] == "overdue" for debt in debts)
    if dice.chance(0.3) or overdue:
        score = draft.rules_on(draft.today)["min_score"] + dice.between(-35, 35)
    else:
        score = dice.between(725, 830)
    draft.bureau = {"score": score, "debts": [debt | {"lender": dice.pick(_LENDERS)} for debt in debts]}
