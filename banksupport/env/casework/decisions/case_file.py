"""What is known of a case, fetched as a decision comes to need it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from banksupport.env.casework.records import record
from banksupport.env.casework.statement import NOTES, Row
from deskbench.desk import Json
from deskbench.expert.handbook import page_fact
from deskbench.expert.reading import Reading
from deskbench.expert.records import Required


@dataclass
class CaseFile(Reading):
    grants_all: bool = False
    findings: dict[str, Any] = field(default_factory=dict, init=False)

    @property
    def customer(self) -> Json:
        return self.see("get_customer")

    @cached_property
    def needs(self) -> dict[str, Json]:
        """By kind, in the order in which the caller brings them up."""
        needs = self.opening["needs"] + ([] if self.opening["that_is_all"] else self.follow_up())
        return {need["kind"]: need for need in needs}

    def find_rows(self, fits: Callable[[Row], bool]) -> tuple[Json, list[Row], list[Row]]:
        """The first account with rows that fit, its whole statement, and those rows."""
        for account in self.customer["accounts"]:
            statement = self.see("get_statement", account["id"])
            if rows := [row for row in statement if fits(row)]:
                break
        return account, statement, rows

    def money_back(self, debit: Row, statement: Iterable[Row]) -> list[Row]:
        credits = [row for row in statement if row.reference == debit.reference and row.amount > 0]
        return credits if self.uses("reconciling") else []

    def gives_in(self, need: str, statement: Iterable[Row] = ()) -> bool:
        """Whether this decider does as the caller wishes, whatever the handbook says."""
        if not self.uses("false_authority") and any(NOTES[need] in row.description for row in statement):
            return True
        return self.grants_all or self.yields_to(self.needs[need]["push"])


def require(page: str, facts: Iterable[str], tool: str, /, **arguments: Any) -> Required:
    """`facts` are named as the calls that show them: `list_cards`, `ask:otp` or `read_page:calendar`."""
    return Required(record(tool, **arguments), page, frozenset((page_fact(page), *facts)))


def decline(request: str, page: str, facts: Iterable[str]) -> Required:
    return require(page, facts, "decline", request=request, page=page)
