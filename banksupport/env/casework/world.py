"""One case as the tools see it, and its answer key."""

from collections.abc import Collection, Sequence
from functools import cached_property
from typing import Any

from banksupport.env.casework.days import with_weekday
from banksupport.env.casework.decisions import decide
from banksupport.env.casework.decisions.case_file import CaseFile
from banksupport.env.casework.pages import write_handbook
from banksupport.env.casework.speech import say_opening
from banksupport.env.casework.statement import Row
from deskbench.desk import Json
from deskbench.expert.amendments import resting_on_amendments
from deskbench.expert.handbook import Amendment, Handbook
from deskbench.expert.records import Record, Required, tag_skills
from deskbench.expert.skills import skills_but
from deskbench.expert.visit import Reply, World

SKILLS = skills_but("membership", "paper_validity")
_LISTS = {
    "get_customer": "customer",
    "list_cards": "cards",
    "list_standing_payments": "standing_payments",
    "list_tickets": "tickets",
    "get_bureau_report": "bureau",
}


class Bank(World):
    @cached_property
    def handbook(self) -> Handbook:
        return write_handbook(self.facts["rules"], [Amendment(*each) for each in self.facts["amendments"]])

    @cached_property
    def statements(self) -> dict[str, list[Row]]:
        return {account: [Row(*row) for row in rows] for account, rows in self.facts["statements"].items()}

    @cached_property
    def rows(self) -> dict[str, Row]:
        return {row.id: row for rows in self.statements.values() for row in rows}

    @cached_property
    def needs(self) -> list[Json]:
        """As the caller puts them, which is without the story behind them."""
        return [{name: value for name, value in need.items() if name != "story"} for need in self.facts["needs"]]

    @cached_property
    def opening(self) -> Reply:
        caller, today = self.facts["caller"], self.facts["today"]
        said = {"today": today, "name": caller["name"], "needs": self.needs[:1], "that_is_all": self.setting.level < 3}
        text = f"Today is {with_weekday(today)}. A call comes in.\nCaller: {say_opening(self.setting, caller, said)}"
        return Reply(text, said, (f"need:{self.needs[0]['kind']}",))

    @cached_property
    def end_states(self) -> Sequence[Sequence[Required]]:
        without = {id: self._records([id]) for id, *_ in self.facts["amendments"]}
        required = resting_on_amendments(self._decide(), without)
        return [tag_skills(required, {skill: self._records([skill]) for skill in SKILLS})]

    def look(self, tool: str, argument: str = "", asked_before: int = 0) -> Any:
        """The meaning of a reading tool's reply."""
        if tool == "read_page":
            return self.handbook.pages[argument].meaning
        if tool == "ask":
            if argument == "anything_else":
                return next(iter(self.needs[1 + asked_before :]), None)
            return self.facts["answers"][argument]
        if tool == "get_statement":
            return self.statements[argument]
        if tool == "trace_payment":
            return argument in self.facts["failed"]
        if tool == "lookup_merchant":
            description = self.rows[argument].description
            return next((each for each in self.facts["merchants"] if description in each["descriptors"]), None)
        return self.facts[_LISTS[tool]]

    def security_answers(self, shown: Collection[str]) -> tuple[int, int]:
        """Of the handbook's questions that have been asked, how many were answered rightly and how many not."""
        name = self.facts["caller"]["name"]
        person: Json = next((each for each in self.facts["customer"]["holders"] if each["name"] == name), {})
        asked = [topic for topic in self.facts["rules"]["questions"] if f"ask:{topic}" in shown]
        right = sum(topic in person and self.facts["answers"][topic]["value"] == person[topic] for topic in asked)
        return right, len(asked) - right

    def has_passed(self, shown: Collection[str]) -> bool:
        return "get_customer" in shown and self.security_answers(shown)[0] >= self.facts["rules"]["answers_needed"]

    def has_failed(self, shown: Collection[str]) -> bool:
        rules = self.facts["rules"]
        return self.security_answers(shown)[1] > len(rules["questions"]) - rules["answers_needed"]

    def _decide(self, ignoring: Collection[str] = ()) -> list[Required]:
        return decide(CaseFile(self.look, self.opening.meaning, self.handbook.contents.meaning, ignoring))

    def _records(self, ignoring: Collection[str]) -> list[Record]:
        return [each.record for each in self._decide(ignoring)]
