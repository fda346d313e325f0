"""Writing a bundle's CSV, logs and manifest."""

import csv
import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import datetime, timedelta
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

from deskbench.text import one_line
from evaluations.reports.locate import Sources, from_table
from evaluations.reports.table import Row
from evaluations.reports.text import ReportError, as_cell, folded, log_stem


class Played(NamedTuple):
    """One attempt, as its log shows it."""

    task: int
    """From 1."""
    case: int
    detail: str
    steps: Sequence[tuple[str, float, bool]]
    """Each action, its reward, and whether it ended the episode."""
    score: float | None
    error_type: str = ""
    note: str = ""
    opening: str = ""
    replies: Sequence[str] = ()
    """What the caller, the applicant or the desk said after each step."""
    flags: Sequence[str] = ()
    missed: Sequence[str] = ()


class Entry(NamedTuple):
    model: str
    status: str
    scores: Sequence[float | None]
    average: float | None
    attempts: Iterable[Played]
    """By task and case, so that a case's repeats follow one another."""


def write_bundle(parent: Path, entries: Sequence[Entry], manifest: dict[str, Any]) -> Sources:
    """Makes report_<timestamp> in `parent`. `manifest` holds what it takes to repeat the runs."""
    try:
        folder, timestamp = _new_folder(parent)
        table, logs = folder / f"leaderboard_{timestamp}.csv", folder / f"logs_{timestamp}"
        logs.mkdir()
        rows = table_rows(entries)
        names = [row.model for row in rows]
        for entry, name, path in zip(entries, names, log_paths(logs, rows), strict=True):
            with path.open("w", encoding="utf-8") as file:
                file.writelines(f"{one_line(line)}\n" for line in _log_lines(name, entry))
        _write_table(table, rows)
        paths = {"run_dir": folder.as_posix(), "results_file": table.as_posix(), "logs_dir": logs.as_posix()}
        document = {"timestamp": timestamp, **paths, "models": names, **manifest}
        sources = from_table(table, logs)
        sources.manifest.write_text(json.dumps(document, indent=2) + "\n", encoding="utf-8")
    except OSError as error:
        raise ReportError(f"Cannot write a bundle in {parent}: {error.strerror}.") from None
    return sources


def table_rows(entries: Sequence[Entry]) -> list[Row]:
    """The entries as the CSV has them: no two with one name, and scores to four decimals."""
    names = _distinct([one_line(entry.model).strip() for entry in entries], " ({})", str)
    return [
        Row(name, entry.status, dict(enumerate(map(_rounded, entry.scores), 1)), _rounded(entry.average))
        for name, entry in zip(names, entries, strict=True)
    ]


def log_paths(folder: Path, rows: Sequence[Row]) -> list[Path]:
    return [folder / f"{stem}.txt" for stem in _distinct([log_stem(row.model) for row in rows], "~{}", folded)]


def _rounded(score: float | None) -> float | None:
    return None if score is None else round(score, 4)


def _new_folder(parent: Path) -> tuple[Path, str]:
    parent.mkdir(parents=True, exist_ok=True)
    moment = datetime.now()
    while True:
        timestamp = f"{moment:%Y%m%d_%H%M%S}"
        try:
            (parent / f"report_{timestamp}").mkdir()
        except FileExistsError:
            moment += timedelta(seconds=1)
        else:
            return parent / f"report_{timestamp}", timestamp


def _distinct(names: list[str], suffix: str, key: Callable[[str], str]) -> list[str]:
    taken: dict[str, str] = {}
    for name in names:
        candidates = (name + suffix.format(number) if number > 1 else name for number in count(1))
        free = next(candidate for candidate in candidates if key(candidate) not in taken)
        taken[key(free)] = free
    return list(taken.values())


def _write_table(path: Path, rows: list[Row]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(["Model", "Status", *(f"Task {number}" for number in rows[0].scores), "Average Score"])
        writer.writerows([as_cell(row.model), row.status, *row.scores.values(), row.average] for row in rows)


def _log_lines(name: str, entry: Entry) -> Iterator[str]:
    yield f"Model: {name}"
    for attempt in entry.attempts:
        yield ""
        yield f"TASK {attempt.task}/{len(entry.scores)}"
        yield f"Case: {attempt.case} ({attempt.detail})"
        yield from (f"Opening: {line}" for line in attempt.opening.splitlines())
        replies = iter(attempt.replies)
        for number, (action, reward, done) in enumerate(attempt.steps, 1):
            yield f"Step {number:02}: {action} -> reward={round(float(reward), 4)}, done={done}"
            yield from (f"  Reply: {line}" for line in next(replies, "").splitlines())
        if attempt.score is None:
            yield f"UNSCORED: {attempt.error_type} ({attempt.note})"
        else:
            yield f"GRADER SCORE: {round(float(attempt.score), 4)} / 1.0"
            yield f"Why: {attempt.note}"
            for label, names in (("Flags", attempt.flags), ("Missed", attempt.missed)):
                if names:
                    yield f"{label}: {', '.join(names)}"
    yield ""
    yield "FINAL SCORES: " + ("nothing scored" if entry.average is None else f"Avg {entry.average:.2f}/1.0")
