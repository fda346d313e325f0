"""The files that show results: summary.csv, results.json, report.html and the charts."""

import csv
import json
import os
from pathlib import Path
from typing import Any

from evaluations.reports.page import render_page
from evaluations.reports.results import ModelResult, Results
from evaluations.reports.text import ReportError, as_cell

_FROM_DETAILS = {"cost", "flags", "missed_criteria", "tags", "figures"}


def write_report(results: Results, folder: Path) -> None:
    from evaluations.reports.charts import draw_charts  # matplotlib takes a second to load

    try:
        folder.mkdir(parents=True, exist_ok=True)
        _write_summary(results, folder)
        counts = {each.name: each.model_dump(include=_FROM_DETAILS) for each in results.details.contenders}
        document = {
            "timestamp": results.timestamp,
            "tasks": [{"number": number, "name": name} for number, name in results.tasks.items()],
            "models": [_as_json(model, folder) | counts.get(model.name, {}) for model in results.models],
            "warnings": results.warnings,
        }
        (folder / "results.json").write_text(json.dumps(document, indent=2) + "\n", encoding="utf-8")
        (folder / "report.html").write_text(render_page(results), encoding="utf-8")
        draw_charts(results, folder)
    except OSError as error:
        raise ReportError(f"Cannot write to {folder}: {error.strerror}.") from None


def _write_summary(results: Results, folder: Path) -> None:
    tasks = [f"task_{number}_score" for number in results.tasks]
    header = ["model_name", "status", "average_score", *tasks]
    header += ["total_steps", "negative_reward_steps", "error_type", "log_path"]
    with (folder / "summary.csv").open("w", encoding="utf-8", errors="replace", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(header)
        for model in results.models:
            scores = [model.average.mean, *(task.mean for task in model.tasks.values())]
            steps = [model.log.steps, model.log.negative_steps] if model.log else [None, None]
            log_path = as_cell(_log_path(model, folder) or "")
            writer.writerow([as_cell(model.name), model.status, *scores, *steps, model.error_type, log_path])


def _as_json(model: ModelResult, folder: Path) -> dict[str, Any]:
    log = model.log
    return {
        "model_name": model.name,
        "status": model.status,
        "average_score": model.average.mean,
        "ci95": model.average.ci95,
        "tasks": [{"number": number, "score": task.mean, "ci95": task.ci95} for number, task in model.tasks.items()],
        "scored_episodes": model.episodes if log else None,
        "unscored_episodes": log.unscored if log else None,
        "mean_steps": None if model.mean_steps is None else round(model.mean_steps, 3),
        "total_steps": log.steps if log else None,
        "negative_reward_steps": log.negative_steps if log else None,
        "error_type": model.error_type or None,
        "log_path": _log_path(model, folder),
    }


def _log_path(model: ModelResult, folder: Path) -> str | None:
    """From the report's folder, so that a bundle can be moved or shared."""
    return Path(os.path.relpath(model.log_path, folder)).as_posix() if model.log_path else None
