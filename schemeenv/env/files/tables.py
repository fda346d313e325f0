"""The records of a CSV, xlsx or JSON Lines file, told apart by content."""

import csv
import io
import json
import warnings
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from deskbench.errors import InvalidRequest
from schemeenv.env.files.columns import count_facts, find_columns
from schemeenv.env.files.text import decode, read_bytes
from schemeenv.env.files.values import tidy

MAX_BYTES = 32 * 1024 * 1024
MAX_UNPACKED_BYTES = 4 * MAX_BYTES
MAX_LINES = 200_000
MAX_COLUMNS = 256
_HEADER_WITHIN = 30
_FEWEST_HEADINGS = 3
_NO_HEADER = f"no header row in the first {_HEADER_WITHIN} lines. It names the sixteen facts: age, income, occupation…"

Row = tuple[int, list[str]]


class Record(NamedTuple):
    line: int
    cells: dict[str, str]
    problem: str | None = None
    ignored: Sequence[tuple[str, str]] = ()
    """The heading and cell of each column that was not read. A column without a heading goes by its number."""


def read_records(path: Path) -> Iterator[Record]:
    data = read_bytes(path, MAX_BYTES)
    if data.startswith(b"PK\x03\x04"):
        return _records(path, _sheet_rows(path, data))
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise InvalidRequest(f"{path}: an old .xls or a password-protected workbook. Save it as plain .xlsx or CSV.")
    text = decode(path, data)
    if not text.strip():
        raise InvalidRequest(f"{path}: the file is empty.")
    if text.rstrip().count("\n") >= MAX_LINES:
        raise InvalidRequest(f"{path}: more than {MAX_LINES:,} lines.")
    if text.lstrip().startswith("{") or path.suffix.lower() in (".jsonl", ".ndjson", ".json"):
        return _json_records(path, text)
    separator = max(",;\t|", key=lambda separator: _header_strength(text, separator))
    return _records(path, _csv_rows(path, text, separator))


def _records(path: Path, rows: Iterable[Row]) -> Iterator[Record]:
    rows = iter(rows)
    top = list(islice(rows, _HEADER_WITHIN))
    header_line, headings = max(top, key=lambda row: count_facts(row[1]), default=(0, []))
    if count_facts(headings) < _FEWEST_HEADINGS:
        raise InvalidRequest(f"{path}: {_NO_HEADER}")
    try:
        columns = find_columns(headings)
    except ValueError as error:
        raise InvalidRequest(f"{path}, line {header_line}: {error}.") from None
    unread = [place for place in range(len(headings)) if place not in columns.values()]
    for part in (top, rows):
        for line, cells in part:
            is_note = cells and cells[0].startswith("#") and sum(map(bool, cells)) < _FEWEST_HEADINGS
            if line <= header_line or not any(cells) or cells == headings or is_note:
                continue
            cells += [""] * (len(headings) - len(cells))
            named = {name: cells[place] for name, place in columns.items()}
            ignored = [(headings[at] or f"column {at + 1}", cells[at]) for at in unread if headings[at] or cells[at]]
            overflows = any(cells[len(headings) :])
            problem = "more cells than headings; quote a value that holds a comma" if overflows else None
            yield Record(line, named, problem, ignored)


def _header_strength(text: str, separator: str) -> int:
    top = text.split("\n", _HEADER_WITHIN)[:_HEADER_WITHIN]
    return max(count_facts([tidy(cell) for cell in line.split(separator, MAX_COLUMNS)[:MAX_COLUMNS]]) for line in top)


def _csv_rows(path: Path, text: str, separator: str) -> Iterator[Row]:
    # Strict, because a quote left open would otherwise swallow the rows below it.
    reader, line = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True), 1
    try:
        for cells in reader:
            if len(cells) > MAX_COLUMNS and any(cells[MAX_COLUMNS:]):
                raise csv.Error(f"more than {MAX_COLUMNS} columns")
            yield line, [tidy(cell) for cell in cells[:MAX_COLUMNS]]
            line = reader.line_num + 1
    except csv.Error as error:
        raise InvalidRequest(f"{path}, line {line}: not valid CSV ({error}). Check its quotes.") from None


def _sheet_rows(path: Path, data: bytes) -> list[Row]:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            sheets = _read_sheets(path, data)
    except InvalidRequest:
        raise
    except Exception as error:  # openpyxl passes on whatever its zip and XML readers raise.
        raise InvalidRequest(f"{path}: not a readable .xlsx workbook ({type(error).__name__}).") from None
    if len(sheets) > 1:
        raise InvalidRequest(f"{path}: the sheets {', '.join(sheets)} all list applicants. Keep one in each file.")
    return next(iter(sheets.values()), [])


def _read_sheets(path: Path, data: bytes) -> dict[str, list[Row]]:
    """The visible sheets that have a header."""
    from openpyxl import load_workbook

    if sum(item.file_size for item in zipfile.ZipFile(io.BytesIO(data)).infolist()) > MAX_UNPACKED_BYTES:
        raise InvalidRequest(f"{path}: unpacks to more than {MAX_UNPACKED_BYTES // 2**20} MB.")
    sheets = {}
    for sheet in load_workbook(io.BytesIO(data), read_only=True, data_only=True).worksheets:
        sheet.reset_dimensions()
        rows = (
            (line, [tidy(cell) for cell in cells[:MAX_COLUMNS]])
            for line, cells in enumerate(sheet.iter_rows(values_only=True), 1)
        )
        top = list(islice(rows, _HEADER_WITHIN))
        if sheet.sheet_state == "visible" and any(count_facts(cells) >= _FEWEST_HEADINGS for _, cells in top):
            sheets[sheet.title] = top + list(islice(rows, MAX_LINES - len(top)))
            if next(rows, None):
                raise InvalidRequest(f"{path}: more than {MAX_LINES:,} rows.")
    return sheets


def _json_records(path: Path, text: str) -> Iterator[Record]:
    if text.lstrip().startswith("[") or text.lstrip().partition("\n")[0].strip() == "{":
        raise InvalidRequest(f"{path}: this is one JSON document. Write JSON Lines: one applicant's object a line.")
    columns_of = lru_cache(maxsize=16)(lambda keys: find_columns([tidy(key) for key in keys]))
    for line, source in enumerate(text.split("\n"), 1):
        if not (source := source.lstrip("\ufeff").strip()):
            continue
        try:
            pairs = json.loads(source, object_pairs_hook=tuple, parse_float=str, parse_int=str)
            if not isinstance(pairs, tuple):
                raise ValueError("not a JSON object")
            if len(pairs) > MAX_COLUMNS:
                raise ValueError(f"more than {MAX_COLUMNS} keys")
            columns = columns_of(tuple(key for key, _ in pairs))
            if nested := [name for name, place in columns.items() if isinstance(pairs[place][1], list | tuple)]:
                raise ValueError(f"{nested[0]} must be a single value")
        except (ValueError, RecursionError) as error:
            problem = f"not valid JSON ({error.msg})" if isinstance(error, json.JSONDecodeError) else str(error)
            yield Record(line, {}, "nested too deep" if isinstance(error, RecursionError) else problem)
        else:
            read = set(columns.values())
            ignored = [(tidy(key), tidy(value)) for place, (key, value) in enumerate(pairs) if place not in read]
            yield Record(line, {name: tidy(pairs[place][1]) for name, place in columns.items()}, None, ignored)
