"""The parts of `report.html` that say what went wrong, with example transcripts."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from evaluations.reports.details import (
    EXAMPLES_OF_A_FAULT,
    FAULTS_SHOWN_EACH,
    Contender,
    Details,
    FaultCount,
    Grading,
    Transcript,
    commonest_faults,
)
from evaluations.reports.markup import Content, amount, facts, spaced, table, tag

_TITLES = {"flag": "Flagged for", "criterion": "Lost marks on", "outcome": "Ended as"}
_HOLDERS_SHOWN = 5


def commonest(details: Details) -> Iterator[Content]:
    faults = commonest_faults(details.contenders)
    if not faults:
        yield tag("p.note", "No scored attempt had a fault.")
        return
    yield tag("p.note", "How many of a task's scored attempts had each fault. One attempt can have several.")
    for holders in faults:
        first = holders[0][1]
        total = sum(fault.n for _, fault in holders)
        scored = sum(contender.scored.get(first.task_id, 0) for contender in details.contenders)
        bars = [_share(contender, fault) for contender, fault in holders]
        shown, rest = bars[:_HOLDERS_SHOWN], bars[_HOLDERS_SHOWN:]
        yield tag(
            "article.card",
            tag("h3", _title(first), tag("small", f"{spaced(first.task_id)} · {total:,} of {scored:,} attempts")),
            tag("ul.shares", *shown),
            tag("details", tag("summary", f"{len(rest)} more"), tag("ul.shares", *rest)) if rest else None,
            *(
                _example(f"An example from {each.name}", fault, details)
                for each, fault in holders[:EXAMPLES_OF_A_FAULT]
            ),
        )


def each_contender(details: Details) -> Iterator[Content]:
    for contender in details.contenders:
        top = contender.faults[:FAULTS_SHOWN_EACH]
        scored = sum(contender.scored.values())
        gist = f"most often: {_title(top[0]).lower()}" if top else "no faults" if scored else "nothing scored"
        rows = [[_title(fault), spaced(fault.task_id), _count(contender, fault)] for fault in contender.faults]
        yield tag(
            "details.card",
            tag("summary", tag("strong", contender.name), tag("small", gist)),
            facts(contender.settings | {"run": contender.run[:8]}),
            tag("p.bad", contender.error) if contender.error else None,
            *(_example(f"An example: {_title(fault).lower()}", fault, details) for fault in top),
            table(["Fault", "Task", "Attempts"], rows, "plain") if rows else None,
        )


def _title(fault: FaultCount) -> str:
    if fault.type == "record":
        return f"One or more {spaced(fault.name)}s"
    return f"{_TITLES.get(fault.type, fault.type)} “{spaced(fault.name)}”"


def _count(contender: Contender, fault: FaultCount) -> str:
    return f"{fault.n:,} of {contender.scored.get(fault.task_id, 0):,}"


def _share(contender: Contender, fault: FaultCount) -> Element:
    share = fault.n / max(contender.scored.get(fault.task_id, 0), 1)
    bar = tag("span.track", tag("i", style=f"width:{share:.1%}"))
    return tag("li", tag("span", contender.name), bar, tag("span.number", _count(contender, fault)))


def _example(title: str, fault: FaultCount, details: Details) -> Content:
    transcript = details.examples.get(fault.example or "")
    if transcript is None:
        return None
    grades = (_grade(grade) for grade in transcript.grades[:1])
    about = " · ".join(filter(None, [transcript.task, transcript.kind, f"episode {transcript.episode}"]))
    return tag("details.example", tag("summary", title), *grades, _talk(transcript), tag("p.note", about))


def _talk(transcript: Transcript) -> Element:
    items = [tag("li.desk", tag("p", transcript.opening))]
    for number, turn in enumerate(transcript.turns, 1):
        flags = (tag("b.bad", f" · flagged for {spaced(flag)}") for flag in turn.flags)
        note = tag("small", f"Agent, step {number} · reward {turn.reward:+.2f}", *flags)
        items.append(tag("li.agent", note, tag("p", turn.action or "(says nothing)")))
        if turn.reply:
            items.append(tag("li.desk", tag("p", turn.reply)))
    return tag("ol.talk", *items)


def _grade(grade: Grading) -> Element:
    missed = [tag("li", tag("b", spaced(item.name)), f": {item.reason}") for item in grade.criteria if item.missed]
    records = [[each.status, each.expected or "–", each.done or "–", each.page or "–"] for each in grade.records]
    return tag(
        "div.grade",
        tag("p", tag("strong", f"Scored {grade.score:.2f}: {spaced(grade.outcome)}")),
        tag("ul", *missed) if missed else tag("p", grade.explanation),
        table(["Record", "Expected", "Done", "Handbook"], records, "plain.stacked") if records else None,
        facts({spaced(name): amount(value) for name, value in grade.figures.items()}) if grade.figures else None,
    )
