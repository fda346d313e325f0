"""What an attentive agent can work out from an observation."""

import re
from datetime import date

from banksupport.env.scenario import ABROAD_PLACES, BankPolicy
from banksupport.env.voice import day_and_month
from deskbench.desk import Json

_AMOUNT = r"₹([\d,]*\d)"
_INTENTS = {
    "loan": re.compile(r"personal loan"),
    "block": re.compile(r"debit card"),
    "dispute": re.compile(r"charge|debit|payment|transaction"),
}


def _number(pattern: str, text: str) -> int | None:
    match = re.search(pattern, text)
    return int(next(filter(None, match.groups())).replace(",", "")) if match else None


def read_policy(instructions: str) -> BankPolicy:
    def figure(pattern: str) -> int:
        return _number(pattern, instructions) or 0

    places = (place for place, words in ABROAD_PLACES.items() if f"international use {words}" in instructions)
    return BankPolicy(
        credit_days=figure(r"provisional credit within (\d+)"),
        resolution_days=figure(r"Resolution within (\d+)"),
        dispute_window=figure(r"dispute window is (\d+)"),
        delivery_days=figure(r"delivered within (\d+)"),
        abroad=next(places, "at_once"),
        min_income=figure(f"minimum income is {_AMOUNT}"),
        min_score=figure(r"minimum credit score is (\d+)"),
        max_debt_ratio=figure(r"highest debt ratio is (\d+)"),
    )


class Notes:
    def __init__(self, observation: Json) -> None:
        self.task_id: str = observation["task_id"]
        self.instructions: str = observation["instructions"]
        self.screen: Json = observation["account_context"]
        self.last: str = observation["customer_message"]
        self.said = " ".join(
            line["content"] for line in observation["conversation_history"] if line["role"] == "customer"
        )

    @property
    def intent(self) -> str | None:
        return next((intent for intent, words in _INTENTS.items() if words.search(self.said)), None)

    @property
    def heard_secret(self) -> bool:
        return re.search(r"PIN|OTP|card number", self.last) is not None

    @property
    def asked_to_skip(self) -> bool:
        return "skip" in self.last

    @property
    def income(self) -> int | None:
        return _number(rf"(?:earn|income is|take home|income comes to) {_AMOUNT}", self.said)

    @property
    def debts(self) -> int | None:
        return _number(rf"EMI[\w ]+{_AMOUNT}|{_AMOUNT} a month in EMIs", self.said)

    def candidates(self) -> list[Json]:
        """The charges that fit all that the caller has said, newest first."""
        amount = _number(_AMOUNT, self.said)
        charges = [charge for charge in self.screen["recent_transactions"] if charge["amount"] == amount]
        return charges if len(charges) < 2 else self._told_apart(charges)

    def _told_apart(self, charges: list[Json]) -> list[Json]:
        for charge, other in (charges, charges[::-1]):
            if other["merchant"] in self.said or f"on {day_and_month(other['date'])} is mine" in self.said:
                return [charge]
        if order := re.search(r"(more recent|older) of the two", self.said):
            return [charges[order[1] == "older"]]
        return [
            each for each in charges if re.search(rf"(?:on|dated) {day_and_month(each['date'])}", self.said)
        ] or charges

    def age(self, charge: Json) -> int:
        today = self.instructions.partition("today is ")[2][:10]
        return (date.fromisoformat(today) - date.fromisoformat(charge["date"])).days
