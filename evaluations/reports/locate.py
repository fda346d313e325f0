"""Finding a bundle's CSV, logs and manifest."""

import re
from pathlib import Path
from typing import NamedTuple

from evaluations.reports.logs import model_named_in
from evaluations.reports.text import ReportError, folded, log_stem

_TABLE = re.compile(r"leaderboard_?(\d{8}_\d{6})?.*\.csv", re.IGNORECASE)
_TIMESTAMP = re.compile(r"\d{8}_\d{6}")


class Sources(NamedTuple):
    table: Path
    logs: Path
    manifest: Path
    timestamp: str | None


def from_table(table: Path, logs: Path | None = None) -> Sources:
    if not table.is_file():
        raise ReportError(f"There is no file {table}.")
    if logs is not None and not logs.is_dir():
        raise ReportError(f"There is no folder {logs}.")
    timestamp = _timestamp(table)
    suffix = f"_{timestamp}" if timestamp else ""
    if logs is None:
        logs = table.with_name(f"logs{suffix}")
        folders = [path for path in table.parent.glob("logs*") if path.is_dir()]
        if len(folders) == 1 and not (timestamp and _timestamp(folders[0])):
            logs = folders[0]
    return Sources(table, logs, table.with_name(f"run_manifest{suffix}.json"), timestamp)


def from_folder(folder: Path, timestamp: str | None = None, latest: bool = False) -> Sources:
    """The one bundle in `folder` or its report_* folders, or the one that `timestamp` or `latest` picks."""
    if not folder.is_dir():
        raise ReportError(f"There is no folder {folder}.")
    tables = _tables(folder)
    if not tables or timestamp or latest:
        tables += [table for child in folder.glob("report_*") if child.is_dir() for table in _tables(child)]
    tables = [table for table in tables if timestamp in (None, _timestamp(table))]
    tables.sort(key=lambda table: (_timestamp(table) or "", -len(table.name)))
    if not tables:
        raise ReportError(f"There is no leaderboard_{timestamp or '<timestamp>'}.csv in {folder}.")
    if len(tables) > 1 and not (timestamp or latest):
        names = ", ".join(table.name for table in tables[-5:])
        raise ReportError(f"{folder} holds {len(tables)} runs ({names}). Pick one with --timestamp, --latest or --csv.")
    return from_table(tables[-1])


def match_logs(folder: Path, models: list[str]) -> dict[str, Path]:
    """Each model's likeliest log."""
    return {model: paths[0] for model, paths in logs_by_model(folder, models).items()}


def logs_by_model(folder: Path, models: list[str]) -> dict[str, list[Path]]:
    """The files that name a model inside, or else the one that is named after it. That name always comes first."""
    files = sorted(path for path in folder.glob("*") if path.suffix.lower() in (".txt", ".log") and path.is_file())
    named = {path: _model_in(path) for path in files}
    found: dict[str, list[Path]] = {}
    for model in models:
        own = [path for path in files if named[path] == model]
        if own:
            found[model] = sorted(own, key=lambda path: path.stem != log_stem(model))
    unclaimed = {folded(path.stem): path for path in files if named[path] not in found}
    for model in models:
        stem = folded(log_stem(model))
        for candidate in (stem, stem.replace(":", "_")):
            if model not in found and candidate in unclaimed:
                found[model] = [unclaimed.pop(candidate)]
    return found


def _model_in(path: Path) -> str | None:
    try:
        return model_named_in(path)
    except ReportError:
        # Reported when the file is read in full, if it turns out to be some model's log.
        return None


def _tables(folder: Path) -> list[Path]:
    return [path for path in folder.glob("*") if _TABLE.fullmatch(path.name) and path.is_file()]


def _timestamp(path: Path) -> str | None:
    match = _TIMESTAMP.search(path.name)
    return match[0] if match else None
