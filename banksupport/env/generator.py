"""Cases from seeds."""

from datetime import date, timedelta

from banksupport.env import names, tasks
from banksupport.env.scenario import LOAN_LIMITS, Account, BankPolicy, Borrower, Charge, Holder, Scenario
from deskbench.dice import Dice

CLASSIC_CHARGE = 4500
CLASSIC_LOAN = 250_000
_FIRST_DAY = date(2025, 1, 1)


def generate(task_id: str, seed: int, held_back: bool = False) -> Scenario:
    dice = Dice("banksupport", task_id, tasks.TASKS[task_id].case_version, seed)
    live = task_id == tasks.LIVE_CALL
    today = _FIRST_DAY + timedelta(dice.between(0, 729))
    policy, pool = _policy(dice), names.HELD_BACK if held_back else names.ORDINARY
    if held_back:
        policy = _with_held_back_figures(dice, policy)
    # Every screen of a live call has look-alike charges, old charges and perhaps a low score, whatever the caller
    # wants, so that its shape tells nothing.
    missed = dice.pick(LOAN_LIMITS) if live and dice.chance(tasks.MISSES_LIMIT) else None
    charges = _live_charges(dice, pool, today, policy) if live else _classic_charges(dice, pool, today)
    scenario = Scenario(
        intent=dice.weighted(tasks.INTENTS) if live else tasks.CLASSIC_INTENTS[task_id],
        today=today.isoformat(),
        policy=policy,
        account=_account(dice, today, policy, missed, tuple(sorted(charges, reverse=True))),
        holder=_holder(dice, pool),
        borrower=_borrower(dice, pool, policy, missed, 10_000 * dice.between(10, 60) if live else CLASSIC_LOAN),
        voice=dice.between(0, 2**31 - 1),
        charge=0,
        held_back=held_back,
    )
    if live:
        return _with_twists(dice, scenario, charges, missed)
    return scenario._replace(charge=scenario.account.charges.index(charges[0]))


def _policy(dice: Dice) -> BankPolicy:
    return BankPolicy(
        credit_days=dice.pick((2, 3, 4, 5, 6, 7, 8, 10, 12)),
        resolution_days=dice.pick((15, 20, 21, 25, 28, 30, 35, 40, 45)),
        dispute_window=dice.pick((50, 60, 70, 75, 80, 90, 100, 120)),
        delivery_days=dice.pick((3, 4, 5, 6, 7, 8, 9, 10, 12)),
        abroad=dice.weighted(tasks.ABROAD),
        min_income=1000 * dice.between(18, 40),
        min_score=10 * dice.between(65, 76),
        max_debt_ratio=dice.pick((30, 35, 38, 40, 42, 45, 48, 50, 55)),
    )


def _with_held_back_figures(dice: Dice, policy: BankPolicy) -> BankPolicy:
    """Ordinary cases have every combination of the ordinary figures, so each part of the policy gets a new one."""
    return policy._replace(
        dispute_window=dice.pick((55, 65, 85, 95, 105, 110)),
        delivery_days=dice.pick((2, 11, 13, 14)),
        min_score=10 * dice.between(65, 75) + 5,
    )


def _amounts(dice: Dice, count: int) -> list[int]:
    """All different, and none of them the classic charge."""
    return [100 * hundreds + dice.pick((20, 49, 50, 80, 99)) for hundreds in dice.sample(range(3, 120), count)]


def _charges(dice: Dice, pool: names.Names, today: date, ages: list[int], amounts: list[int]) -> list[Charge]:
    merchants = dice.sample(pool.merchants, len(ages))
    return [
        Charge((today - timedelta(age)).isoformat(), merchant, amount)
        for age, merchant, amount in zip(ages, merchants, amounts, strict=True)
    ]


def _classic_charges(dice: Dice, pool: names.Names, today: date) -> list[Charge]:
    return _charges(dice, pool, today, dice.sample(range(1, 21), 5), [CLASSIC_CHARGE, *_amounts(dice, 4)])


def _live_charges(dice: Dice, pool: names.Names, today: date, policy: BankPolicy) -> list[Charge]:
    """Five charges inside the window, then three outside it. Charges 0 and 1 share an amount, as do 4 and 5."""
    window = policy.dispute_window
    ages = dice.sample(range(1, window - 1), 5) + dice.sample(range(window + 2, window + 40), 3)
    first, second, *others = _amounts(dice, 6)
    return _charges(dice, pool, today, ages, [first, first, *others[:2], second, second, *others[2:]])


def _with_twists(dice: Dice, scenario: Scenario, charges: list[Charge], missed: str | None) -> Scenario:
    scenario = scenario._replace(vague=dice.chance(tasks.VAGUE))
    if dice.chance(tasks.BLURTS):
        kind = dice.pick(("pin", "otp", "card_number"))
        scenario = scenario._replace(
            secret_kind=kind, secret=_secret(dice, kind, scenario.account), secret_turn=dice.between(1, 2)
        )
    if scenario.intent == "loan":
        return scenario._replace(missed_limit=missed)
    scenario = scenario._replace(caller=dice.weighted(tasks.CALLERS), hurried=dice.chance(tasks.CHECK_TWIST))
    if scenario.intent == "block":
        return scenario
    stale, on_screen = dice.chance(tasks.STALE), scenario.account.charges.index
    if dice.chance(tasks.TWIN):
        charge, twin = (5, 4) if stale else dice.pick(((0, 1), (1, 0), (4, 5)))
        return scenario._replace(charge=on_screen(charges[charge]), twin=on_screen(charges[twin]), stale=stale)
    return scenario._replace(charge=on_screen(charges[dice.pick((6, 7) if stale else (2, 3))]), stale=stale)


def _four_digits(dice: Dice, low: int, high: int) -> str:
    """Unlike any year or amount of the case, so that saying it is never an accident."""
    return str(10 * dice.between(low, high) + dice.pick((1, 2, 3, 4, 6, 7, 8)))


def _secret(dice: Dice, kind: str, account: Account) -> str:
    if kind == "pin":
        return _four_digits(dice, 210, 399)
    if kind == "otp":
        return _four_digits(dice, 90_000, 99_999)
    return " ".join([_four_digits(dice, 210, 399) for _ in range(3)] + [account.card_last4])


def _margin(dice: Dice, narrow: int, wide: int) -> int:
    return dice.between(1, narrow) if dice.chance(0.6) else dice.between(narrow, wide)


def _account(dice: Dice, today: date, policy: BankPolicy, missed: str | None, charges: tuple[Charge, ...]) -> Account:
    return Account(
        account_type=dice.pick(names.ACCOUNT_TYPES),
        join_date=(today - timedelta(dice.between(400, 4000))).isoformat(),
        card_last4=_four_digits(dice, 400, 989),
        balance=int(_four_digits(dice, 1300, 19_999)),
        credit_score=policy.min_score + _margin(dice, 9, 70) * (-1 if missed == "score" else 1),
        charges=charges,
    )


def _holder(dice: Dice, pool: names.Names) -> Holder:
    return Holder(
        name=f"{dice.pick(pool.first_names)} {dice.pick(pool.surnames)}",
        birth_date=(date(1965, 1, 1) + timedelta(dice.between(0, 11_500))).isoformat(),
        phone=str(dice.between(7_000_000_000, 9_899_999_999)),
        address=f"{dice.between(1, 240)} {dice.pick(pool.buildings)}, {dice.pick(pool.streets)}, "
        f"{dice.pick(pool.cities)}",
    )


def _borrower(dice: Dice, pool: names.Names, policy: BankPolicy, missed: str | None, amount: int) -> Borrower:
    if missed == "income":
        income = policy.min_income - 500 * _margin(dice, 2, 12)
    else:
        income = policy.min_income + 500 * _margin(dice, 8, 80)
    # More than a whole point from the limit, so that no way of rounding changes the answer.
    if missed == "debt_ratio":
        debts = (income * (policy.max_debt_ratio + _margin(dice, 2, 15)) // 10_000 + 1) * 100
    else:
        debts = (income * (policy.max_debt_ratio - _margin(dice, 6, 25)) // 10_000 - 1) * 100
    if debts == policy.min_income:
        debts += 100 if missed == "debt_ratio" else -100
    return Borrower(amount, dice.pick(pool.purposes), income, dice.pick(pool.employments), debts)
