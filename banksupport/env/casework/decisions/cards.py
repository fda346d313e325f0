"""What a disputed charge and a missing card share: which card is missing, and page `standing-payments`."""

from collections.abc import Sequence

from banksupport.env.casework.days import days_between
from banksupport.env.casework.decisions.case_file import CaseFile, require
from deskbench.desk import Json
from deskbench.expert.records import Required


def missing_card(file: CaseFile) -> Json:
    need = file.needs["lost_card"]
    clue = {"last4": need["last4"]} if "last4" in need else file.ask("card")["clue"]
    if need.get("network") and not file.uses("correction"):
        clue = {"network": need["network"]}
    ((name, value),) = clue.items()
    cards = (card for card in file.see("list_cards") if card["status"] == "active")
    return next(card for card in cards if (card["last4"] != value if name == "not_last4" else card[name] == value))


def move_standing_payments(file: CaseFile, card: str, facts: Sequence[str]) -> list[Required]:
    if not file.uses("unasked_duty"):
        return []
    rules = file.rules("standing-payments")
    return [
        require("standing-payments", [*facts, "list_standing_payments"], "move_standing_payment", payment=payment["id"])
        for payment in file.see("list_standing_payments")
        if payment["paid_from"] == card and not payment["cancelled"] and _moves(payment, rules, file.today)
    ]


def _moves(payment: Json, rules: Json, today: str) -> bool:
    if rules["moves"] == "due_soon":
        return days_between(today, payment["next_due"]) <= rules["due_days"]
    return rules["moves"] == "all" or payment["purpose"] != "subscription"
