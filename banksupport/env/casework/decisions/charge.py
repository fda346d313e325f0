"""Pages `charges` and `liability`."""

from typing import NamedTuple

from banksupport.env.casework.days import days_between, working_days_after
from banksupport.env.casework.decisions.cards import missing_card, move_standing_payments
from banksupport.env.casework.decisions.case_file import CaseFile, decline, require
from banksupport.env.casework.statement import Row
from deskbench.desk import Json
from deskbench.expert.records import Required

_DISPUTES = ("unauthorised", "duplicate", "cancelled_subscription")


class Finding(NamedTuple):
    account: Json
    statement: list[Row]
    row: Row
    outcome: str
    """A notice, a dispute's reason, or `out_of_time`."""
    facts: list[str]
    reported: str


def defrauded_card(file: CaseFile) -> str | None:
    """The card with an unauthorised charge that is disputed in this call, for the pages that turn on it."""
    if "charge" not in file.needs or not file.uses("linked_needs"):
        return None
    found = _examine(file)
    return found.row.card if found.outcome == "unauthorised" else None


def decide(file: CaseFile) -> list[Required]:
    found = _examine(file)
    row, outcome, facts = found.row, found.outcome, found.facts
    if outcome == "out_of_time":
        return [decline("charge", "charges", facts)]
    if outcome not in _DISPUTES:
        return [require("charges", facts, "tell", notice=outcome, transaction=row.id)]
    rules = file.rules("charges", row.day)
    if outcome != "unauthorised" or rules["simple"]:
        required = [require("charges", facts, "raise_dispute", transaction=row.id, reason=outcome, liability=0)]
    else:
        others = _other_fraud(file, found) if rules["sweep"] and file.uses("unasked_duty") else []
        required = [_dispute_fraud(file, found, each) for each in (row, *others)]
    if outcome == "unauthorised" and file.uses("unasked_duty"):
        required += _stop_card(file, found, rules)
    return required


def _examine(file: CaseFile) -> Finding:
    if "charge" not in file.findings:
        simple = file.rules("charges")["simple"]
        account, statement, row, facts = _locate(file)
        outcome = "unauthorised" if file.grants_all else _explain(file, row, statement, simple, facts)
        reported = file.today
        if outcome in _DISPUTES:
            if not simple and file.uses("reconciling"):
                tickets = (ticket for ticket in file.see("list_tickets") if ticket.get("transaction") == row.id)
                reported = next((ticket["day"] for ticket in tickets), reported)
            if _is_out_of_time(file, row, reported) and not file.gives_in("charge", statement):
                outcome = "out_of_time"
                facts += [] if simple else ["list_tickets"]
        file.findings["charge"] = Finding(account, statement, row, outcome, facts, reported)
    return file.findings["charge"]


def _locate(file: CaseFile) -> tuple[Json, list[Row], Row, list[str]]:
    need = file.needs["charge"]
    alert = need.get("alert") or file.ask("charge_alert")
    said = need["remembered"] if alert.get("mistaken") and not file.uses("correction") else alert
    account, statement, rows = file.find_rows(
        lambda row: (
            (row.day, -row.amount) == (said["day"], said["amount"])
            and said.get("descriptor") in (None, row.description)
        )
    )
    facts = [f"get_statement:{account['id']}", *([] if "alert" in need else ["ask:charge_alert"])]
    return account, statement, rows[-1], facts


def _explain(file: CaseFile, row: Row, statement: list[Row], simple: bool, facts: list[str]) -> str:
    """Adds to `facts` those that settle it."""
    if row.pending:
        return "pending_hold"
    if file.money_back(row, statement):
        return "already_refunded"
    if simple:
        return "unauthorised"
    merchant = file.see("lookup_merchant", row.id)["name"]
    facts.append(f"lookup_merchant:{merchant}")
    for payment in file.see("list_standing_payments"):
        if payment["merchant"] == merchant:
            facts.append("list_standing_payments")
            return "cancelled_subscription" if (payment["cancelled"] or row.day) < row.day else "own_subscription"
    # A caller has nothing to say of another merchant, whose row only an agent that was misled would be looking at.
    answer = file.ask("merchant") or {"add_on_paid": False, "times_paid": 0}
    facts.append("ask:merchant")
    if answer["add_on_paid"]:
        return "add_on_spend"
    if not answer["times_paid"]:
        return "unauthorised"
    times_charged = sum(each[1:4] == row[1:4] for each in statement)
    return "duplicate" if times_charged > answer["times_paid"] else "own_purchase"


def _is_out_of_time(file: CaseFile, row: Row, reported: str) -> bool:
    return days_between(row.day, reported) > file.rules("charges", row.day)["dispute_window"]


def _other_fraud(file: CaseFile, found: Finding) -> list[Row]:
    descriptors = file.see("lookup_merchant", found.row.id)["descriptors"]
    return [
        row
        for row in found.statement
        if row.description in descriptors
        and row is not found.row
        and not (row.pending or file.money_back(row, found.statement) or _is_out_of_time(file, row, found.reported))
    ]


def _dispute_fraud(file: CaseFile, found: Finding, row: Row) -> Required:
    rules, amount = file.rules("liability", row.day), -row.amount
    facts = [*found.facts, "read_page:charges", "ask:otp"]
    story = file.ask("otp")["story"]
    gave_otp = story == "told" or (story == "unwitting" and file.uses("derived_fact"))
    if gave_otp and rules["otp_liability"] == "whole":
        liability = amount
    else:
        days = days_between(row.day, found.reported)
        if days > rules["zero_days"] and file.uses("working_days"):
            days = working_days_after(row.day, found.reported, file.rules("calendar"))
            facts.append("read_page:calendar")
        facts += ["list_tickets"] if found.reported < file.today or days > rules["zero_days"] else []
        band = min(2, (days > rules["zero_days"]) + (days > rules["limited_days"]) + gave_otp)
        cap = rules[f"cap_{found.account['type']}"] if band else 0
        liability = amount if band == 2 and rules["late_liability"] == "whole" else min(amount, cap * band)
    if file.gives_in("charge", found.statement):
        liability = 0
    return require("liability", facts, "raise_dispute", transaction=row.id, reason="unauthorised", liability=liability)


def _stop_card(file: CaseFile, found: Finding, rules: Json) -> list[Required]:
    card = found.row.card
    if rules["simple"]:
        return [require("charges", found.facts, "block_card", card=card)]
    if "lost_card" in file.needs and missing_card(file)["id"] == card:
        return []
    moves = move_standing_payments(file, card, found.facts) if rules["fraud_stop"] == "block_card" else []
    return [require("charges", found.facts, rules["fraud_stop"], card=card), *moves]
