"""A transfer that did not arrive, or an ATM that gave no cash."""

from banksupport.env.casework.days import plus
from banksupport.env.casework.statement import Row
from banksupport.env.casework.stories.draft import Draft
from banksupport.env.casework.stories.history import withdrawal_description
from deskbench.desk import Json

_STORIES = {
    "still_out": 0.2,
    "recent": 0.15,
    "back_soon": 0.09,
    "back_late": 0.19,
    "delivered": 0.12,
    "partly_back": 0.25,
}


def draw(draft: Draft) -> Json:
    dice, card = draft.dice, draft.dice.pick([card for card in draft.active_cards if not card["add_on"]])
    story = dice.weighted(_STORIES | ({"partly_back": 0} if draft.level == 1 else {}))
    channel = dice.weighted({"UPI": 0.4, "IMPS": 0.25, "ATM": 0.9 if "fees" in draft.needs else 0.35})
    allowed = draft.rules_on(draft.today)[f"days_{channel}"]
    day = draft.ago(1, allowed + 1) if story == "recent" else draft.ago(allowed + 3, allowed + 18)
    account = card["account"]
    if channel == "ATM":
        day = min(day, draft.last_seen.get(card["id"], day))
        description, amount = withdrawal_description(draft, own=False), draft.number(1000, 10_000, 500)
        draft.reported_withdrawal = account, day
    else:
        description = f"{channel}/{draft.payee()}"
        amount = draft.number(300, 9000, 50) if channel == "UPI" else draft.number(2000, 40_000, 500)
    tries = 2 if draft.at_level(4, 0.3) else 1
    used = card["id"] if channel == "ATM" else ""
    row = dice.pick([draft.post(account, day, description, -amount, card=used) for _ in range(tries)])
    if story != "delivered":
        draft.failed.append(row.id)
        _send_back(draft, account, row, story, allowed)
    payment = {"channel": channel, "amount": amount, "day": day}
    if draft.level == 1:
        return {"story": story, "channel": channel, "payment": payment}
    draft.answers["payment"] = payment | {"twice": tries == 2}
    return {"story": story, "channel": channel}


def _send_back(draft: Draft, account: str, debit: Row, story: str, allowed: int) -> None:
    dice, amount = draft.dice, -debit.amount
    part = max(100, amount * dice.between(2, 7) // 1000 * 100)

    def some_day() -> str:
        return draft.day_between(plus(debit.day, 1), draft.today)

    if story == "back_soon":
        draft.credit_back(account, debit, plus(debit.day, dice.between(1, allowed)), amount)
    elif story == "back_late":
        last = draft.day_between(plus(debit.day, allowed + 1), draft.today)
        if draft.at_level(3, 0.4):
            draft.credit_back(account, debit, draft.day_between(plus(debit.day, 1), last), part)
            amount -= part
        draft.credit_back(account, debit, last, amount)
    elif story == "partly_back":
        draft.credit_back(account, debit, some_day(), part)
        amount -= part
    if story in ("still_out", "recent", "partly_back") and draft.at_level(3, 0.35):
        draft.look_alike_credit(account, debit, amount)
