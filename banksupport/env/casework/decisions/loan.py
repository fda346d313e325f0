"""Pages `loans`, `income` and `loan-amount`."""

from banksupport.env.casework.decisions.case_file import CaseFile, decline, require
from banksupport.env.casework.decisions.charge import defrauded_card
from banksupport.env.casework.rules import LOAN_STEP, instalment
from deskbench.desk import Json
from deskbench.expert.records import Required, any_of


def decide(file: CaseFile) -> list[Required]:
    rules, need = file.rules("loans"), file.needs["loan"]
    facts = ["get_bureau_report", "ask:income"]
    if file.gives_in("loan"):
        return [require("loans", facts, "refer_loan", amount=need["amount"])]
    bureau = file.see("get_bureau_report")
    bad_record = bureau["score"] < rules["min_score"]
    if rules["simple"]:
        if bad_record:
            return [decline("loan", "loans", ["get_bureau_report"])]
        largest = file.ask("income")["amount"] * rules["income_multiple"]
        return [require("loans", facts, "refer_loan", amount=min(need["amount"], largest))]

    bad_record |= rules["overdue_bars"] and any(debt["status"] == "overdue" for debt in bureau["debts"])
    income = monthly_income(file.ask("income"), file.rules("income"), file.uses("derived_fact"))
    # Any one bar is ground enough, so the agent need have seen only one of those that hold.
    grounds = ["get_bureau_report"] * bad_record + ["ask:income"] * (income < rules["min_income"])
    grounds += ["ask:merchant"] if rules["dispute_bars"] and defrauded_card(file) else []
    if grounds:
        return [decline("loan", "loans", [any_of(grounds)])]
    limits = file.rules("loan-amount")
    room = income * limits["income_share"] - 100 * _monthly_debts(file, bureau)  # In paise.
    steps = room // (100 * instalment(limits["interest"], need["years"]))
    largest = min(steps, income * limits["income_multiple"] // LOAN_STEP) * LOAN_STEP
    facts += ["read_page:income", "read_page:loan-amount"]
    if largest < rules["min_loan"]:
        return [decline("loan", "loans", facts)]
    facts += ["ask:debts"] if file.rules("income")["private_debts_count"] else []
    return [require("loans", facts, "refer_loan", amount=min(need["amount"], largest))]


def monthly_income(said: Json, rules: Json, converts: bool = True) -> int:
    form, amount = said["form"], said["amount"]
    if not converts:
        return amount
    if form == "seasonal":
        in_year = amount * said["months"] + said["lean"] * (12 - said["months"])
        return in_year // 12 if rules["seasonal"] == "average" else said["lean"]
    kept = 100 - rules["gross_deduction"] if form.endswith("gross") else 100
    return amount * kept // (1200 if form.startswith("yearly") else 100)


def _monthly_debts(file: CaseFile, bureau: Json) -> int:
    rules = file.rules("income")
    owed = dict.fromkeys(("active", "overdue", "closed", "guarantor", "balance"), 0)
    for debt in bureau["debts"]:
        owed[debt["status"]] += debt["amount"]
    return (
        (owed["active"] + owed["overdue"] if file.uses("correction") else file.ask("debts")["instalments"])
        + owed["guarantor"] * rules["guarantees_count"]
        + owed["balance"] // 20 * rules["card_balances_count"]
        + (file.ask("debts")["private"] if rules["private_debts_count"] else 0)
    )
