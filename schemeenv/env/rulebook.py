"""A rulebook as data: schemes in order of priority, each with its conditions and papers."""

from collections.abc import Mapping
from typing import NamedTuple

from deskbench.desk import Json
from schemeenv.env.facts import FACTS, PAPERS, Value, squash


class Limits(NamedTuple):
    """Both ends are included, and None leaves an end open."""

    fact: str
    min: int | None
    max: int | None

    def holds(self, value: Value) -> bool:
        number = int(value)
        return (self.min is None or number >= self.min) and (self.max is None or number <= self.max)

    def as_json(self) -> Json:
        return {end: limit for end, limit in (("min", self.min), ("max", self.max)) if limit is not None}

    def __str__(self) -> str:
        if self.min is None:
            return f"{self.fact} <= {self.max}"
        return f"{self.fact} >= {self.min}" if self.max is None else f"{self.fact} {self.min} to {self.max}"


class OneOf(NamedTuple):
    fact: str
    values: tuple[Value, ...]

    def holds(self, value: Value) -> bool:
        return value in self.values

    def as_json(self) -> Value | list[Value]:
        return self.values[0] if len(self.values) == 1 else list(self.values)

    def __str__(self) -> str:
        return f"{self.fact}={' or '.join(map(str, self.values))}"


Condition = Limits | OneOf


class Scheme(NamedTuple):
    name: str
    conditions: tuple[Condition, ...]
    """At most one for each fact."""
    papers: tuple[str, ...]

    def broken_by(self, facts: Mapping[str, Value]) -> list[Condition]:
        """The conditions that these facts fail. A fact that is absent fails none."""
        return [rule for rule in self.conditions if rule.fact in facts and not rule.holds(facts[rule.fact])]

    def papers_for(self, has_pan: object) -> tuple[str, ...]:
        return (*self.papers, "pan_card") if has_pan and "pan_card" not in self.papers else self.papers


Rulebook = tuple[Scheme, ...]


def best_scheme(rulebook: Rulebook, facts: Mapping[str, Value]) -> Scheme | None:
    """The first scheme that the applicant qualifies for. Every task's right answer comes from here."""
    for scheme in rulebook:
        for rule in scheme.conditions:
            if not rule.holds(facts[rule.fact]):
                break
        else:
            return scheme
    return None


def find_scheme(rulebook: Rulebook, name: str) -> Scheme | None:
    for scheme in rulebook:
        if scheme.name == name:
            return scheme
    wanted = squash(name)
    return next((scheme for scheme in rulebook if squash(scheme.name) == wanted), None)


def rulebook_text(rulebook: Rulebook) -> str:
    return "\n".join(
        f"{rank}. {name}: {', '.join(map(str, conditions))}." + (f" Papers: {', '.join(papers)}." if papers else "")
        for rank, (name, conditions, papers) in enumerate(rulebook, 1)
    )


def rulebook_json(rulebook: Rulebook) -> list[Json]:
    return [
        {"name": name, "conditions": {rule.fact: rule.as_json() for rule in conditions}, "papers": list(papers)}
        for name, conditions, papers in rulebook
    ]


def rulebook_from_json(schemes: list[Json]) -> Rulebook:
    """Reads trusted data. The order of an object's keys is ignored, because databases do not keep it."""
    return tuple(
        Scheme(
            scheme["name"],
            tuple(_condition(fact, scheme["conditions"][fact]) for fact in FACTS if fact in scheme["conditions"]),
            tuple(paper for paper in PAPERS if paper in scheme.get("papers", ())),
        )
        for scheme in schemes
    )


def _condition(fact: str, wanted: Json | list[Value] | Value) -> Condition:
    if isinstance(wanted, dict):
        return Limits(fact, wanted.get("min"), wanted.get("max"))
    return OneOf(fact, tuple(wanted) if isinstance(wanted, list) else (wanted,))
