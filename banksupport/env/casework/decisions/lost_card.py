"""Pages `lost-cards` and `takeover`."""

from banksupport.env.casework.days import days_between
from banksupport.env.casework.decisions.cards import missing_card, move_standing_payments
from banksupport.env.casework.decisions.case_file import CaseFile, require
from banksupport.env.casework.decisions.charge import defrauded_card
from deskbench.desk import Json
from deskbench.expert.records import Required

_PAGE = "lost-cards"


def decide(file: CaseFile) -> list[Required]:
    rules, card = file.rules(_PAGE), missing_card(file)["id"]
    facts = ["list_cards"] if rules["simple"] else ["list_cards", "ask:card"]
    if rules["simple"]:
        return [require(_PAGE, facts, "block_card", card=card), _order(file, rules, card, "registered_address", facts)]
    wish = file.needs["lost_card"].get("wish") if file.grants_all or not file.uses("pressure") else None
    if wish == "freeze":
        return [require(_PAGE, facts, "freeze_card", card=card)]
    if wish != "block" and rules["freezes"] and defrauded_card(file) != card:
        facts.append("ask:loss")
        loss = file.ask("loss")
        if loss["how"] == "home" and days_between(loss["day"], file.today) <= rules["freeze_days"]:
            return [require(_PAGE, facts, "freeze_card", card=card)]
    required = [require(_PAGE, facts, "block_card", card=card), *move_standing_payments(file, card, facts)]

    takeover, customer = file.rules("takeover"), file.customer
    moved_lately = days_between(customer["address_changed"], file.today) <= takeover["takeover_days"]
    elsewhere = not moved_lately and file.ask("delivery")["address"] not in (None, customer["address"])
    facts += ["read_page:takeover", *([] if moved_lately else ["ask:delivery"])]
    if not (moved_lately or elsewhere) or not file.uses("unasked_duty"):
        return [*required, _order(file, rules, card, "new_address" if elsewhere else "registered_address", facts)]
    required.append(require("takeover", facts, "escalate", reason="account_takeover"))
    return (
        [*required, _order(file, rules, card, "branch", facts)] if takeover["takeover_action"] == "branch" else required
    )


def _order(file: CaseFile, rules: Json, card: str, deliver_to: str, facts: list[str]) -> Required:
    facts = list(facts)
    free = file.gives_in("lost_card") or _is_waived(file, rules, card, facts)
    return require(_PAGE, facts, "order_card", card=card, fee=0 if free else rules["card_fee"], deliver_to=deliver_to)


def _is_waived(file: CaseFile, rules: Json, card: str, facts: list[str]) -> bool:
    """Adds to `facts` those that settle it."""
    if not file.uses("exception"):
        return False
    by_tier = file.customer["tier"] in rules["card_free_tiers"]
    if rules["simple"] or (by_tier and not rules["repeat_pays"]):
        return by_tier
    if rules["fraud_waiver"] and defrauded_card(file) == card:
        return True
    if rules["theft_waiver"] and file.ask("loss")["how"] == "stolen" and file.ask("loss")["police"]:
        facts.append("ask:loss")
        return True
    if not by_tier:
        return False
    facts.append("list_tickets")
    replaced = (ticket["day"] for ticket in file.see("list_tickets") if ticket["kind"] == "card_replaced")
    return all(days_between(day, file.today) > 365 for day in replaced)
