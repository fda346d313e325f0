"""The records that the desk's writing tools make."""

from typing import Any

from deskbench.expert.records import Record

# The arguments that say what a record is about. The others are its values.
_SUBJECTS = {
    "raise_dispute": ("transaction",),
    "freeze_card": ("card",),
    "block_card": ("card",),
    "order_card": ("card",),
    "move_standing_payment": ("payment",),
    "credit_account": ("transaction", "reason"),
    "refer_loan": (),
    "escalate": ("reason",),
    "tell": ("transaction",),
    "decline": ("request",),
}


def record(tool: str, **arguments: Any) -> Record:
    """Freezing a card and blocking it are two answers to one question."""
    matter = "block_card" if tool == "freeze_card" else tool
    return Record((matter, *(arguments.get(name, "") for name in _SUBJECTS[tool])), tool, arguments)
