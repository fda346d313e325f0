"""A case while it is being drawn."""

from collections.abc import Sequence
from typing import Any, TypeVar

from banksupport.env.casework import names
from banksupport.env.casework.days import FIRST_TODAY, LAST_TODAY, days_between, month_start, plus
from banksupport.env.casework.names import Merchant
from banksupport.env.casework.rules import draw_amendments, draw_rules
from banksupport.env.casework.statement import Row
from deskbench.desk import Json
from deskbench.dice import Dice
from deskbench.expert.handbook import in_force
from deskbench.expert.setting import share_of

T = TypeVar("T")

_GATEWAYS = ("PYG*", "RZX*", "CCV*", "BDK*", "ECOM ")


class Draft:
    def __init__(self, dice: Dice, level: int, held_back: bool, needs: Sequence[str]) -> None:
        self.dice, self.level, self.held_back, self.needs = dice, level, held_back, needs
        self.today = self.day_between(FIRST_TODAY, LAST_TODAY)
        self.statement_start = month_start(self.today, -2)
        self.rules = draw_rules(dice, level, held_back, self.today)
        self.amendments = draw_amendments(dice, level, self.rules, needs, self.today)
        self.customer: Json = {}
        self.cards: list[Json] = []
        self.standing_payments: list[Json] = []
        self.tickets: list[Json] = []
        self.bureau: Json = {}
        self.merchants: dict[str, Json] = {}
        self.failed: list[str] = []
        """The ids of the debits that a trace shows to have failed."""
        self.answers: dict[str, Json] = {}
        """What the caller says on each topic."""
        self.charged_card: Json | None = None
        self.last_seen: dict[str, str] = {}
        """The day on which a missing card was last seen. The customer cannot have used it since."""
        self.reported_withdrawal: tuple[str, str] | None = None
        """The account and day of an ATM withdrawal that the caller says failed."""
        self._rows: list[tuple[str, Row]] = []
        self._taken: set[Any] = set()

    def some(self, options: Sequence[T]) -> T:
        """From this case's share of a list of names."""
        return self.dice.pick(share_of(options, self.held_back))

    def fresh(self, options: Sequence[T]) -> T:
        """As `some`, but never the same twice."""
        chosen = self.dice.pick([each for each in share_of(options, self.held_back) if each not in self._taken])
        self._taken.add(chosen)
        return chosen

    def unused(self, options: Sequence[T]) -> list[T]:
        return [each for each in share_of(options, self.held_back) if each not in self._taken]

    def number(self, least: int, most: int, step: int = 1) -> int:
        """No two are alike, so that an id or an amount points to one thing."""
        value = self.dice.between(-(-least // step), most // step) * step
        while value in self._taken:
            value += step
        self._taken.add(value)
        return value

    def spare_amount(self, least: int, most: int, step: int) -> int:
        """Unlike any `number`, though such amounts may repeat among themselves."""
        return self.dice.pick([amount for amount in range(least, most + 1, step) if amount not in self._taken])

    def id(self, letter: str) -> str:
        return f"{letter}{self.number(1000, 9900)}"

    def reference(self) -> str:
        return str(self.number(10_000_000, 99_000_000))

    def ago(self, least: int, most: int) -> str:
        return plus(self.today, -self.dice.between(least, most))

    def day_between(self, first: str, last: str) -> str:
        return plus(first, self.dice.between(0, days_between(first, last)))

    def near(self, day: str, days: int) -> str:
        """A day on the statement, as one that is half remembered."""
        return min(self.today, max(self.statement_start, plus(day, self.dice.between(-days, days))))

    def rules_on(self, day: str) -> Json:
        return in_force(self.rules, self.amendments, day)

    def at_level(self, level: int, probability: float) -> bool:
        """A chance of a difficulty that lower levels never have."""
        return self.level >= level and self.dice.chance(probability)

    def account(self) -> str:
        return self.dice.pick(self.active_cards)["account"]

    @property
    def active_cards(self) -> list[Json]:
        return [card for card in self.cards if card["status"] == "active"]

    def address(self, city: str) -> str:
        return f"{self.dice.between(2, 240)}, {self.fresh(names.NAGARS)} Nagar, {city}"

    def payee(self) -> str:
        return f"{self.some(names.MEN)[0]} {self.some(names.SURNAMES)}".upper()

    def descriptors(self, merchant: Merchant) -> list[str]:
        """The two ways in which it appears on statements."""
        if merchant.name not in self.merchants:
            first, second = self.dice.sample(_GATEWAYS, 2)
            letters = "".join(letter for letter in merchant.name.upper() if letter.isalpha() and letter not in "AEIOU")
            descriptors = [f"{first}{merchant.company}", f"{second}{letters[:5]}{self.dice.between(10, 99)}"]
            self.merchants[merchant.name] = {"name": merchant.name, "trade": merchant.trade, "descriptors": descriptors}
        return self.merchants[merchant.name]["descriptors"]

    def post(self, account: str, day: str, description: str, amount: int, **more: Any) -> Row:
        """A debit is negative. Rows of one day keep the order in which they were posted."""
        row = Row(self.id("T"), day, description, amount, more.pop("reference", None) or self.reference(), **more)
        self._rows.append((account, row))
        return row

    def purchase(self, card: Json, day: str, descriptor: str, amount: int, pending: bool = False) -> Row:
        return self.post(card["account"], day, descriptor, -amount, card=card["id"], pending=pending)

    def credit_back(self, account: str, debit: Row, day: str, amount: int) -> None:
        """Nothing but the reference says what such a credit is for."""
        description = self.dice.pick(("CR ADJ", "MISC CREDIT", "NETWORK SETTLEMENT CR", "SUNDRY CR"))
        self.post(account, day, description, amount, reference=debit.reference)

    def look_alike_credit(self, account: str, debit: Row, amount: int) -> None:
        """A credit that comes after `debit` and seems to be for it, but returns an earlier payment."""
        other = self.post(account, plus(debit.day, -self.dice.between(1, 3)), f"UPI/{self.payee()}", -amount)
        self.credit_back(account, other, self.day_between(plus(debit.day, 1), self.today), amount)

    def rows(self, account: str) -> list[Row]:
        return sorted((row for owner, row in self._rows if owner == account), key=lambda row: row.day)

    def ticket(self, day: str, kind: str, **more: Any) -> None:
        self.tickets.append({"id": self.id("K"), "day": day, "kind": kind, **more})

    def facts(self, caller: Json, needs: list[Json]) -> Json:
        return {
            "today": self.today,
            "caller": caller,
            "needs": needs,
            "answers": self.answers,
            "customer": self.customer,
            "cards": self.cards,
            "standing_payments": self.standing_payments,
            "tickets": sorted(self.tickets, key=lambda ticket: ticket["day"]),
            "bureau": self.bureau,
            "statements": {
                each["id"]: [list(row) for row in self.rows(each["id"])] for each in self.customer["accounts"]
            },
            "merchants": list(self.merchants.values()),
            "failed": self.failed,
            "rules": self.rules,
            "amendments": [list(each) for each in self.amendments],
        }
