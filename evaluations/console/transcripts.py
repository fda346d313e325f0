"""An episode in a terminal. Text from outside is indented and escaped, so it can pass for nothing else."""

import textwrap
from collections.abc import Iterator, Sequence

from deskbench.desk import Json
from deskbench.text import one_line
from evaluations.reports.details import Grading, Transcript
from evaluations.reports.markup import amount

_MARGIN = 9


def transcript_lines(transcript: Transcript, width: int, usages: Sequence[Json | None] = ()) -> Iterator[str]:
    """With `usages`, one for each step, it also shows what a model thought and wrote."""
    about = [transcript.task, f"kind {transcript.kind}" if transcript.kind else "", transcript.status]
    yield one_line(f"Episode {transcript.episode}  {'  '.join(filter(None, about))}")
    yield ""
    yield from _said("desk", transcript.opening, width)
    for number, turn in enumerate(transcript.turns, 1):
        yield ""
        usage = (usages[number - 1] if usages else None) or {}
        for label, key in (("thought", "reasoning"), ("wrote", "output"), ("ended", "finish_reason")):
            yield from _said(label, str(usage.get(key) or ""), width)
        yield from _said(f"{number} agent", turn.action or "(says nothing)", width)
        flags = f", flagged for {', '.join(turn.flags)}" if turn.flags else ""
        yield one_line(f"{'':{_MARGIN}}(reward {turn.reward:+.2f}{flags})")
        yield from _said("desk", turn.reply, width)
    for grade in transcript.grades:
        yield ""
        yield from _grade_lines(grade, width)


def _said(label: str, text: str, width: int) -> Iterator[str]:
    for line in text.splitlines():
        for part in textwrap.wrap(one_line(line.expandtabs(4)), max(width - _MARGIN - 2, 20)) or [""]:
            yield f"{label:>{_MARGIN - 1}} | {part}".rstrip()
            label = ""


def _wrapped(text: str, width: int, indent: int = 2) -> list[str]:
    return textwrap.wrap(one_line(text), max(width, 40), initial_indent="  ", subsequent_indent=" " * indent)


def _grade_lines(grade: Grading, width: int) -> Iterator[str]:
    yield one_line(f"Score {grade.score:.3f} by the {grade.source}: {grade.outcome}")
    yield from _wrapped(grade.explanation, width)
    if grade.flags:
        yield from _wrapped(f"Flags: {', '.join(grade.flags)}", width)
    for item in grade.criteria:
        mark = "MISSED" if item.missed else "met"
        yield from _wrapped(f"{mark:<7}{item.name} ({item.earned:.2f} of {item.weight:.2f}): {item.reason}", width, 9)
    for record in grade.records:
        yield from _wrapped(f"Record, {record.status}. {record.reason}", width)
        for label, text in (("expected", record.expected), ("done", record.done), ("page", record.page)):
            yield from _wrapped(f"  {label:<9}{text}", width, 13) if text else ()
    for name, values in grade.tags.items():
        yield from _wrapped(f"{name}: {', '.join(values) or 'none'}", width)
    for name, value in grade.figures.items():
        yield from _wrapped(f"{name}: {amount(value)}", width)
