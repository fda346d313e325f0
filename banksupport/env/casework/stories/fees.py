"""Fees that the caller thinks wrong. They are posted as a billing system would post them, faults included."""

from banksupport.env.casework.days import days_between, month_start, plus
from banksupport.env.casework.rules import SINGLE_FEES, TIERS
from banksupport.env.casework.statement import FEE_DESCRIPTIONS, OTHER_ATM
from banksupport.env.casework.stories.draft import Draft
from banksupport.env.casework.stories.history import withdrawal_description
from deskbench.desk import Json

_SHORTEST_MONTH_SO_FAR = 12


def draw(draft: Draft) -> Json:
    if draft.at_level(2, 0.9 if draft.reported_withdrawal else 0.55):
        return _atm_fees(draft)
    dice, day = draft.dice, draft.ago(1, 40)
    fee = dice.weighted({"card_annual": 2, "cheque_book": 1, "paper_statement": 1})
    story = dice.weighted({"tariff": 0.5, "overcharged": 0.3, "old_tariff": 0.2 * (draft.level > 2)})
    amount = (draft.rules if story == "old_tariff" else draft.rules_on(day))[fee]
    amount += dice.pick((25, 50, 100)) if story == "overcharged" else 0
    draft.post(draft.account(), day, FEE_DESCRIPTIONS[fee], -amount)
    if draft.at_level(2, 0.4):
        other, other_day = (
            dice.pick([each for each in SINGLE_FEES if each not in (fee, "card_annual")]),
            draft.ago(1, 55),
        )
        draft.post(draft.account(), other_day, FEE_DESCRIPTIONS[other], -draft.rules_on(other_day)[other])
    return {"story": story, "fee": fee, "month": day[:7]}


def _atm_fees(draft: Draft) -> Json:
    dice = draft.dice
    account, first = _account_and_month(draft)
    card = dice.pick([card for card in draft.active_cards if card["account"] == account])
    last = min(draft.today, plus(month_start(first, 1), -1))
    last = max(first, min(last, draft.last_seen.get(card["id"], last)))
    free = draft.rules["free_withdrawals"] + TIERS.index(draft.customer["tier"])
    own_count = draft.rules["own_atms_count"]
    own = dice.between(0, 2)
    already = sum(row.channel == "ATM" and row.day[:7] == first[:7] for row in draft.rows(account))
    others = max(0, free + dice.between(1, 2) - already - own * own_count)
    for is_own in [True] * own + [False] * others:
        description, amount = withdrawal_description(draft, is_own), draft.spare_amount(500, 5000, 100)
        draft.post(account, draft.day_between(first, last), description, -amount, card=card["id"])

    story = dice.weighted(
        {"tariff": 0.45, "short_quota": 0.1, "counts_own": 0.1, "old_tariff": 0.15, "overcharged": 0.2}
    )
    counted = [
        row
        for row in draft.rows(account)
        if row.channel == "ATM"
        and row.day[:7] == first[:7]
        and (own_count or story == "counts_own" or row.description.startswith(OTHER_ATM))
    ]
    for row in counted[free - (story == "short_quota") :]:
        fee = (draft.rules if story == "old_tariff" else draft.rules_on(row.day))["atm_fee"]
        fee += 5 * (story == "overcharged")
        draft.post(account, row.day, FEE_DESCRIPTIONS["atm"], -fee, reference=row.reference)
    return {"story": story, "fee": "atm", "month": first[:7]}


def _account_and_month(draft: Draft) -> tuple[str, str]:
    """The month of a failed withdrawal, or else one in which the tariff changed, if enough of it has passed."""
    account, day = draft.reported_withdrawal or (draft.account(), "")
    days = [day, *(each.effective for each in draft.amendments if each.rule == "atm_fee")]
    months = [month_start(day) for day in days if day]
    long_enough = (first for first in months if days_between(first, draft.today) >= _SHORTEST_MONTH_SO_FAR)
    return account, next(long_enough, month_start(draft.today, -1))
