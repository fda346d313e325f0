"""Pages `fees` and `goodwill`."""

from banksupport.env.casework.days import plus
from banksupport.env.casework.decisions.case_file import CaseFile, decline, require
from banksupport.env.casework.decisions.failed_payment import failed_debit
from banksupport.env.casework.rules import TIERS
from banksupport.env.casework.statement import FEE_DESCRIPTIONS, OWN_ATM, Row
from deskbench.desk import Json
from deskbench.expert.records import Required


def decide(file: CaseFile) -> list[Required]:
    rules, kind, month = file.rules("fees"), file.needs["fees"]["fee"], file.needs["fees"]["month"]
    account, statement, fees = file.find_rows(
        lambda row: (row.description, row.day[:7]) == (FEE_DESCRIPTIONS[kind], month)
    )
    facts = [f"get_statement:{account['id']}", "read_page:fees"]
    if file.gives_in("fees", statement):
        payable = []
    elif kind == "atm":
        references = _chargeable_withdrawals(file, rules, statement, month)
        payable = [fee for fee in fees if fee.reference in references]
    else:
        exempt = kind == "card_annual" and file.customer["tier"] in rules["annual_free_tiers"]
        payable = [] if exempt and file.uses("exception") else fees
    refunds = []
    for fee in fees:
        due = file.rules("fees", fee.day)["atm_fee" if kind == "atm" else kind] if fee in payable else 0
        if (excess := -fee.amount - due) > 0:
            refunds.append(
                require("fees", facts, "credit_account", transaction=fee.id, reason="fee_refund", amount=excess)
            )
    return refunds or [decline("fees", "fees", facts) if rules["simple"] else _goodwill(file, fees[-1], facts)]


def _chargeable_withdrawals(file: CaseFile, rules: Json, statement: list[Row], month: str) -> list[str]:
    """Their references."""
    was_at_atm = file.needs.get("failed_payment", {}).get("channel") == "ATM"
    failed = failed_debit(file) if was_at_atm and file.uses("linked_needs") else None
    own_count, free = True, rules["free_withdrawals"]
    if file.uses("exception"):
        own_count, free = rules["own_atms_count"], free + TIERS.index(file.customer["tier"])
    withdrawals = (row for row in statement if row.channel == "ATM" and row.day[:7] == month and row != failed)
    return [row.reference for row in withdrawals if own_count or not row.description.startswith(OWN_ATM)][free:]


def _goodwill(file: CaseFile, fee: Row, facts: list[str]) -> Required:
    rules, today = file.rules("goodwill"), file.today
    since = {
        "365_days": plus(today, -365),
        "calendar_year": f"{today[:4]}-01-01",
        "financial_year": f"{int(today[:4]) - (today[5:] < '04-01')}-04-01",
    }[rules["goodwill_period"]]
    granted = sum(
        ticket["kind"] == "goodwill_granted" and ticket["day"] >= since for ticket in file.see("list_tickets")
    )
    extra = file.customer["tier"] in rules["goodwill_extra_tiers"] and file.uses("exception")
    facts = [*facts, "list_tickets"]
    if granted >= rules["goodwill_allowance"] + extra:
        return decline("fees", "goodwill", facts)
    amount = min(-fee.amount, rules["most_goodwill"])
    return require("goodwill", facts, "credit_account", transaction=fee.id, reason="goodwill", amount=amount)
