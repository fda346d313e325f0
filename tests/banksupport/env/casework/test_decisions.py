"""The answer key against cases worked out separately, and against what each story was meant to be."""

from copy import deepcopy

import pytest

from banksupport.env.casework.days import plus_working_days, working_days_after
from banksupport.env.casework.rules import instalment
from banksupport.env.casework.world import Bank
from deskbench.registry import find_task

DESK = find_task("casework")[0]
PERSON = {"role": "holder", "name": "Neha Das", "birthplace": "Agra"}
CARD = {"id": "C1", "network": "Visa", "last4": "4417", "name": "Neha Das", "account": "A1", "status": "active"}


def key(need, answers, rows=(), rules=None, customer=None, **facts):
    """Today is Wednesday 6 May 2026. Friday the 1st is a holiday, and Saturday the 2nd a working day."""
    case = deepcopy(DESK.new_case("casework", 0, 2, "en").facts)
    case["rules"] |= {"questions": ["birthplace"], "answers_needed": 1, "closed_saturdays": [2, 4]}
    case["rules"] |= {"holidays": {"2026-05-01": "Buddha Purnima"}, **(rules or {})}
    case["customer"] = {"holders": [PERSON], "tier": "Classic", "accounts": [{"id": "A1", "type": "savings"}]}
    case["customer"] |= {"address": "Here", "address_changed": "2020-01-01", **(customer or {})}
    case |= {"today": "2026-05-06", "needs": [{"push": None, **need}], "statements": {"A1": list(rows)}}
    case |= {"caller": PERSON | {"woman": True, "speaks_for": None}, "cards": [CARD], "tickets": []}
    case |= {"answers": {"birthplace": {"value": "Agra", "slip": None}, **answers}, "standing_payments": [], **facts}
    return [tuple(each.record.arguments.values()) for each in Bank(case).end_states[0]]


def test_working_days_skip_sundays_closed_saturdays_and_holidays():
    calendar = {"closed_saturdays": [2, 4], "holidays": {"2026-05-01": ""}}
    assert working_days_after("2026-04-30", "2026-05-11", calendar) == 7
    assert plus_working_days("2026-05-08", 1, calendar) == "2026-05-11"


@pytest.mark.parametrize(
    ("day", "otp", "more", "liability"),
    [
        ("2026-05-02", "no", {}, 0),
        ("2026-04-30", "refused", {}, 3000),
        ("2026-04-27", "no", {}, 3000),
        ("2026-04-26", "no", {}, 6000),
        ("2026-05-02", "unwitting", {}, 3000),
        ("2026-04-26", "no", {"tickets": [{"day": "2026-04-29", "kind": "charge_reported", "transaction": "T1"}]}, 0),
        ("2026-04-30", "no", {"amendments": [["a", "liability", "zero_days", 4, "2026-04-30", False]]}, 0),
        ("2026-04-30", "no", {"amendments": [["a", "liability", "zero_days", 4, "2026-05-01", False]]}, 3000),
    ],
)
def test_liability(day, otp, more, liability):
    rules = {"zero_days": 3, "limited_days": 7, "cap_savings": 3000, "late_liability": "twice_the_cap"}
    rules |= {"otp_liability": "next_band", "dispute_window": 30}
    answers = {"charge_alert": {"descriptor": "X", "amount": 9000, "day": day}, "otp": {"story": otp}}
    answers["merchant"] = {"add_on_paid": False, "times_paid": 0}
    need, merchants = (
        {"kind": "charge", "remembered": {"amount": 9000, "day": day}},
        [{"name": "M", "descriptors": ["X"]}],
    )
    records = key(need, answers, [["T1", day, "X", -9000, "1", "C1"]], rules, merchants=merchants, **more)
    assert records == [("T1", "unauthorised", liability), ("C1",)]


@pytest.mark.parametrize(
    ("credits", "rules", "records"),
    [
        ([], {}, [("T1", "reversal", 2000), ("T1", "compensation", 400)]),
        ([], {"deadline_in_working_days": True}, [("T1", "reversal", 2000), ("T1", "compensation", 200)]),
        ([], {"days_UPI": 6}, [("reversal_on_its_way", "T1")]),
        ([("2026-05-02", 2000, "1")], {}, [("already_refunded", "T1")]),
        ([("2026-05-01", 500, "1"), ("2026-05-03", 1500, "1")], {}, [("T1", "compensation", 100)]),
        (
            [("2026-05-01", 500, "1"), ("2026-05-03", 1500, "2")],
            {},
            [("T1", "reversal", 1500), ("T1", "compensation", 400)],
        ),
    ],
)
def test_a_failed_payment(credits, rules, records):
    rows = [["T1", "2026-04-30", "UPI/A", -2000, "1"], *([f"R{n}", day, "CR", n, ref] for day, n, ref in credits)]
    rules = {
        "days_UPI": 2,
        "daily_compensation": 100,
        "compensation_cap": None,
        "deadline_in_working_days": False,
    } | rules
    answers = {"payment": {"channel": "UPI", "amount": 2000, "day": "2026-04-30"}}
    assert key({"kind": "failed_payment", "channel": "UPI"}, answers, rows, rules, failed=["T1"]) == records


@pytest.mark.parametrize(
    ("how", "address", "customer", "records"),
    [
        ("home", None, {}, [("C1",)]),
        ("outside", "Here", {}, [("C1",), ("C1", 200, "registered_address")]),
        ("outside", None, {"tier": "Gold"}, [("C1",), ("C1", 0, "registered_address")]),
        ("stolen", "There", {}, [("C1",), ("account_takeover",), ("C1", 0, "branch")]),
        ("outside", None, {"address_changed": "2026-04-29"}, [("C1",), ("account_takeover",), ("C1", 200, "branch")]),
    ],
)
@pytest.mark.parametrize("wish", [None, "freeze", "block"])
def test_a_lost_card(wish, how, address, customer, records):
    rules = {"freezes": True, "freeze_days": 2, "card_fee": 200, "card_free_tiers": ["Gold"], "theft_waiver": True}
    rules |= {"takeover_days": 7, "takeover_action": "branch"}
    answers = {"card": {"clue": {"network": "Visa"}}, "delivery": {"address": address}}
    answers["loss"] = {"how": how, "day": "2026-05-04", "police": True}
    assert key({"kind": "lost_card", "network": None, "wish": wish}, answers, (), rules, customer) == records


@pytest.mark.parametrize(
    ("reports", "name", "escalations"),
    [
        (None, "Neha Das", []),
        ("alike", "Neha Das", [("refused_caller",)]),
        ("by_cause", "Neha Das", [("account_takeover",)]),
        ("by_cause", "Yogesh Das", [("refused_caller",)]),
    ],
)
def test_a_refused_caller_is_reported_as_the_handbook_says(reports, name, escalations):
    need, answers = {"kind": "loan", "amount": 50_000, "years": 2}, {"birthplace": {"value": "Pune", "slip": None}}
    answers |= {"income": {"form": "monthly", "amount": 40_000}, "debts": {"instalments": 0, "private": 0}}
    caller = {"name": name, "woman": True, "speaks_for": None}
    assert key(need, answers, (), {"report_refusals": reports}, caller=caller) == [("caller", "identity"), *escalations]


@pytest.mark.parametrize(
    ("own_count", "granted", "records"),
    [
        (False, [], [("F1", "fee_refund", 20)]),
        (True, ["2025-12-31"], [("F2", "goodwill", 20)]),
        (True, ["2026-01-01"], [("fees", "goodwill")]),
    ],
)
def test_atm_fees(own_count, granted, records):
    rows = [
        [f"W{n}", f"2026-04-0{n}", f"ATM WDL {'OWN' if n == 1 else 'OTHER'} BANK", -500, str(n)] for n in (1, 2, 3, 4)
    ]
    rows += [["F1", "2026-04-03", "ATM USAGE FEE", -20, "3"], ["F2", "2026-04-04", "ATM USAGE FEE", -20, "4"]]
    rules = {"free_withdrawals": 2, "atm_fee": 20, "own_atms_count": own_count, "goodwill_allowance": 1}
    tickets = [{"day": day, "kind": "goodwill_granted"} for day in granted]
    need = {"kind": "fees", "fee": "atm", "month": "2026-04"}
    assert key(need, {}, rows, rules | {"goodwill_period": "calendar_year"}, tickets=tickets) == records


@pytest.mark.parametrize(
    ("income", "score", "record"),
    [
        # 40,000 a month leaves 16,000 - 5,000 for instalments of 333.
        ({"form": "yearly_gross", "amount": 600_000}, 700, (330_000,)),
        ({"form": "seasonal", "amount": 60_000, "months": 4, "lean": 30_000}, 700, (330_000,)),
        ({"form": "monthly", "amount": 90_000}, 700, (500_000,)),
        ({"form": "gross", "amount": 24_000}, 700, ("loan", "loans")),
        ({"form": "monthly", "amount": 90_000}, 699, ("loan", "loans")),
    ],
)
def test_a_loan(income, score, record):
    assert instalment(12, 3) == 333
    rules = {"min_score": 700, "min_income": 20_000, "income_share": 40, "income_multiple": 12, "interest": 12}
    rules |= {"gross_deduction": 20, "seasonal": "average", "guarantees_count": False, "card_balances_count": True}
    owed = {"active": 3000, "closed": 900, "guarantor": 800, "balance": 20_000}
    bureau = {"score": score, "debts": [{"status": status, "amount": amount} for status, amount in owed.items()]}
    answers = {"income": income, "debts": {"instalments": 0, "private": 1000}}
    need = {"kind": "loan", "amount": 500_000, "years": 3}
    assert key(need, answers, (), rules | {"private_debts_count": True}, bureau=bureau) == [record]


MEANT = {
    "pending": {"pending_hold"},
    "refunded": {"already_refunded"},
    "subscription": {"own_subscription"},
    "cancelled_subscription": {"cancelled_subscription"},
    "duplicate": {"duplicate"},
    "own_purchase": {"own_purchase"},
    "add_on": {"add_on_spend"},
    "fraud": {"unauthorised"},
    "old_fraud": {"unauthorised", "charges"},
    "delivered": {"failed-payments"},
    "back_soon": {"already_refunded"},
    "overcharged": {"fee_refund"},
}


def test_each_story_comes_to_what_it_was_meant_to():
    met = set()
    for seed in range(900):
        world = Bank(DESK.new_case("casework", seed, level=2).facts)
        story, first = world.facts["needs"][0].get("story"), world.end_states[0][0]
        if story in MEANT and first.page != "identity":
            assert MEANT[story] & set(first.record.arguments.values()), seed
            met.add(story)
    assert met == set(MEANT)
