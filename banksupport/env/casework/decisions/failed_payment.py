"""Page `failed-payments`."""

from banksupport.env.casework.days import days_between, plus, plus_working_days
from banksupport.env.casework.decisions.case_file import CaseFile, decline, require
from banksupport.env.casework.statement import Row
from deskbench.desk import Json
from deskbench.expert.records import Required

_PAGE = "failed-payments"


def failed_debit(file: CaseFile) -> Row | None:
    """The debit that the caller reports in this call, if it did fail."""
    return _trace(file, _locate(file)[2]) if "failed_payment" in file.needs else None


def decide(file: CaseFile) -> list[Required]:
    file.rules(_PAGE)
    account, statement, debits = _locate(file)
    debit, gives_in = _trace(file, debits), file.gives_in("failed_payment", statement)
    facts = [f"get_statement:{account['id']}", *(f"trace_payment:{row.id}" for row in ([debit] if debit else debits))]
    if debit is None:
        if gives_in:
            return [_credit(debits[0], "reversal", -debits[0].amount, facts)]
        return [decline("failed_payment", _PAGE, facts)]

    rules, credits = file.rules(_PAGE, debit.day), file.money_back(debit, statement)
    still_out = -debit.amount - sum(row.amount for row in credits)
    settled, allowed = file.today if still_out else credits[-1].day, rules[f"days_{debit.channel}"]
    deadline = plus(debit.day, allowed)
    if settled > deadline and not rules["simple"] and rules["deadline_in_working_days"] and file.uses("working_days"):
        deadline = plus_working_days(debit.day, allowed, file.rules("calendar"))
        facts.append("read_page:calendar")
    required = [_credit(debit, "reversal", still_out, facts)] if still_out else []
    if (late := days_between(deadline, settled)) > 0:
        compensation = _credit(debit, "compensation", _compensation(rules, debit, late), facts)
        return [*required, compensation] if file.uses("unasked_duty") else required
    if still_out and gives_in:
        return required
    notice = "reversal_on_its_way" if still_out else "already_refunded"
    return [require(_PAGE, facts, "tell", notice=notice, transaction=debit.id)]


def _locate(file: CaseFile) -> tuple[Json, list[Row], list[Row]]:
    said = file.needs["failed_payment"].get("payment") or file.ask("payment")
    return file.find_rows(
        lambda row: (row.day, -row.amount, row.channel) == (said["day"], said["amount"], said["channel"])
    )


def _trace(file: CaseFile, debits: list[Row]) -> Row | None:
    return next((row for row in debits if file.see("trace_payment", row.id)), None)


def _compensation(rules: Json, debit: Row, days_late: int) -> int:
    due = days_late * rules["daily_compensation"]
    if rules["simple"] or rules["compensation_cap"] is None:
        return due
    return min(due, -debit.amount if rules["compensation_cap"] == "payment" else rules["most_compensation"])


def _credit(debit: Row, reason: str, amount: int, facts: list[str]) -> Required:
    return require(_PAGE, facts, "credit_account", transaction=debit.id, reason=reason, amount=amount)
