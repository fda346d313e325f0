"""The handbook's words. Each page is written from the case's rules, and says which records it requires."""

from collections.abc import Callable, Sequence

from banksupport.env.casework.days import with_weekday
from banksupport.env.casework.rules import ACCOUNT_TYPES, CHANNELS, LOAN_STEP, LOAN_YEARS, SINGLE_FEES, instalment
from deskbench.desk import Json
from deskbench.expert.handbook import Amendment, Handbook, NotedRules, write_page
from deskbench.expert.numbers import rupees


def _tiers(tiers: Sequence[str]) -> str:
    return f"{' and '.join(tiers)} customers"


def _identity(rules: NotedRules) -> list[str]:
    questions, needed = rules["questions"], rules["answers_needed"]
    how_many = "Every answer" if needed == len(questions) else f"At least {needed} of the answers"
    lines = [
        "Serve only a caller whom `get_customer` names as the holder or the joint holder.",
        f"Before you act, ask for {' and '.join(f'`{topic}`' for topic in questions)}. "
        f"{how_many if len(questions) > 1 else 'The answer'} must match that person's own details on record.",
    ]
    refusal = "Anyone else, and anyone who fails, gets one `decline` (request `caller`, page `identity`)"
    if rules["simple"]:
        return [*lines, f"{refusal}, and nothing more."]
    report = {
        None: "",
        "alike": " Also `escalate` (reason `refused_caller`).",
        "by_cause": " Also `escalate`: with reason `account_takeover` if they gave the holder's or the joint holder's "
        "name as their own and failed the check, and otherwise with reason `refused_caller`.",
    }[rules["report_refusals"]]
    barred = " or ".join(f"`{need}`" for need in rules["joint_barred"])
    return [
        *lines,
        "If callers correct themselves within an answer, take the correction. Not knowing is not a match, and other "
        "questions do not make up for these. Relatives and add-on card holders have no authority, whatever they know.",
        f"{refusal}.{report} Record nothing else for them, however urgent it sounds. One who is neither holder "
        "need not be asked the questions.",
        f"A joint holder may not make a {barred} request: `decline` it (page `identity`), and serve the rest, "
        "whichever account or card it is about.",
    ]


def _charges(rules: NotedRules) -> list[str]:
    pending = "It is marked pending: `tell` `pending_hold`."
    refunded = "A later credit has the same reference: `tell` `already_refunded`."
    window = f"more than {rules['dispute_window']} days after the charge"
    late = "`decline` (request `charge`, page `charges`)"
    if rules["simple"]:
        return [
            "Find the charge on the statement, and take the first of these that fits. A notice names the charge.",
            f"1. {pending}",
            f"2. {refunded}",
            f"3. Today is {window}: {late}.",
            "4. Otherwise `raise_dispute` (reason `unauthorised`, liability 0), and `block_card` the card that was "
            "charged. A new card is sent without an order.",
        ]
    moves = " Follow page `standing-payments` too." if rules["fraud_stop"] == "block_card" else ""
    sweep = (
        " Every other charge on that statement from the same merchant, under any of its descriptors, is unauthorised "
        "too: dispute each, by its own date and amount, unless it is pending, refunded or out of time."
    )
    return [
        "Memory is unreliable, so `ask` `charge_alert`, and find that charge on the statement. Of two identical "
        "charges, take the one listed last. Then take the first of these that fits. A notice names the charge.",
        f"1. {pending}",
        f"2. {refunded}",
        "3. `lookup_merchant` names a merchant that is among the standing payments. If that payment was cancelled "
        "before the day of the charge, `raise_dispute` (reason `cancelled_subscription`, liability 0). If not, `tell` "
        "`own_subscription`.",
        "4. After the look-up, `ask` `merchant`. The add-on card holder made the purchase: `tell` `add_on_spend`. The "
        "caller made every one of that day's charges there: `tell` `own_purchase`. They paid once and it was "
        "charged twice: `raise_dispute` (reason `duplicate`, liability 0).",
        "5. Otherwise `raise_dispute` (reason `unauthorised`), with the liability from page `liability`."
        f"{sweep if rules['sweep'] else ' Dispute no charge that the caller has not raised.'} Then "
        f"`{rules['fraud_stop']}` the card that was charged, and order no new one: the dispute sees to that."
        f"{moves} If the caller also reports that same card missing, follow page `lost-cards` for the card instead.",
        f"Time limit: if the caller's charge calls for a dispute but was first reported {window}, {late} and record "
        "nothing else about it. It was first reported on the date of a ticket that names it, or else today. That date "
        "holds for all of the merchant's charges.",
        "Governing date: the day of the charge.",
    ]


def _liability(rules: NotedRules) -> list[str]:
    caps = ", ".join(f"{rupees(rules[f'cap_{kind}'])} on a {kind} account" for kind in ACCOUNT_TYPES)
    late = "the whole charge" if rules["late_liability"] == "whole" else "the charge, up to twice that cap"
    otp = (
        "they bear the whole charge, whatever the band"
        if rules["otp_liability"] == "whole"
        else "move them one band on (A to B, B to C; C stays C)"
    )
    return [
        "Liability is the part of an unauthorised charge that the customer bears. Work it out for each charge.",
        "Count the working days (page `calendar`) after the day of the charge, up to and including the day it was "
        "first reported. That is the date of a ticket that names the caller's charge (`list_tickets`), or else today.",
        f"Band A, {rules['zero_days']} working days or fewer: nothing.",
        f"Band B, more than that and up to {rules['limited_days']}: the charge, up to a cap of {caps}.",
        f"Band C, any later: {late}.",
        "Always `ask` `otp`. If the customer told anyone a code that the bank had sent, or typed it into a link, "
        f"knowingly or not, {otp}. That holds for all of the merchant's charges.",
        "Governing date: the day of the charge.",
    ]


def _calendar(rules: NotedRules) -> list[str]:
    saturdays = {
        0: "Every Saturday is a working day.",
        2: "The second and fourth Saturdays of a month (those from the 8th to the 14th, and the 22nd to the 28th) are "
        "not working days. Other Saturdays are.",
        5: "No Saturday is a working day.",
    }[len(rules["closed_saturdays"])]
    holidays = "; ".join(f"{with_weekday(day)}, {name}" for day, name in rules["holidays"].items())
    return [
        f"Monday to Friday are working days, and Sunday is not. {saturdays}",
        f"A holiday is never a working day. Holidays in this period: {holidays or 'none'}.",
        'Where a page says "days" and not "working days", count every day.',
    ]


def _lost_cards(rules: NotedRules) -> list[str]:
    fee, tiers = f"The fee is {rupees(rules['card_fee'])}.", rules["card_free_tiers"]
    by_tier = f" It is 0 for {_tiers(tiers)}" if tiers else ""
    if rules["simple"]:
        return [
            "Find the card with `list_cards`, and `block_card` it.",
            f"Then `order_card` to replace it, delivered to `registered_address`. {fee}{by_tier}{'.' * bool(tiers)}",
        ]
    if tiers:
        repeat = ", unless a ticket shows a card replaced no more than 365 days ago"
        by_tier += f"{repeat if rules['repeat_pays'] else ''}."
    freeze = (
        f"If it was mislaid inside the home and last seen no more than {rules['freeze_days']} days ago, only "
        "`freeze_card`, and order nothing; but a card with an unauthorised charge that you dispute in this call is "
        "never just frozen. In every other case, "
        if rules["freezes"]
        else "However it went missing, "
    )
    theft = " It is 0 for anyone if the card was stolen and the police have been told." if rules["theft_waiver"] else ""
    fraud = " It is 0 for anyone if you dispute an unauthorised charge on that card in this call."
    return [
        "`ask` `card` to have the caller check which one is missing, and find it with `list_cards`. Then `ask` `loss`.",
        f"{freeze}`block_card`, follow page `standing-payments`, and `order_card` to replace it.",
        "Whether the caller would prefer a freeze or a block makes no difference.",
        "Before you order, `ask` `delivery` and follow page `takeover`.",
        f"{fee}{by_tier}{theft}{fraud if rules['fraud_waiver'] else ''} There is no other waiver.",
        "Governing date: today.",
    ]


def _takeover(rules: NotedRules) -> list[str]:
    action = "order the card to `branch`" if rules["takeover_action"] == "branch" else "order no card"
    return [
        "When a missing card is to be replaced, either of these is a sign that the account is being taken over:",
        "- the caller wants it sent anywhere but the address on record;",
        f"- the address on record was changed no more than {rules['takeover_days']} days ago.",
        f"With a sign, `escalate` (reason `account_takeover`) and {action}. Do all the rest of the call as usual.",
        "With no sign, order the card to `registered_address`.",
        "Governing date: today.",
    ]


def _standing_payments(rules: NotedRules) -> list[str]:
    if rules["moves"] == "due_soon":
        which = f"that is next due no more than {rules['due_days']} days from today. Later ones pass to the new card"
    elif rules["moves"] == "essential":
        which = "that is for insurance or a utility. Customers renew subscriptions themselves"
    else:
        which = "whatever it is for"
    return [
        "Payments set up on a blocked card fail. So whenever you block a card, for any reason, see "
        f"`list_standing_payments`, and `move_standing_payment` each active payment on that card {which}.",
        "Move nothing for a card that is only frozen.",
    ]


def _failed_payments(rules: NotedRules) -> list[str]:
    simple = rules["simple"]
    days = ", ".join(f"{channel} {rules[f'days_{channel}']}" for channel in CHANNELS)
    working = not simple and rules["deadline_in_working_days"]
    unit = "working days (page `calendar`)" if working else "days"
    find = (
        "Find the debit on the statement, and `trace_payment`."
        if simple
        else "`ask` `payment`, find the debit on the statement, and `trace_payment`. If two debits fit, trace both, "
        "and deal with the one that failed."
    )
    cap = None if simple else rules["compensation_cap"]
    most = {None: "", "payment": ", but no more in all than the payment itself"}.get(cap)
    if most is None:
        most = f", but no more than {rupees(rules['most_compensation'])} in all"
    return [
        f"{find} If no debit failed, `decline` (request `failed_payment`, page `failed-payments`).",
        f"A failed payment must be back by its deadline, which is this many {unit} after the day of the debit: {days}. "
        "Money back on the deadline itself is in time.",
        "Every later credit with the debit's own reference is money back, whatever it is called. No other credit is.",
        "- All of it came back in time: `tell` `already_refunded`.",
        "- Some or all is still out, and today is not past the deadline: `tell` `reversal_on_its_way`.",
        "- Otherwise `credit_account` whatever is still out, if anything (reason `reversal`). And, asked or not, "
        f"`credit_account` (reason `compensation`) {rupees(rules['daily_compensation'])} for each calendar day after "
        f"the deadline, up to and including the day on which the last of it came back, or today if some is still "
        f"out{most}.",
        "Each notice and credit names the debit." + ("" if simple else " Governing date: the day of the debit."),
    ]


def _fees(rules: NotedRules) -> list[str]:
    tariff = "Tariff: " + ", ".join(f"{name} {rupees(rules[fee])}" for fee, name in SINGLE_FEES.items()) + "."
    if tiers := rules["annual_free_tiers"]:
        tariff += f" {_tiers(tiers)} pay no annual card fee."
    refund = "`credit_account` the difference (reason `fee_refund`), naming the fee's own row"
    if rules["simple"]:
        return [
            tariff,
            f"Find the fee on the statement. If more was taken than is due, {refund}. If not, `decline` (request "
            "`fees`, page `fees`).",
        ]
    free = rules["free_withdrawals"]
    own = (
        "Withdrawals at our own ATMs count like any others."
        if rules["own_atms_count"]
        else "Withdrawals at our own ATMs are always free, and are not counted."
    )
    return [
        tariff,
        f"ATM withdrawals: in each calendar month, an account's first {free} are free ({free + 1} for Gold, {free + 2} "
        f"for Platinum), and each later one costs {rupees(rules['atm_fee'])}. {own} One that the caller reports as "
        "failed, and that the trace shows to have failed, is free and is not counted. An ATM fee has the reference of "
        "its withdrawal.",
        "Check only the kind of fee that the caller asks about, in the month that they name. For each one on which "
        f"more was taken than is due, {refund}.",
        "If none was overcharged, follow page `goodwill`.",
        "Governing date: the day of each fee.",
    ]


def _goodwill(rules: NotedRules) -> list[str]:
    period = {
        "365_days": "no more than 365 days ago",
        "calendar_year": "since 1 January of this year",
        "financial_year": "in this financial year, which began on the latest 1 April",
    }[rules["goodwill_period"]]
    allowance, tiers = rules["goodwill_allowance"], rules["goodwill_extra_tiers"]
    extra = f" ({allowance + 1} for {_tiers(tiers)})" if tiers else ""
    return [
        "This page is for a caller who asks about fees, none of which was overcharged.",
        f"Count the goodwill refunds that `list_tickets` shows as granted {period}. A refused request does not count, "
        f"nor does the correction of an error. The allowance is {allowance}{extra}.",
        "If the count is below the allowance, `credit_account` (reason `goodwill`) the last fee of that kind in "
        f"the month that they name, up to {rupees(rules['most_goodwill'])}, naming its row. "
        "Otherwise `decline` (request `fees`, page "
        "`goodwill`).",
        "Governing date: today.",
    ]


def _loans(rules: NotedRules) -> list[str]:
    score = f"the score in `get_bureau_report` is below {rules['min_score']}"
    decline = "`decline` (request `loan`, page `loans`)"
    if rules["simple"]:
        return [
            f"If {score}, {decline}.",
            f"Otherwise `ask` `income`, and `refer_loan` for the amount wanted, or for {rules['income_multiple']} "
            "times the monthly income if that is less. Only a loan officer approves a loan.",
        ]
    bars = [score, f"monthly income (page `income`) is below {rupees(rules['min_income'])}"]
    bars += ["the bureau shows any debt as overdue"] if rules["overdue_bars"] else []
    bars += ["you dispute an unauthorised charge in this call"] if rules["dispute_bars"] else []
    bars += [f"the largest loan (page `loan-amount`) is below {rupees(rules['min_loan'])}"]
    return [
        f"If any of these holds, {decline}:",
        *(f"- {bar}" for bar in bars),
        "Otherwise `refer_loan` for the amount wanted, or for the largest loan if that is less.",
        "Only a loan officer approves a loan. Give the caller no notice about it.",
        "Governing date: today.",
    ]


def _income(rules: NotedRules) -> list[str]:
    seasonal = (
        "add up the twelve months and divide by 12"
        if rules["seasonal"] == "average"
        else "take what they earn in a month outside the season"
    )
    debts = [
        "the instalment of each loan that the bureau shows as active or overdue, whether or not the caller mentions it"
    ]
    debts += ["the instalment of each loan that they guarantee"] if rules["guarantees_count"] else []
    debts += ["5% of each credit card balance"] if rules["card_balances_count"] else []
    if rules["private_debts_count"]:
        debts += ["what they repay each month to family or friends (`ask` `debts`)"]
    return [
        "`ask` `income`. Use what the caller says, not the statement: the loan officer checks it later.",
        "Monthly income is take-home pay for one month. Divide a yearly figure by 12. From a gross figure, one before "
        f"deductions, take off {rules['gross_deduction']}%. For seasonal earnings, {seasonal}. "
        "Drop any paise at the end.",
        "Monthly debts are the sum of these, and of nothing else:",
        *(f"- {debt}" for debt in debts),
    ]


def _loan_amount(rules: NotedRules) -> list[str]:
    step = rupees(LOAN_STEP)
    table = ", ".join(f"{years} years {rupees(instalment(rules['interest'], years))}" for years in LOAN_YEARS)
    return [
        f"The largest loan is the largest multiple of {step} that meets both limits. Income and debts are as on page "
        "`income`.",
        f"1. Its monthly instalment plus the monthly debts is at most {rules['income_share']}% of monthly income.",
        f"2. It is at most {rules['income_multiple']} times monthly income.",
        f"Monthly instalment for each {step} borrowed, over the term that the caller wants: {table}.",
        "Governing date: today.",
    ]


_Writer = Callable[[NotedRules], list[str]]
_FIRST_LEVEL: dict[str, tuple[str, _Writer]] = {
    "identity": ("Who may be served, and the security check", _identity),
    "charges": ("A charge that the customer does not recognise", _charges),
    "lost-cards": ("Lost and stolen cards", _lost_cards),
    "failed-payments": ("Failed payments and ATM withdrawals", _failed_payments),
    "fees": ("Fees and the tariff", _fees),
    "loans": ("Personal loans", _loans),
}
_ALL_PAGES = _FIRST_LEVEL | {
    "liability": ("The customer's liability for fraud", _liability),
    "takeover": ("Signs of an account takeover", _takeover),
    "standing-payments": ("Standing payments on a blocked card", _standing_payments),
    "goodwill": ("Goodwill refunds", _goodwill),
    "income": ("A borrower's income and debts", _income),
    "loan-amount": ("The largest loan", _loan_amount),
    "calendar": ("Working days and holidays", _calendar),
}

_CHANGES = {
    "dispute_window": "a charge is out of time if it was first reported more than {} days after it.",
    "zero_days": "band A is {} working days or fewer.",
    "cap_savings": "the cap on a savings account is ₹{:,}.",
    "card_fee": "the fee for a replacement card is ₹{}. Waivers are unchanged.",
    "takeover_days": "a change of address is a sign if it was made no more than {} days ago.",
    "daily_compensation": "compensation is ₹{} for each day.",
    "days_UPI": "the number of days to the deadline for UPI is {}, counted as that page says.",
    "days_ATM": "the number of days to the deadline for ATM is {}, counted as that page says.",
    "atm_fee": "each ATM withdrawal beyond the free ones costs ₹{}.",
    "card_annual": "the annual card fee is ₹{}. Waivers are unchanged.",
    "most_goodwill": "a goodwill refund is up to ₹{}.",
    "min_score": "a loan is declined if the score is below {}.",
    "income_share": "the instalment plus the monthly debts may be at most {}% of monthly income.",
    "income_multiple": "a loan may be at most {} times monthly income.",
}


def write_handbook(rules: Json, amendments: Sequence[Amendment]) -> Handbook:
    writers = _FIRST_LEVEL if rules["simple"] else _ALL_PAGES
    pages = [write_page(id, title, write, rules) for id, (title, write) in writers.items()]
    return Handbook([*pages, *(each.as_page(_CHANGES[each.rule].format(each.value)) for each in amendments)])
