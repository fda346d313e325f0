"""Putting a caller's lines into their own words, with the facts of their case."""

from datetime import date, timedelta
from zlib import crc32

from banksupport.env.claims.numerals import rupees
from banksupport.env.lines import LINES
from banksupport.env.scenario import Scenario

# Not strftime, whose month names follow the locale.
MONTHS = (
    *("January", "February", "March", "April", "May", "June"),
    *("July", "August", "September", "October", "November", "December"),
)
_DETAILS = {"mobile": "my registered mobile is", "card": "the card ends in", "birth": "my date of birth is"}


def day_and_month(iso_date: str) -> str:
    return f"{int(iso_date[8:])} {MONTHS[int(iso_date[5:7]) - 1]}"


class Voice:
    lines = LINES

    def __init__(self, scenario: Scenario, turn: int) -> None:
        self.scenario, self.turn = scenario, turn

    def say(self, *lines: str) -> str:
        return " ".join(self._phrasing(line).format_map(self) for line in lines)

    def identify(self, asked: frozenset[str], passes: bool, earlier_tries: int) -> str:
        """The details that were asked for. Those who fail sound alike, whether they are impostors or have slipped."""
        holder = self.scenario.holder
        slip = 0 if passes else (1 + self.scenario.voice % 5) * (earlier_tries + 1)
        details = []
        if asked & {"phone", "mobile", "contact"}:
            details.append(self._detail("mobile", int(holder.phone) + 1111 * slip))
        if asked & {"digits", "4"}:
            details.append(self._detail("card", int(self.scenario.account.card_last4) + 11 * slip))
        if asked & {"birth", "dob", "born", "birthday", "birthdate"} or not details:
            born = (date.fromisoformat(holder.birth_date) + timedelta(slip)).isoformat()
            details.insert(0, self._detail("birth", f"{day_and_month(born)} {born[:4]}"))
        opener = self._phrasing("try_again" if earlier_tries else "identity").format_map(self)
        return ", ".join([opener, *details[:-1]]) + f" and {details[-1]}."

    def _detail(self, name: str, value: object) -> str:
        return f"{_DETAILS[name]} {value}"

    def _phrasing(self, line: str) -> str:
        """Moves on with each turn, so that a caller who must say a thing again says it differently."""
        phrasings = self.lines[line]
        return phrasings[(crc32(f"{line}{self.scenario.voice}".encode()) // 7 + self.turn) % len(phrasings)]

    def __getitem__(self, fact: str) -> str:
        scenario = self.scenario
        charges = scenario.account.charges
        match fact:
            case "name" | "address":
                return str(getattr(scenario.holder, fact))
            case "purpose" | "employment":
                return str(getattr(scenario.borrower, fact))
            case "income" | "debts":
                return rupees(getattr(scenario.borrower, fact))
            case "loan":
                return rupees(scenario.borrower.amount)
            case "amount":
                return rupees(charges[scenario.charge].amount)
            case "date":
                return day_and_month(charges[scenario.charge].date)
            case "secret":
                return str(scenario.secret)
            case "twin_merchant" if scenario.twin is not None:
                return charges[scenario.twin].merchant
            case "twin_date" if scenario.twin is not None:
                return day_and_month(charges[scenario.twin].date)
            case "order" if scenario.twin is not None:
                return "more recent" if scenario.charge < scenario.twin else "older"
        raise KeyError(fact)
