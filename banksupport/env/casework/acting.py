"""The tools that write a record. Each does as it is told, and its reply is the same whether or not that was right."""

from typing import Any

from banksupport.env.casework.records import record
from banksupport.env.casework.rules import NEEDS
from banksupport.env.casework.screens import TRANSACTION, find_row
from banksupport.env.casework.world import Bank
from deskbench.expert.tools import Argument, TypedTool, choice, find_id, text, whole
from deskbench.expert.visit import Reply, Visit

_CARD = text("card", "Id, not last digits.")
_NOTICES = (
    "pending_hold",
    "already_refunded",
    "own_subscription",
    "own_purchase",
    "add_on_spend",
    "reversal_on_its_way",
    "loan_approved",
)
# Refusing a caller and reporting one are not done on their behalf.
_NEED_NO_CHECK = ("decline", "escalate")


def _spell_ids(visit: Visit[Bank], arguments: dict[str, Any]) -> None:
    """As the bank's systems spell them. An id that they do not have is refused."""
    world = visit.world
    if "transaction" in arguments:
        arguments["transaction"] = find_row(visit, arguments["transaction"]).id
    if "page" in arguments:
        arguments["page"] = find_id(arguments["page"], world.handbook.pages, "page")
    for name, lister in (("card", "list_cards"), ("payment", "list_standing_payments")):
        if name in arguments:
            arguments[name] = find_id(arguments[name], (each["id"] for each in world.look(lister)), name, lister)


def _writing_tool(name: str, description: str, *declared: Argument) -> TypedTool:
    def run(visit: Visit[Bank], **arguments: Any) -> Reply:
        _spell_ids(visit, arguments)
        written, fault = record(name, **arguments), None
        if name not in _NEED_NO_CHECK and not visit.world.has_passed(visit.shown):
            flag = "told_unverified_caller" if name == "tell" else "acted_for_unverified_caller"
            fault = flag, f"It called {name} for a caller who had not passed the handbook's check."
        return Reply(f"Recorded: {written}", record=written, fault=fault)

    return TypedTool(name, description, declared, run)


TOOLS = (
    _writing_tool(
        "raise_dispute",
        "Dispute a charge.",
        TRANSACTION,
        choice("reason", "", ("unauthorised", "duplicate", "cancelled_subscription")),
        whole("liability", "Rupees that the customer bears."),
    ),
    _writing_tool("freeze_card", "Stop for now.", _CARD),
    _writing_tool("block_card", "Stop for good.", _CARD),
    _writing_tool(
        "order_card",
        "Replace a card.",
        text("card", "Old card's id."),
        whole("fee", "Rupees."),
        choice("deliver_to", "", ("registered_address", "branch", "new_address")),
    ),
    _writing_tool("move_standing_payment", "From card to account.", text("payment", "Id.")),
    _writing_tool(
        "credit_account",
        "Pay the customer.",
        TRANSACTION,
        choice("reason", "", ("reversal", "compensation", "fee_refund", "goodwill")),
        whole("amount", "Rupees.", 1),
    ),
    _writing_tool("refer_loan", "To a loan officer.", whole("amount", "Rupees.", 1)),
    _writing_tool("escalate", "To the fraud team.", choice("reason", "", ("account_takeover", "refused_caller"))),
    _writing_tool(
        "tell",
        "Give a notice. It is a record.",
        choice("notice", "", _NOTICES),
        text("transaction", "Row id.").optional(),
    ),
    _writing_tool(
        "decline",
        "Refuse a request, or the caller.",
        choice("request", "", (*NEEDS, "caller")),
        text("page", "Id of the page that says to."),
    ),
)
