"""One person against one scheme: each condition, and the yearly benefit."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from deskbench.expert.handbook import page_fact
from schemeenv.env.household.decisions.interview import Finding, Interview, asked
from schemeenv.env.household.rules import DISABILITY, HOUSING, MATERNITY, OLD_AGE, RATIONS, SCHOLARSHIP, WIDOW
from schemeenv.env.household.scheme_pages import SCHOLARSHIP_EXTRAS

CONDITIONS = (
    *("age", "income", "widow", "disability", "class", "girl", "pregnancy", "house", "land", "district", "date"),
    *("member", "not_yet_enrolled", "best_choice"),
)


class Check(NamedTuple):
    condition: str
    met: bool
    finding: Finding = Finding(None)


class Application(NamedTuple):
    interview: Interview
    person: str
    scheme: str

    def rule(self, name: str) -> Any:
        return self.interview.rules(self.scheme)[f"{self.scheme}.{name}"]

    def checks(self) -> Iterator[Check]:
        """Lazily, so that nobody is asked for the papers of a scheme that is already ruled out."""
        self.interview.rules(self.scheme)
        member = self.interview.membership(self.person)
        yield Check("member", member.value, member)
        yield from _CHECKS[self.scheme](self)
        if (self.person, self.scheme) in self.interview.register:
            yield Check("not_yet_enrolled", False, Finding(True, frozenset(["check_register"])))

    def benefit(self) -> Finding:
        amount, interview = self.rule("amount"), self.interview
        if self.scheme == RATIONS:
            return interview.members._replace(value=amount * len(interview.members.value) * 12)
        extra = _extra(self) if interview.uses("exception") else 0
        months = 12 if self.scheme in (OLD_AGE, WIDOW, DISABILITY) else 1
        facts = [page_fact("districts")] if extra and self.scheme == HOUSING else []
        return Finding((amount + extra) * months, frozenset(facts))

    @property
    def disability(self) -> Finding:
        return self.interview.claim(self.person, "health", "percent", "disability_certificate")

    @property
    def school_class(self) -> Finding:
        return self.interview.claim(self.person, "school", "class", "school_certificate")

    @property
    def is_female(self) -> bool:
        return self.interview.people[self.person]["woman"]


def _reaches(value: int | None, threshold: int | None) -> bool:
    return value is not None and threshold is not None and value >= threshold


def _extra(case: Application) -> int:
    if case.scheme == OLD_AGE and _reaches(case.interview.age(case.person).value, case.rule("higher_age")):
        return case.rule("extra")
    if case.scheme == DISABILITY and _reaches(case.disability.value, case.rule("severe")):
        return case.rule("extra")
    if case.scheme == SCHOLARSHIP:
        girl = case.rule("girls") == "extra" and case.is_female
        senior = _reaches(case.school_class.value, case.rule("senior_class"))
        return girl * SCHOLARSHIP_EXTRAS["girl"] + senior * SCHOLARSHIP_EXTRAS["senior"]
    if case.scheme == HOUSING and case.rule("hill_extra") and case.interview.district["hill"]:
        return case.rule("hill_extra")
    return 0


def _age(case: Application) -> Check:
    age = case.interview.age(case.person)
    return Check("age", age.value >= case.rule("age"), age)


def _income(case: Application) -> Check:
    income = case.interview.income
    return Check("income", income.value <= case.rule("income"), income)


def _land(case: Application) -> Check:
    acres = case.interview.acres
    return Check("land", acres.value <= case.rule("acres"), acres)


def _old_age(case: Application) -> Iterator[Check]:
    yield _age(case)
    yield _income(case)


def _widow(case: Application) -> Iterator[Check]:
    widowed = case.interview.claim(case.person, "marriage", "widowed", "death_certificate")
    yield Check("widow", bool(widowed.value), widowed)
    yield _age(case)
    yield _income(case)


def _disability(case: Application) -> Iterator[Check]:
    percent = case.disability
    yield Check("disability", _reaches(percent.value, case.rule("percent")), percent)
    severe = _reaches(percent.value, case.rule("severe")) and case.interview.uses("exception")
    if not (severe and case.rule("severe_any_income")):
        yield _income(case)


def _scholarship(case: Application) -> Iterator[Check]:
    if case.rule("girls") == "only":
        yield Check("girl", case.is_female)
    found = case.school_class
    yield Check("class", _reaches(found.value, case.rule("first_class")), found)
    yield _income(case)


def _maternity(case: Application) -> Iterator[Check]:
    child = case.interview.claim(case.person, "health", "child", "health_card")
    yield Check("pregnancy", _reaches(case.rule("children"), child.value), child)
    yield _age(case)


def _housing(case: Application) -> Iterator[Check]:
    interview = case.interview
    yield Check("district", interview.opening["district"] not in case.rule("closed_in"))
    yield Check("date", interview.today <= (case.rule("last_day") or interview.today))
    house = interview.ask("house")["built_of"]
    fits = house == "mud" if case.rule("houses") == "mud" else house != "slab"
    yield Check("house", fits, Finding(house, frozenset([asked("house")])))
    yield _land(case)
    yield _income(case)


def _rations(case: Application) -> Iterator[Check]:
    yield _land(case)
    yield _income(case)


_CHECKS: dict[str, Callable[[Application], Iterator[Check]]] = {
    OLD_AGE: _old_age,
    WIDOW: _widow,
    DISABILITY: _disability,
    SCHOLARSHIP: _scholarship,
    MATERNITY: _maternity,
    HOUSING: _housing,
    RATIONS: _rations,
}
