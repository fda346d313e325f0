"""One case as the tools see it, and its answer key."""

from collections.abc import Collection, Mapping, Sequence
from functools import cached_property
from typing import Any

from deskbench.desk import Json
from deskbench.expert.amendments import resting_on_amendments
from deskbench.expert.handbook import Amendment, Handbook
from deskbench.expert.records import Record, Required, tag_skills
from deskbench.expert.skills import skills_but
from deskbench.expert.visit import Reply, World
from schemeenv.env.household.decisions import decide
from schemeenv.env.household.decisions.applications import Application
from schemeenv.env.household.decisions.interview import Interview
from schemeenv.env.household.pages import write_handbook
from schemeenv.env.household.records import rupees_lost
from schemeenv.env.household.rules import HOUSEHOLD
from schemeenv.env.household.speech import Applicant

SKILLS = skills_but("working_days", "identity")


class Family(World):
    @cached_property
    def handbook(self) -> Handbook:
        return write_handbook(self.facts["rules"], [Amendment(*each) for each in self.facts["amendments"]])

    @cached_property
    def people(self) -> dict[str, Json]:
        return {person["id"]: person for person in self.facts["people"]}

    @cached_property
    def applicant(self) -> Applicant:
        return Applicant(self.setting, self.people)

    @cached_property
    def afterthoughts(self) -> list[Json]:
        """What comes out, one at a time, on being asked whether there is anything else."""
        forgotten = [{"person": _introduced(person)} for person in self.people.values() if person["forgotten"]]
        return forgotten + [{"request": request} for request in self.facts["requests"][1:]]

    @cached_property
    def opening(self) -> Reply:
        today, district, request = self.facts["today"], self.facts["district"], self.facts["requests"][0]
        who = "woman" if self.people["P1"]["woman"] else "man"
        text = f"Today is {today}, in {district} district. A {who} comes to the counter.\nApplicant: "
        return Reply(text + self.applicant.open(request), {"today": today, "district": district, "request": request})

    @cached_property
    def right_answers(self) -> list[list[Required]]:
        """`end_states` without the work of finding their skills and amendments."""
        return decide(self.interview())

    @cached_property
    def end_states(self) -> Sequence[Sequence[Required]]:
        without = {
            id: [each.record for required in decide(self.interview([id])) for each in required]
            for id, *_, effective, withdrawn in self.facts["amendments"]
            if effective <= self.facts["today"] and not withdrawn
        }
        lacking = {skill: [each.record for each in decide(self.interview([skill]))[0]] for skill in SKILLS}
        losing = {skill: records for skill, records in lacking.items() if not self._is_right(records)}
        return [tag_skills(resting_on_amendments(required, without), losing) for required in self.right_answers]

    def figures(self, written: Sequence[Record]) -> Mapping[str, float]:
        return rupees_lost(self.right_answers, written)

    def interview(self, ignoring: Collection[str] = ()) -> Interview:
        return Interview(self.look, self.opening.meaning, self.handbook.contents.meaning, ignoring)

    def failed_on_paper(self, person: str, scheme: str) -> list[str]:
        """The conditions of a scheme that a governing paper fails."""
        checks = Application(self.interview(), person, scheme).checks()
        return [check.condition for check in checks if check.finding.on_paper and not check.met]

    def look(self, tool: str, argument: str = "", asked_before: int = 0) -> Any:
        """The meaning of a reading tool's reply, once everyone has been named."""
        if tool == "read_page":
            return self.handbook.pages[argument].meaning
        if tool == "check_register":
            return self.facts["register"]
        if tool == "see_papers":
            return (self.facts["home"] if argument == HOUSEHOLD else self.people[argument])["papers"]
        topic, _, person = argument.partition(":")
        if person:
            return self.people[person]["says"][topic]
        if topic == "anything_else":
            return next(iter(self.afterthoughts[asked_before:]), None)
        return self._answers[topic]

    @cached_property
    def _answers(self) -> Json:
        people, home = self.people.values(), self.facts["home"]["says"]
        answers: Json = {
            topic: {person["id"]: person["says"][topic] for person in people if person["says"][topic]}
            for topic in ("away", "marriage", "school", "health")
        }
        family = [_introduced(person) for person in people if not person["forgotten"]]
        return answers | {"family": family, "house": home["house"], "land": {HOUSEHOLD: home["land"]}}

    def _is_right(self, records: Sequence[Record]) -> bool:
        return any(
            len(required) == len(records)
            and all(any(one in records for one in (each.record, *each.also_right)) for each in required)
            for required in self.right_answers
        )


def _introduced(person: Json) -> Json:
    return {name: person[name] for name in ("id", "relation", "woman")}
