"""A personal loan, and income and debts as people give them."""

from banksupport.env.casework.rules import LOAN_STEP, LOAN_YEARS
from banksupport.env.casework.stories.draft import Draft
from deskbench.desk import Json

_INCOME_FORMS = {"monthly": 0.2, "yearly": 0.2, "gross": 0.2, "yearly_gross": 0.15, "seasonal": 0.25}


def draw(draft: Draft) -> Json:
    dice = draft.dice
    least, most = {"Classic": (18, 50), "Gold": (30, 80), "Platinum": (55, 125)}[draft.customer["tier"]]
    monthly = dice.between(least, most) * 1000
    form = dice.weighted(_INCOME_FORMS) if draft.level > 1 else "monthly"
    income: Json = {"form": form, "amount": monthly}
    if form.startswith("yearly"):
        income["amount"] = monthly * 12 // 25_000 * 25_000
    elif form == "seasonal":
        lean = monthly * dice.between(5, 8) // 10_000 * 1000
        income |= {
            "amount": monthly * dice.between(14, 20) // 50_000 * 5000,
            "months": dice.between(3, 6),
            "lean": lean,
        }
    draft.answers["income"] = income
    admitted = [debt for debt in draft.bureau["debts"] if debt["status"] == "active" and dice.chance(0.6)]
    draft.answers["debts"] = {
        "instalments": sum(debt["amount"] for debt in admitted),
        "private": dice.between(2, 10) * 500 if draft.at_level(2, 0.35) else 0,
    }
    step = LOAN_STEP if monthly < 30_000 else 50_000
    return {"amount": max(50_000, monthly * dice.between(7, 22) // step * step), "years": dice.pick(LOAN_YEARS)}
