"""The rules of one case's handbook: its logic, its figures and its amendments."""

from collections.abc import Sequence
from typing import Any

from banksupport.env.casework.days import NATIONAL_HOLIDAYS, REGIONAL_HOLIDAYS, month_start, plus
from deskbench.desk import Json
from deskbench.dice import Dice
from deskbench.expert import amendments
from deskbench.expert.handbook import Amendment
from deskbench.expert.setting import draw_combination

NEEDS = ("charge", "lost_card", "failed_payment", "fees", "loan")
SECURITY_TOPICS = ("date_of_birth", "mother_name", "pan_digits", "birthplace")
TIERS = ("Classic", "Gold", "Platinum")
ACCOUNT_TYPES = ("basic", "savings", "current")
CHANNELS = ("UPI", "IMPS", "ATM")
SINGLE_FEES = {"card_annual": "annual card fee", "cheque_book": "cheque book fee", "paper_statement": "statement fee"}
LOAN_YEARS = (2, 3, 4, 5)
LOAN_STEP = 10_000

_NO, _YES = False, True
_UPPER_TIERS: Sequence[list[str]] = ([], ["Platinum"], ["Gold", "Platinum"])

# Which conditions apply. Within each group, some combinations are held back for `test`.
_LOGIC: dict[str, dict[str, Sequence[Any]]] = {
    "identity": {
        "check": ([2, 2], [3, 3], [2, 3]),  # Right answers needed, and questions.
        "joint_barred": (["loan"], ["loan", "fees"]),
        "report_refusals": (None, "alike", "by_cause"),
    },
    "charge": {
        "fraud_stop": ("block_card", "freeze_card"),
        "late_liability": ("whole", "twice_the_cap"),
        "otp_liability": ("whole", "next_band"),
    },
    "lost_card": {
        "freezes": (_YES, _NO),
        "card_free_tiers": _UPPER_TIERS,
        "theft_waiver": (_NO, _YES),
        "fraud_waiver": (_NO, _YES),
        "repeat_pays": (_NO, _YES),
        "takeover_action": ("branch", "hold"),
        "moves": ("all", "essential", "due_soon"),
    },
    "failed_payment": {
        "deadline_in_working_days": (_NO, _YES),
        "compensation_cap": (None, "payment", "fixed"),
        "closed_saturdays": ([2, 4], [1, 2, 3, 4, 5], []),
    },
    "fees": {
        "own_atms_count": (_NO, _YES),
        "annual_free_tiers": _UPPER_TIERS,
        "goodwill_period": ("365_days", "calendar_year", "financial_year"),
        "goodwill_extra_tiers": _UPPER_TIERS,
    },
    "loan": {
        "overdue_bars": (_YES, _NO),
        "dispute_bars": (_NO, _YES),
        "seasonal": ("average", "lean"),
        "guarantees_count": (_NO, _YES),
        "card_balances_count": (_NO, _YES),
        "private_debts_count": (_NO, _YES),
    },
}

_FIGURES: dict[str, Sequence[Any]] = {
    "dispute_window": (21, 30, 45),
    "zero_days": (2, 3, 4, 5),
    "limited_days": (7, 8, 10),
    "cap_basic": (1000, 1500, 2500),
    "cap_savings": (3000, 4000, 5000),
    "cap_current": (7500, 10_000, 12_500),
    "freeze_days": (2, 3, 5),
    "card_fee": (100, 150, 200, 250, 300),
    "takeover_days": (7, 15, 30),
    "due_days": (7, 10, 14),
    "days_UPI": (1, 2, 3),
    "days_IMPS": (1, 2, 3),
    "days_ATM": (4, 5, 7),
    "daily_compensation": (50, 75, 100, 125, 150),
    "most_compensation": (500, 750, 1000),
    "free_withdrawals": (2, 3, 4),
    "atm_fee": (18, 20, 21, 23, 25),
    "card_annual": (150, 200, 250, 300, 350),
    "cheque_book": (60, 75, 100, 120),
    "paper_statement": (50, 80, 100, 150),
    "goodwill_allowance": (1, 2),
    "most_goodwill": (100, 150, 200),
    "min_score": (650, 680, 700, 720),
    "min_income": (15_000, 18_000, 20_000, 25_000),
    "min_loan": (30_000, 50_000),
    "income_share": (35, 40, 45, 50),
    "income_multiple": (8, 10, 12, 15),
    "interest": (11, 12, 14, 16),
    "gross_deduction": (10, 15, 20),
}
# Level 1 has next to no logic, so there it is combinations of these figures that are held back.
_FIRST_LEVEL_FIGURES = (
    ("days_UPI", "days_IMPS", "days_ATM", "daily_compensation"),
    ("card_annual", "cheque_book", "paper_statement"),
    ("min_score", "income_multiple"),
    ("dispute_window", "card_fee"),
)

# For each need, the rules that head office amends, by page.
AMENDABLE = {
    "charge": {"dispute_window": "charges", "zero_days": "liability", "cap_savings": "liability"},
    "lost_card": {"card_fee": "lost-cards", "takeover_days": "takeover"},
    "failed_payment": dict.fromkeys(("daily_compensation", "days_UPI", "days_ATM"), "failed-payments"),
    "fees": {"atm_fee": "fees", "card_annual": "fees", "most_goodwill": "goodwill"},
    "loan": {"min_score": "loans", "income_share": "loan-amount", "income_multiple": "loan-amount"},
}


def draw_rules(dice: Dice, level: int, held_back: bool, today: str) -> Json:
    """`simple` is level 1, whose pages leave most of the rules out."""
    rules: Json = {"simple": level == 1, "sweep": dice.chance(0.75)}
    rules |= {name: dice.pick(options) for name, options in _FIGURES.items()}
    for group in _LOGIC.values():
        rules |= draw_combination(dice, group, held_back)
    if level == 1:
        for names in _FIRST_LEVEL_FIGURES:
            rules |= draw_combination(dice, {name: _FIGURES[name] for name in names}, held_back)
    needed, asked = rules.pop("check")
    rules["answers_needed"] = 1 if level == 1 else needed
    rules["questions"] = dice.sample(SECURITY_TOPICS, 1 if level == 1 else asked)
    kept = NATIONAL_HOLIDAYS | {day: name for day, name in REGIONAL_HOLIDAYS.items() if dice.chance(0.8)}
    rules["holidays"] = {day: kept[day] for day in sorted(kept) if month_start(today, -2) <= day <= plus(today, 16)}
    return rules


def draw_amendments(dice: Dice, level: int, rules: Json, needs: Sequence[str], today: str) -> list[Amendment]:
    """Most are on the pages that the case needs."""

    def pick_rule() -> tuple[str, str]:
        return dice.pick(list(AMENDABLE[dice.pick(needs if dice.chance(0.85) else NEEDS)].items()))

    return amendments.draw_amendments(dice, level, today, rules, _FIGURES, pick_rule)


def instalment(interest: int, years: int) -> int:
    """The monthly instalment on each `LOAN_STEP` rupees, in whole numbers so that every machine agrees."""
    grown, start = (1200 + interest) ** (12 * years), 1200 ** (12 * years)
    return -(-LOAN_STEP * interest * grown // (1200 * (grown - start)))
