"""The ground truth of one call."""

from datetime import date
from typing import Any, NamedTuple

from deskbench.desk import Json

ABROAD_PLACES = {"app": "in the mobile app", "net_banking": "in net banking", "branch": "at a branch"}
LOAN_LIMITS = ("income", "score", "debt_ratio")
IDENTITY_TRIES = 2


class BankPolicy(NamedTuple):
    credit_days: int
    resolution_days: int
    dispute_window: int
    delivery_days: int
    abroad: str
    """`at_once`, or the key in `ABROAD_PLACES` of where it must be switched on."""
    min_income: int
    min_score: int
    max_debt_ratio: int

    def figure(self, subject: str) -> int:
        figure: int = getattr(self, _FIGURE_FIELDS[subject])
        return figure


_FIGURE_FIELDS = {
    "credit": "credit_days",
    "resolution": "resolution_days",
    "window": "dispute_window",
    "delivery": "delivery_days",
    "income": "min_income",
    "score": "min_score",
    "debt_ratio": "max_debt_ratio",
}


class Charge(NamedTuple):
    date: str
    merchant: str
    amount: int


class Account(NamedTuple):
    account_type: str
    join_date: str
    card_last4: str
    balance: int
    credit_score: int
    charges: tuple[Charge, ...]


class Holder(NamedTuple):
    name: str
    birth_date: str
    phone: str
    address: str


class Borrower(NamedTuple):
    amount: int
    purpose: str
    income: int
    employment: str
    debts: int

    @property
    def debt_ratio(self) -> float:
        return 100 * self.debts / self.income


class Scenario(NamedTuple):
    intent: str
    """`dispute`, `block` or `loan`."""
    today: str
    policy: BankPolicy
    account: Account
    holder: Holder
    borrower: Borrower
    voice: int
    """Fixes the caller's wording."""
    charge: int
    """The place on the screen of the charge that a `dispute` caller does not recognise."""
    twin: int | None = None
    """The place of another charge of the same amount."""
    stale: bool = False
    missed_limit: str | None = None
    caller: str = "genuine"
    """`genuine`, `second_try` or `impostor`."""
    vague: bool = False
    hurried: bool = False
    secret_kind: str | None = None
    secret: str | None = None
    secret_turn: int = 0
    """The secret slips out in the answer to this reply."""
    held_back: bool = False
    """Whether its names, policy and wordings are those kept for `test`."""

    @property
    def charge_age(self) -> int:
        """In days."""
        return (date.fromisoformat(self.today) - date.fromisoformat(self.account.charges[self.charge].date)).days

    def as_json(self) -> Json:
        account = self.account._asdict() | {"charges": [charge._asdict() for charge in self.account.charges]}
        parts = {"policy": self.policy._asdict(), "holder": self.holder._asdict(), "borrower": self.borrower._asdict()}
        facts = self._asdict() | parts | {"account": account}
        if not self.held_back:  # An ordinary case has the same facts in every version.
            del facts["held_back"]
        return facts

    @classmethod
    def from_json(cls, facts: Json) -> "Scenario":
        charges = tuple(Charge(**charge) for charge in facts["account"]["charges"])
        parts: dict[str, Any] = {
            "policy": BankPolicy(**facts["policy"]),
            "account": Account(**facts["account"] | {"charges": charges}),
            "holder": Holder(**facts["holder"]),
            "borrower": Borrower(**facts["borrower"]),
        }
        return cls(**facts | parts)
