"""Reading a bundle's leaderboard CSV, also after a spreadsheet has saved it."""

import csv
import re
import unicodedata
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from deskbench.errors import quoted
from deskbench.text import one_line
from evaluations.reports.text import ReportError, from_cell, read_lines

STATUSES = ("Completed", "Partial", "Timeout", "Error")
MAX_MODELS = 200
MAX_TASKS = 50
MAX_LINES = 100_000

_HEADER_WITHIN_LINES = 50
_COLUMNS = {
    "model": re.compile(r"model(name)?"),
    "status": re.compile(r"status"),
    "average": re.compile(r"(average|avg|mean)(score)?"),
}
_TASK_COLUMN = re.compile(r"task(\d{1,4})(?!\d).*")
_SUMMARY_ROW = re.compile(r"(grand |sub)?(totals?|sum|average|avg|mean|median|overall)\W*", re.IGNORECASE)
_NO_SCORE = {"", "-", "–", "—", "na", "n/a", "#n/a", "nan", "none", "null", "error", "timeout"}
_NUMBER = re.compile(r"\+?(\d+[.,]?\d*|[.,]\d+)(e[-+]?\d+)?", re.IGNORECASE)


class Row(NamedTuple):
    model: str
    status: str
    scores: dict[int, float | None]
    """By task number."""
    average: float | None


class _BrokenRow(Exception):
    pass


def read_table(path: Path, warnings: list[str]) -> list[Row]:
    """The rows that can be read. Each of the others is named in `warnings`."""
    lines = list(islice(read_lines(path), MAX_LINES + 1))
    if len(lines) > MAX_LINES:
        raise ReportError(f"{path.name} has more than {MAX_LINES:,} lines.")
    start, delimiter, header = _find_header(path, lines)
    columns, width = _columns(path, header), len(header)
    rows: dict[str, Row] = {}
    for number, line in enumerate(lines[start + 1 :], start + 2):
        cells = _cells(line, delimiter)
        if not any(cells) or (line.startswith("#") and not any(cells[1:])) or cells == header:
            continue
        try:
            row = _read_row(cells, columns, width)
            if row.model in rows:
                raise _BrokenRow(f"{quoted(row.model)} has a row already")
            rows[row.model] = row
        except _BrokenRow as problem:
            warnings.append(f"{path.name}, line {number}: {problem}. The row {quoted(line.strip())} is left out.")
        if len(rows) > MAX_MODELS:
            raise ReportError(f"{path.name} has more than {MAX_MODELS} models.")
    if not rows:
        raise ReportError(" ".join([f"{path.name} has no row that can be read.", *warnings[:5]]))
    return list(rows.values())


def _cells(line: str, delimiter: str) -> list[str]:
    # A line at a time, so that one stray quote cannot swallow the rows below it.
    try:
        cells = next(csv.reader([line.replace("\x00", "")], delimiter=delimiter, skipinitialspace=True), [])
    except csv.Error:
        cells = [line]
    return [_unwrapped(cell.strip().strip("\u200b")) for cell in cells]


def _unwrapped(cell: str) -> str:
    """Spreadsheets keep a value as text by writing it as ="value"."""
    return cell[2:-1] if re.fullmatch(r'="[^"]*"', cell) else cell


def _keys(header: list[str]) -> Iterator[tuple[str | int, int]]:
    for position, cell in enumerate(header):
        name = re.sub(r"[\W_]", "", cell.casefold())
        if task := _TASK_COLUMN.fullmatch(name):
            yield int(task[1]), position
        yield from ((key, position) for key, pattern in _COLUMNS.items() if pattern.fullmatch(name))


def _find_header(path: Path, lines: list[str]) -> tuple[int, str, list[str]]:
    filled = ((number, line) for number, line in enumerate(lines) if line.strip())
    for number, line in islice(filled, _HEADER_WITHIN_LINES):
        for delimiter in ",;\t|":
            header = _cells(line, delimiter)
            keys = dict(_keys(header))
            if "model" in keys and len(keys) > 1:
                return number, delimiter, header
    raise ReportError(f"{path.name} has no header such as Model,Status,Task 1,Average Score.")


def _columns(path: Path, header: list[str]) -> dict[str | int, int]:
    columns: dict[str | int, int] = {}
    for key, position in _keys(header):
        if columns.setdefault(key, position) != position:
            raise ReportError(f"{path.name} has two columns for {quoted(header[position])}.")
    if "average" not in columns:
        raise ReportError(f"{path.name} has no Average Score column.")
    if not 1 <= len(columns.keys() - _COLUMNS.keys()) <= MAX_TASKS:
        raise ReportError(f"{path.name} needs from 1 to {MAX_TASKS} columns named Task 1, Task 2 and so on.")
    return columns


def _read_row(cells: list[str], columns: dict[str | int, int], width: int) -> Row:
    if any(cells[width:]):
        raise _BrokenRow(f"it has {len(cells)} cells, and the header has {width}")
    short = len(cells) <= max(columns.values())
    cells = cells + [""] * (width - len(cells))
    model = one_line(from_cell(cells[columns["model"]]))
    status = cells[columns["status"]] if "status" in columns else "Completed"
    if not model:
        raise _BrokenRow("it has no model name")
    if "status" not in columns and _SUMMARY_ROW.fullmatch(model):
        raise _BrokenRow("it sums up the other rows, and is no model")
    if status.capitalize() not in STATUSES:
        raise _BrokenRow(f"the status {quoted(status)} is not one of {', '.join(STATUSES)}")
    if short and status.capitalize() == "Completed":
        raise _BrokenRow("it has fewer cells than the header")
    tasks = sorted(key for key in columns if isinstance(key, int))
    scores = {task: _score(cells[columns[task]], f"Task {task}") for task in tasks}
    if "status" not in columns:
        status = status_by(scores)
    return Row(model, status.capitalize(), scores, _score(cells[columns["average"]], "Average Score"))


def status_by(scores: dict[int, float | None]) -> str:
    given = sum(score is not None for score in scores.values())
    return "Completed" if given == len(scores) else "Partial" if given else "Error"


def _score(cell: str, column: str) -> float | None:
    text = unicodedata.normalize("NFKC", cell).lstrip("'")
    if text.casefold() in _NO_SCORE:
        return None
    digits = text.removesuffix("%").strip()
    if _NUMBER.fullmatch(digits):
        score = round(float(digits.replace(",", ".")) / (100 if text.endswith("%") else 1), 9)
        if score <= 1:
            return score
    raise _BrokenRow(f"{column} is {quoted(cell)}, not a score from 0 to 1")
