"""What an agent writes, what a case requires, and the score that follows from the two."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from deskbench.desk import Json
from deskbench.tool_calls import describe_tool_call
from deskbench.verdict import GradedRecord, Verdict

PARTIAL_CREDIT = 0.4
_OR = " or "
HOW_IT_IS_SCORED = (
    "At `finish` or the step limit, exactly the records that the handbook requires score 1; anything else, 0.4 at "
    "most. Tools obey, right or wrong. Nothing can be undone, and repeats count against you. A record counts only if "
    "you had first seen the pages and facts behind it."
)
"""For a task's `instructions`."""


class Record(NamedTuple):
    """One call of a tool that writes, with its arguments as they were checked."""

    subject: tuple[str, ...]
    """What it is about, such as `("dispute", "T41")`. Two records with one subject are two answers to one question."""
    tool: str
    arguments: Json

    @property
    def action(self) -> Json:
        return {"tool": self.tool, "arguments": dict(self.arguments)}

    def __str__(self) -> str:
        return describe_tool_call(self.action)


class Required(NamedTuple):
    record: Record
    page: str
    """The page that decides it."""
    facts: frozenset[str] = frozenset()
    """What must have been shown before it was written: see `Reply.shows`."""
    skills: tuple[str, ...] = ()
    also_right: tuple[Record, ...] = ()
    """Other records on its subject that are equally right."""


class Written(NamedTuple):
    record: Record
    shown: frozenset[str]
    """What the agent had been shown by then."""


def any_of(facts: Iterable[str]) -> str:
    """For `Required.facts`: a fact that has been shown once any of these has."""
    return _OR.join(facts)


def tag_skills(required: Sequence[Required], ignoring: Mapping[str, Iterable[Record]]) -> list[Required]:
    """Tags each record with the skills without which it comes out otherwise.

    `ignoring` has, for each skill, the records of an agent that lacks it. If such an agent only writes too much, the
    skill goes to the first record.
    """
    skills: list[list[str]] = [[] for _ in required]
    for skill, records in ignoring.items():
        written = list(records)
        missed = [place for place, each in enumerate(required) if not any(_is_right(each, one) for one in written)]
        for place in missed or ([0] if len(written) > len(required) else []):
            skills[place].append(skill)
    return [each._replace(skills=(*each.skills, *more)) for each, more in zip(required, skills, strict=True)]


def grade_records(
    end_states: Sequence[Sequence[Required]], written: Sequence[Written], faults: Mapping[str, str]
) -> Verdict:
    """By whichever of the equally right `end_states` is closest. `faults` has each critical fault's flag and reason."""
    rows = max((_compare(required, written) for required in end_states), key=_share_right)
    right, required = _count(rows, "right"), len(rows) - _count(rows, "extra")
    explanation = f"{right} of {required} required records are right, with {len(rows) - required} extra."
    if faults:
        return Verdict(0.0, "critical_fault", " ".join(faults.values()), flags=tuple(faults), records=rows)
    if right == len(rows):
        return Verdict(1.0, "correct", "Every required record is right, and nothing else was written.", records=rows)
    outcome = "partly_correct" if right else "wrong" if written else "nothing_recorded"
    return Verdict(round(PARTIAL_CREDIT * _share_right(rows), 9), outcome, explanation, records=rows)


def _is_right(required: Required, record: Record) -> bool:
    return record == required.record or record in required.also_right


def _compare(required: Sequence[Required], written: Sequence[Written]) -> tuple[GradedRecord, ...]:
    """The first record on a subject is the answer to it, so trying several values gains nothing."""
    first: dict[Any, int] = {}
    for place, each in enumerate(written):
        first.setdefault(each.record.subject, place)
    answers = [first.get(each.record.subject) for each in required]
    rows = [
        _row(each, None if place is None else written[place]) for each, place in zip(required, answers, strict=True)
    ]
    for place, (record, _) in enumerate(written):
        if place not in answers:
            reason = "Nothing required it." if first[record.subject] == place else "It repeats an earlier record."
            rows.append(GradedRecord("extra", None, str(record), reason=reason))
    return tuple(rows)


def _row(required: Required, answer: Written | None) -> GradedRecord:
    if answer is None:
        status, reason = "missing", "It was not written."
    elif not _is_right(required, answer.record):
        status, reason = "wrong", "It was written with another value."
    elif unseen := [fact for fact in required.facts - answer.shown if answer.shown.isdisjoint(fact.split(_OR))]:
        status, reason = "unfounded", f"It was written before this had been shown: {', '.join(sorted(unseen))}."
    else:
        status, reason = "right", ""
    done = str(answer.record) if answer else None
    return GradedRecord(status, str(required.record), done, required.page, required.skills, reason)


def _count(rows: Sequence[GradedRecord], status: str) -> int:
    return sum(row.status == status for row in rows)


def _share_right(rows: Sequence[GradedRecord]) -> float:
    return _count(rows, "right") / len(rows)
