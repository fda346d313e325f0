"""The facts of a family, each settled as the handbook says and fetched when a decision comes to need it."""

from collections.abc import Iterable
from fractions import Fraction
from functools import cached_property
from math import prod
from typing import Any, NamedTuple

from deskbench.desk import Json
from deskbench.expert.handbook import page_fact
from deskbench.expert.reading import Reading
from deskbench.expert.records import any_of
from schemeenv.env.household.days import FIRST_OF_APRIL, age_on, days_between, year_of
from schemeenv.env.household.rules import HOUSEHOLD

SIBLINGS = ("brother", "sister", "husbands_brother", "husbands_sister")
# What the short procedure of level 1 says, in place of the general pages.
_SHORT_PROCEDURE: Json = {
    "papers.age_on": "today",
    "papers.ranks": ["aadhaar"],
    "income.proof": "certificate",
    "income.days": 365,
    "choices.exclusive": [],
    "choices.most": {},
}


class Finding(NamedTuple):
    value: Any
    facts: frozenset[str] = frozenset()
    """What must have been shown to know it."""
    on_paper: bool = False
    missing: tuple[str, ...] = ()
    conflicts: tuple[str, ...] = ()


def asked(topic: str, person: str = "") -> str:
    """The fact that an answer shows, about one person or about the family."""
    return f"ask:{topic}:{person}" if person else f"ask:{topic}"


def papers_seen(person: str) -> str:
    return f"see_papers:{person}"


class Interview(Reading):
    @property
    def simple(self) -> bool:
        return "papers" not in self.contents

    @cached_property
    def _later(self) -> list[Json]:
        return [] if self.simple else self.follow_up()

    @cached_property
    def people(self) -> dict[str, Json]:
        named = [*self.see("ask", "family"), *(each["person"] for each in self._later if "person" in each)]
        return {person["id"]: person for person in named}

    @cached_property
    def requests(self) -> dict[tuple[str, str], str | None]:
        """Each application that they ask for, with how they press it."""
        made = [self.opening["request"], *(each["request"] for each in self._later if "request" in each)]
        return {(each["for"], each["scheme"]): each["push"] for each in made}

    @cached_property
    def register(self) -> list[tuple[str, str]]:
        return [] if self.simple else [(person, scheme) for person, scheme in self.see("check_register")]

    @cached_property
    def district(self) -> Json:
        districts = self.rules("districts")["districts"]
        return districts.get(self.opening["district"]) or next(iter(districts.values()))  # A memorised handbook.

    def general(self, page: str) -> Json:
        return _SHORT_PROCEDURE if self.simple else self.rules(page)

    def resting_on(self, page: str, *facts: str) -> frozenset[str]:
        return frozenset((page_fact("procedure" if self.simple else page), *facts))

    def membership(self, person: str) -> Finding:
        if person not in self._memberships:
            self._memberships[person] = self._find_membership(person)
        return self._memberships[person]

    @cached_property
    def _memberships(self) -> dict[str, Finding]:
        return {}

    def _find_membership(self, person: str) -> Finding:
        if self.simple or person == HOUSEHOLD or not self.uses("membership"):
            return Finding(True)
        rules = self.rules("household")
        if self.people[person]["relation"] in SIBLINGS and not rules["household.siblings"]:
            return Finding(False, self.resting_on("household"))
        if (away := self.ask("away").get(person)) is None:
            return Finding(True)
        counts = "months" in away and away["months"] <= rules["household.months_away"]
        return Finding(counts, self.resting_on("household", asked("away", person)))

    @cached_property
    def members(self) -> Finding:
        found = {person: self.membership(person) for person in self.people}
        facts = _all_of(found.values()) | {f"named:{person}" for person in found if found[person].value}
        return Finding([person for person in found if found[person].value], facts)

    def age(self, person: str) -> Finding:
        rules, papers = self.general("papers"), self.see("see_papers", person)
        facts = self.resting_on("papers", papers_seen(person))
        held = [name for name in rules["papers.ranks"] if name in papers]
        if not held:
            said = self.ask(f"age:{person}")
            years = said["years"] if "years" in said else year_of(self.today) - said["year"]
            return Finding(years, facts | {asked("age", person)}, missing=self._lacking("aadhaar"))
        if not self.uses("reconciling"):
            held = [next(name for name in papers if name in held)]
        born = papers[held[0]]["born"]
        apart = {name: abs(year_of(papers[name]["born"]) - year_of(born)) for name in held[1:]}
        conflicts = tuple(name for name in apart if apart[name] > rules["papers.years_apart"])
        day = self.today if rules["papers.age_on"] == "today" else FIRST_OF_APRIL
        return Finding(age_on(born, day), facts, True, conflicts=conflicts)

    def claim(self, person: str, topic: str, name: str, paper: str) -> Finding:
        """What they say of `name` when asked `topic`, unless `paper` says otherwise. None if they claim nothing."""
        question = asked(topic) if person == HOUSEHOLD else asked(topic, person)
        said = self.ask(topic).get(person, {}).get(name)
        if not said:
            return Finding(None, frozenset([question]))
        shown = self.see("see_papers", person).get(paper)
        if shown and (shown.get("until", self.today) >= self.today or not self.uses("paper_validity")):
            return Finding(shown[name] if self.uses("correction") else said, frozenset([papers_seen(person)]), True)
        return Finding(said, frozenset([question, papers_seen(person)]), missing=self._lacking(paper))

    @cached_property
    def acres(self) -> Finding:
        land = self.claim(HOUSEHOLD, "land", "halves", "land_record")
        if land.value is None:
            return land._replace(value=0)
        if self.simple or not self.uses("derived_fact"):
            return land._replace(value=Fraction(land.value, 2))
        acres = Fraction(land.value, 2 * self.district["bighas"])
        return land._replace(value=acres, facts=land.facts | {page_fact("districts")})

    @cached_property
    def income(self) -> Finding:
        rules = self.general("income")
        if rules["income.proof"] == "word":
            return self._stated_income
        facts = self.resting_on("income", papers_seen(HOUSEHOLD))
        paper = self.see("see_papers", HOUSEHOLD).get("income_certificate")
        expired = paper and days_between(paper["issued"], self.today) > rules["income.days"]
        if not paper or (expired and self.uses("paper_validity")):
            stated = self._stated_income
            return stated._replace(facts=stated.facts | facts, missing=self._lacking("income_certificate"))
        if rules["income.proof"] == "checked" and self.uses("reconciling"):
            stated = self._stated_income
            if stated.value * 100 > paper["income"] * (100 + rules["income.gap"]):
                return Finding(paper["income"], facts | stated.facts, True, conflicts=("income_certificate",))
        return Finding(paper["income"], facts, True)

    @cached_property
    def _stated_income(self) -> Finding:
        jobs = {person: job for person in self.members.value if (job := self.ask(f"work:{person}"))}
        facts = self.resting_on("income", *(asked("work", person) for person in jobs))
        # With no earner, somebody must still have been asked.
        someone = any_of(asked("work", person) for person in self.people)
        return Finding(sum(map(self._yearly, jobs.values())), facts if jobs else facts | {someone})

    def _yearly(self, job: Json) -> int:
        pay = job["pay"] if self.uses("correction") else job.get("first_said") or job["pay"]
        if not self.uses("derived_fact"):
            return pay * 12
        return pay * prod(job[each] for each in ("days", "weeks", "months", "harvests") if each in job)

    def _lacking(self, paper: str) -> tuple[str, ...]:
        return (paper,) if self.uses("paper_validity") else ()


def _all_of(findings: Iterable[Finding]) -> frozenset[str]:
    return frozenset().union(*(each.facts for each in findings))
