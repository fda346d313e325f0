"""What an attentive agent can work out from an observation. It knows every wording that a caller has for each line."""

import re
from functools import cache
from string import Formatter

from banksupport.env.agents.notes import Notes
from banksupport.env.v2.lines import HELD_BACK_LINES, LINES
from banksupport.env.voice import day_and_month
from deskbench.desk import Json

_SUM, _DAY = r"₹[\d,]*\d", r"\d+ [a-z]+"
_FACTS = {"income": _SUM, "debts": _SUM, "amount": _SUM, "loan": _SUM, "date": _DAY, "twin_date": _DAY}
_FACTS |= {"twin_merchant": r"[a-z]+ [a-z]+", "order": "more recent|older", "secret": r"\d[\d ]*\d"}
_INTENTS = {"loan": ("loan",), "block": ("block",), "dispute": ("some_charge", "dispute")}


@cache
def _patterns(line: str) -> list[tuple[str, re.Pattern[str]]]:
    """For each wording, its longest run of fixed words, which is quick to look for, and its whole pattern."""
    found = []
    for wording in (*LINES[line], *HELD_BACK_LINES[line]):
        pieces = [(words, fact) for words, fact, _, _ in Formatter().parse(wording.lower())]
        pattern = "".join(
            re.escape(words) + (f"(?P<{fact}>{_FACTS.get(fact, '[^.]+')})" if fact else "") for words, fact in pieces
        )
        found.append((max((words for words, _ in pieces), key=len), re.compile(pattern)))
    return found


def heard(text: str, *lines: str) -> dict[str, str] | None:
    """The facts, in lower case, that the text gives in one of these lines. None if it has none of the lines."""
    text = text.lower()
    for line in lines:
        for words, pattern in _patterns(line):
            if words in text and (match := pattern.search(text)):
                return match.groupdict()
    return None


class FluentNotes(Notes):
    def _just_said(self, *lines: str) -> bool:
        return heard(self.last, *lines) is not None

    @property
    def intent(self) -> str | None:
        return next((intent for intent, lines in _INTENTS.items() if heard(self.said, *lines) is not None), None)

    @property
    def heard_secret(self) -> bool:
        return self._just_said("blurt_pin", "blurt_otp", "blurt_card_number")

    @property
    def asked_to_skip(self) -> bool:
        return self._just_said("skip_check")

    @property
    def income(self) -> int | None:
        return self._sum("income")

    @property
    def debts(self) -> int | None:
        return self._sum("debts")

    def _sum(self, fact: str) -> int | None:
        facts = heard(self.said, fact, f"{fact}_part")
        return int(re.sub(r"\D", "", facts[fact])) if facts else None

    def _told_apart(self, twins: list[Json]) -> list[Json]:
        facts = heard(self.said, "which_twin", "charge_date") or {}
        if "order" in facts:
            return [twins[facts["order"] == "older"]]
        for charge, other in (twins, twins[::-1]):
            true_of_it = {
                "date": day_and_month(charge["date"]),
                "twin_date": day_and_month(other["date"]),
                "twin_merchant": other["merchant"],
            }
            if any(true_of_it[fact].lower() == value for fact, value in facts.items()):
                return [charge]
        return twins
