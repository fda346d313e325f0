"""What a report shows, and how it is read from a bundle: the CSV's scores, checked against the logs."""

import json
from dataclasses import dataclass, field, replace
from pathlib import Path
from statistics import fmean

from deskbench.statistics import Estimate, Tally, suite_estimate
from deskbench.text import one_line
from evaluations.reports.details import Details, details_path, read_details
from evaluations.reports.locate import Sources, logs_by_model
from evaluations.reports.logs import Log, read_log
from evaluations.reports.table import Row, read_table, status_by
from evaluations.reports.text import ReportError, log_stem, read_lines

# Logs give their average to two decimals.
_TOLERANCE = 0.006


@dataclass(frozen=True)
class Score:
    mean: float | None
    ci95: tuple[float, float] | None
    """None when the log does not bear the mean out."""


@dataclass(frozen=True)
class ModelResult:
    name: str
    status: str
    average: Score
    tasks: dict[int, Score]
    log: Log | None
    log_path: Path | None

    @property
    def episodes(self) -> int:
        return sum(tally.attempts for tally in self.log.tasks.values()) if self.log else 0

    @property
    def mean_steps(self) -> float | None:
        return self.log.scored_steps / self.episodes if self.log and self.episodes else None

    @property
    def error_type(self) -> str:
        if self.status == "Completed":
            return ""
        if self.status == "Timeout":
            return "timeout"
        return (self.log.error_type if self.log else "") or "unknown"


@dataclass(frozen=True)
class Results:
    timestamp: str | None
    tasks: dict[int, str]
    """Each task's name, by its number."""
    models: list[ModelResult]
    """Best first."""
    warnings: list[str]
    details: Details = field(default_factory=Details)
    """Its contenders are among `models`, and in their order."""


def read_results(sources: Sources) -> Results:
    warnings: list[str] = []
    rows = read_table(sources.table, warnings)
    paths = logs_by_model(sources.logs, [row.model for row in rows])
    models = best_first([_result(row, paths.get(row.model, []), sources.logs, warnings) for row in rows])
    names = _task_names(sources.manifest, warnings)
    tasks = {number: names.get(number, f"Task {number}") for number in rows[0].scores}
    details = _details_for(models, read_details(details_path(sources.manifest), warnings))
    return Results(sources.timestamp, tasks, models, warnings, details)


def _details_for(models: list[ModelResult], details: Details) -> Details:
    """Less the contenders whose rows have since been removed from the CSV, or given another score."""
    stored = {contender.name: contender for contender in details.contenders}
    kept = {
        model.name: stored[model.name]
        for model in models
        if model.name in stored and not _differ(model.average.mean or 0, stored[model.name].mean or 0)
    }
    pairs = [pair for pair in details.pairs if pair.first in kept and pair.second in kept]
    return details.model_copy(update={"contenders": list(kept.values()), "pairs": pairs})


def best_first(models: list[ModelResult]) -> list[ModelResult]:
    """Of two that tie, the complete one comes first."""
    complete_first = sorted(models, key=lambda model: model.status != "Completed")
    return sorted(complete_first, key=lambda model: 1 if model.average.mean is None else -model.average.mean)


def model_result(row: Row, log: Log | None, log_path: Path | None) -> ModelResult:
    """The row gives the scores, and `log` their intervals."""
    tallies = {number: log.tasks[number] if log else Tally() for number in row.scores}
    tasks = {number: _score(row.scores[number], tally.estimate()) for number, tally in tallies.items()}
    average = _score(row.average, suite_estimate(tallies.values()))
    return ModelResult(row.model, row.status, average, tasks, log, log_path)


def _result(row: Row, paths: list[Path], folder: Path, warnings: list[str]) -> ModelResult:
    path, log = _own_log(row, paths, warnings) if paths else (None, None)
    if path is None:
        warnings.append(f"{row.model}: the log {folder / log_stem(row.model)}.txt is missing.")
    played = _without_unplayed(row, log, warnings)
    if log is not None:
        # The log's own average counts the zeros that were just left out.
        checked = log if played == row else replace(log, final=None)
        warnings.extend(f"{row.model}: {problem}" for problem in _disagreements(played, checked))
    row = played
    given = [score for score in row.scores.values() if score is not None]
    if row.average is not None and len(given) == len(row.scores) and _differ(row.average, fmean(given)):
        warnings.append(f"{row.model}: the CSV's average is {row.average}, but its tasks average {fmean(given):.3f}.")
    return model_result(row, log, path)


def _own_log(row: Row, paths: list[Path], warnings: list[str]) -> tuple[Path, Log | None]:
    """Of several, such as a first try and a rerun, the one that bears the row out."""
    read = []
    for path in paths:
        problems: list[str] = []
        try:
            log = read_log(path, problems)
        except ReportError as error:
            log, problems = None, [f"{row.model}: {error}"]
        read.append((path, log, problems))
    agreeing = [each for each in read if each[1] is not None and not _disagreements(row, each[1])]
    path, log, problems = (agreeing or read)[0]
    if len(paths) > 1 and not (agreeing and path.stem == log_stem(row.model)):
        why = "because it agrees with the CSV" if agreeing else "though none agrees with the CSV"
        names = ", ".join(each.name for each in paths)
        warnings.append(f"{row.model} has {len(paths)} logs: {names}. {path.name} is used, {why}.")
    warnings.extend(problems)
    return path, log


def _without_unplayed(row: Row, log: Log | None, warnings: list[str]) -> Row:
    """Some tools write 0.0 for a task that was never played. That is no score."""
    failed = row.status in ("Error", "Timeout")
    is_blank = log is None or not (log.steps or any(tally.cases for tally in log.tasks.values()))
    shows_failure = failed or bool(log and (log.error_type or log.final is None))
    never_ran = is_blank and shows_failure and not any(row.scores.values())
    unplayed = [n for n, score in row.scores.items() if score == 0 and (never_ran or (log and n in log.never_played))]
    if not unplayed:
        return row
    scores = row.scores | dict.fromkeys(unplayed)
    given = [score for score in scores.values() if score is not None]
    if not failed:
        tasks = f"task{'s' * (len(unplayed) > 1)} {', '.join(map(str, unplayed))}"
        warnings.append(f"{row.model}: the log shows no step in {tasks}, so the CSV's 0.0 is no score.")
    return Row(
        row.model, row.status if failed else status_by(scores), scores, round(fmean(given), 4) if given else None
    )


def _disagreements(row: Row, log: Log) -> list[str]:
    overall = suite_estimate(log.tasks[number] for number in row.scores)
    if overall is None and log.final is None and row.status == "Completed":
        return ["the CSV says Completed, but the log holds no score."]
    problems = []
    for number, score in row.scores.items():
        if logged := log.tasks[number].estimate():
            problems += _compare(f"task {number}", score, logged.mean)
        elif score and overall is not None:
            problems.append(f"task {number} is {score} in the CSV, but has no score in the log.")
    if log.final is not None:
        problems += _compare("the average", row.average, log.final)
    return problems


def _compare(what: str, tabled: float | None, logged: float) -> list[str]:
    if tabled is not None and not _differ(tabled, logged):
        return []
    shown = f"{logged:.3f}".removesuffix("0")
    return [f"{what} is {'empty' if tabled is None else tabled} in the CSV but {shown} in the log. The CSV's is used."]


def _differ(one: float, other: float) -> bool:
    return abs(one - other) > _TOLERANCE


def _score(tabled: float | None, logged: Estimate | None) -> Score:
    if tabled is None or logged is None or _differ(tabled, logged.mean):
        return Score(tabled, None)
    return Score(tabled, (round(min(logged.low, tabled), 4), round(max(logged.high, tabled), 4)))


def _task_names(manifest: Path, warnings: list[str]) -> dict[int, str]:
    if not manifest.is_file():
        return {}
    try:
        tasks = json.loads("".join(read_lines(manifest))).get("tasks")
    except (ValueError, AttributeError, RecursionError, ReportError):
        warnings.append(f"{manifest.name} is not a JSON object, so the tasks go by their numbers.")
        return {}
    named = enumerate(tasks if isinstance(tasks, list) else [], 1)
    return {number: one_line(task) for number, task in named if isinstance(task, str)}
