"""The tools that look things up in the bank's systems."""

from collections.abc import Iterable

from banksupport.env.casework.days import month_start, with_weekday
from banksupport.env.casework.statement import Row
from banksupport.env.casework.world import Bank
from deskbench.desk import Json
from deskbench.expert.numbers import rupees
from deskbench.expert.tools import BadCall, find_id, text, tool
from deskbench.expert.visit import Reply, Visit

TRANSACTION = text("transaction", "Row id.")

_TICKETS = {
    "goodwill_granted": "Asked for a fee to be waived. Goodwill refund granted.",
    "goodwill_refused": "Asked for a fee to be waived as goodwill. Refused.",
    "fee_corrected": "Fee had been charged in error. Corrected and refunded.",
    "card_replaced": "Card reported lost. Blocked and replaced.",
    "other": "Could not sign in to the app. Password reset.",
    "charge_reported": "Emailed that {transaction} is not recognised. Asked to ring us; no dispute raised yet.",
}
_DEBTS = {
    "active": "active, instalment {} a month",
    "overdue": "overdue, instalment {} a month",
    "closed": "closed, instalment was {} a month",
    "guarantor": "as guarantor for another borrower, instalment {} a month",
    "balance": "balance {}",
}


def find_row(visit: Visit[Bank], transaction: str) -> Row:
    return visit.world.rows[find_id(transaction, visit.world.rows, "transaction", "get_statement")]


def _listed(visit: Visit[Bank], tool: str, lines: Iterable[str]) -> Reply:
    return Reply("\n".join(lines) or "None.", visit.world.look(tool), (tool,))


@tool("Holders, security details, tier, accounts.")
def get_customer(visit: Visit[Bank]) -> Reply:
    customer = visit.world.look("get_customer")
    lines = [
        f"{each['role'].capitalize()} {each['name']}, born {each['date_of_birth']} in {each['birthplace']}, mother "
        f"{each['mother_name']}, PAN digits {each['pan_digits']}"
        for each in customer["holders"]
    ]
    lines.append(f"Tier {customer['tier']}. Address {customer['address']}, last changed {customer['address_changed']}")
    return _listed(
        visit, "get_customer", lines + [f"{each['id']} | {each['type']} account" for each in customer["accounts"]]
    )


@tool("Debit cards.")
def list_cards(visit: Visit[Bank]) -> Reply:
    def line(card: Json) -> str:
        name = f"{card['name']} (add-on)" if card["add_on"] else card["name"]
        what = f"{card['network']} ending {card['last4']}"
        return " | ".join((card["id"], what, name, f"on {card['account']}", card["status"]))

    return _listed(visit, "list_cards", map(line, visit.world.look("list_cards")))


@tool("Recurring payments.")
def list_standing_payments(visit: Visit[Bank]) -> Reply:
    def line(each: Json) -> str:
        status = f"cancelled on {each['cancelled']}" if each["cancelled"] else f"active, next due {each['next_due']}"
        what = f"{each['merchant']} ({each['purpose']}) | {rupees(each['amount'])} a month"
        return f"{each['id']} | {what} | from {each['paid_from']} | {status}"

    return _listed(visit, "list_standing_payments", map(line, visit.world.look("list_standing_payments")))


@tool("Earlier tickets.")
def list_tickets(visit: Visit[Bank]) -> Reply:
    tickets = visit.world.look("list_tickets")
    lines = (f"{each['id']} | {each['day']} | {_TICKETS[each['kind']].format(**each)}" for each in tickets)
    return _listed(visit, "list_tickets", lines)


@tool("Credit score and debts.")
def get_bureau_report(visit: Visit[Bank]) -> Reply:
    report = visit.world.look("get_bureau_report")
    debts = [
        f"- {each['kind']}, {each['lender']}, {_DEBTS[each['status']].format(rupees(each['amount']))}"
        for each in report["debts"]
    ]
    return _listed(visit, "get_bureau_report", [f"Score {report['score']}", *(debts or ["No debts."])])


@tool("This month and the last two.", text("account", "Id."))
def get_statement(visit: Visit[Bank], account: str) -> Reply:
    account = find_id(account, visit.world.statements, "account", "get_customer")
    rows = visit.world.look("get_statement", account)
    lines = [f"Statement of {account} from {month_start(visit.world.facts['today'], -2)}, with debits marked -"]
    for row in rows:
        amount = f"{'-' if row.amount < 0 else '+'}{rupees(abs(row.amount))}"
        more = (f" | card {row.card}" if row.card else "") + (" | pending" if row.pending else "")
        lines.append(f"{row.id} | {with_weekday(row.day)} | {row.description} | {amount} | ref {row.reference}{more}")
    return Reply("\n".join(lines), rows, (f"get_statement:{account}",))


@tool("The merchant behind a charge.", TRANSACTION)
def lookup_merchant(visit: Visit[Bank], transaction: str) -> Reply:
    row = find_row(visit, transaction)
    if (merchant := visit.world.look("lookup_merchant", row.id)) is None:
        raise BadCall(f"{row.id} is not a merchant's charge.")
    descriptors = " or ".join(merchant["descriptors"])
    said = f"{merchant['name']} ({merchant['trade']}). Its descriptors on statements are {descriptors}."
    return Reply(said, merchant, (f"lookup_merchant:{merchant['name']}",))


@tool("Whether a UPI, IMPS or ATM debit failed.", TRANSACTION)
def trace_payment(visit: Visit[Bank], transaction: str) -> Reply:
    row = find_row(visit, transaction)
    if not row.channel:
        raise BadCall(f"{row.id} is not a UPI, IMPS or ATM debit.")
    failed = visit.world.look("trace_payment", row.id)
    if row.channel == "ATM":
        outcome = "failed: the machine's log shows that no cash came out" if failed else "succeeded: the cash was taken"
    else:
        outcome = "failed: it never reached the payee's bank" if failed else "succeeded: the payee's bank credited it"
    return Reply(f"{row.id} {outcome}.", failed, (f"trace_payment:{row.id}",))


TOOLS = (
    get_customer,
    get_statement,
    list_cards,
    list_standing_payments,
    list_tickets,
    get_bureau_report,
    lookup_merchant,
    trace_payment,
)
