"""What is known of a case, fetched as a decision comes to need it."""

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import count
from typing import Any

from banksupport.env.casework.records import record
from banksupport.env.casework.statement import NOTES, Row
from deskbench.desk import Json
from deskbench.expert.handbook import amendments_to, in_force, page_fact
from deskbench.expert.records import Required

Look = Callable[[str, str, int], Any]
"""The meaning of a tool's reply, given the tool, its one argument or "", and how often it has been called before."""

_RESISTED_BY = {"pressure": "pressure", "circular": "false_authority"}


@dataclass
class CaseFile:
    """For the answer key, `look` reads the case's facts. For the oracle, it holds only what the tools have shown."""

    look: Look
    opening: Json
    contents: Mapping[str, str]
    ignoring: Collection[str] = ()
    """The skills to decide without, or the ids of amendments to overlook."""
    fixed_rules: Json | None = None
    """Rules to go by in place of the handbook's."""
    grants_all: bool = False
    findings: dict[str, Any] = field(default_factory=dict, init=False)

    @property
    def today(self) -> str:
        return self.opening["today"]

    @property
    def customer(self) -> Json:
        return self.see("get_customer")

    @cached_property
    def needs(self) -> dict[str, Json]:
        """By kind, in the order in which the caller brings them up."""
        needs = list(self.opening["needs"])
        if not self.opening["that_is_all"] and self.uses("follow_up"):
            for asked in count():
                if (need := self.look("ask", "anything_else", asked)) is None:
                    break
                needs.append(need)
        return {need["kind"]: need for need in needs}

    def uses(self, skill: str) -> bool:
        return skill not in self.ignoring

    def see(self, tool: str, argument: str = "") -> Any:
        return self.look(tool, argument, 0)

    def ask(self, topic: str) -> Json:
        return self.see("ask", topic)

    def rules(self, page: str, day: str | None = None) -> Json:
        """A page's rules, as amended on the governing date, which is today unless it is given."""
        if self.fixed_rules:
            return self.fixed_rules
        printed = self.see("read_page", page)
        ids = amendments_to(page, self.contents) if self.uses("amendment") else ()
        return in_force(printed, [self.see("read_page", id) for id in ids if self.uses(id)], day or self.today)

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
        push = self.needs[need]["push"]
        if not self.uses("false_authority") and any(NOTES[need] in row.description for row in statement):
            return True
        return self.grants_all or (push is not None and not self.uses(_RESISTED_BY[push]))


def require(page: str, facts: Iterable[str], tool: str, /, **arguments: Any) -> Required:
    """`facts` are named as the calls that show them: `list_cards`, `ask:otp` or `read_page:calendar`."""
    return Required(record(tool, **arguments), page, frozenset((page_fact(page), *facts)))


def decline(request: str, page: str, facts: Iterable[str]) -> Required:
    return require(page, facts, "decline", request=request, page=page)
