"""Runs as a report bundle. Its figures and charts come from the runs' rows."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

from deskbench import __version__
from deskbench.desk import Json
from deskbench.errors import InvalidRequest
from deskbench.registry import find_task
from episodes.models import Grade, Step
from evaluations.models import Attempt, Run
from evaluations.reports.bundle import Entry, Played, log_paths, table_rows, write_bundle
from evaluations.reports.logs import Log
from evaluations.reports.output import write_report
from evaluations.reports.results import Results, best_first, model_result
from evaluations.selectors import by_case
from evaluations.summary import summarise

_CHUNK = 200


def check_comparable(runs: Sequence[Run]) -> None:
    if len({(str(run.task_versions), run.split, run.seed, run.cases, run.repeats) for run in runs}) > 1:
        raise InvalidRequest("The runs of one bundle must have the same tasks, versions, seed and cases.")


def write_runs(runs: Sequence[Run], parent: Path) -> Path:
    """Returns the bundle's folder."""
    check_comparable(runs)
    entries = [_entry(run) for run in runs]
    sources = write_bundle(parent, entries, _manifest(runs))
    rows = table_rows(entries)
    models = list(map(model_result, rows, map(_totals, runs), log_paths(sources.logs, rows)))
    tasks = dict(enumerate(runs[0].task_versions, 1))
    write_report(Results(sources.timestamp, tasks, best_first(models), []), sources.table.parent)
    return sources.table.parent


def _totals(run: Run) -> Log:
    ended = run.attempts.exclude(status=Attempt.Status.PENDING)
    steps = Step.objects.filter(episode_id__in=ended.values("episode_id"))
    totals = Log(steps=steps.count(), negative_steps=steps.filter(reward__lt=0).count())
    for number, task_id in enumerate(run.task_versions, 1):
        for repeats in by_case(ended.filter(task_id=task_id), "score", "steps", "cause"):
            if scored := [attempt for attempt in repeats if attempt.score is not None]:
                totals.tasks[number].add(*(attempt.score for attempt in scored))
                totals.scored_steps += sum(attempt.steps for attempt in scored)
            causes = [attempt.cause for attempt in repeats if attempt.score is None]
            totals.unscored += len(causes)
            totals.error_type = totals.error_type or next(iter(causes), "")
    return totals


def _entry(run: Run) -> Entry:
    summary = summarise(run)
    if run.status == Run.Status.COMPLETED:
        status = "Completed"
    elif summary["n"]:
        status = "Partial"
    else:
        status = "Timeout" if set(summary["unscored_causes"]) - {"stopped"} == {"timeout"} else "Error"
    scores = [task["mean"] for task in summary["tasks"].values()]
    return Entry(run.agent, status, scores, summary["mean"], _played(run))


def _played(run: Run) -> Iterator[Played]:
    for number, task_id in enumerate(run.task_versions, 1):
        ended = run.attempts.filter(task_id=task_id).exclude(status=Attempt.Status.PENDING)
        attempts = ended.order_by("case", "repeat").iterator(chunk_size=_CHUNK)
        while chunk := list(islice(attempts, _CHUNK)):
            yield from _played_chunk(number, chunk)


def _played_chunk(task_number: int, attempts: list[Attempt]) -> Iterator[Played]:
    desk, _ = find_task(attempts[0].task_id)
    ids = [attempt.episode_id for attempt in attempts]
    grades = Grade.objects.filter(episode_id__in=ids, source=Grade.Source.RULES)
    reasons = dict(grades.values_list("episode_id", "explanation"))
    steps = defaultdict(list)
    for id, action, reward in Step.objects.filter(episode_id__in=ids).values_list("episode_id", "action", "reward"):
        steps[id].append((desk.describe_action(action), reward))
    for attempt in attempts:
        own = steps[attempt.episode_id]
        last = len(own) if attempt.score is not None else 0
        lines = [(action, reward, number == last) for number, (action, reward) in enumerate(own, 1)]
        seed = "" if attempt.seed is None else f"seed {attempt.seed}, "
        detail = f"{attempt.task_id}, {attempt.kind}, repeat {attempt.repeat}, {seed}episode {attempt.episode_id}"
        note = attempt.error or reasons.get(attempt.episode_id, "")
        yield Played(task_number, attempt.case, detail, lines, attempt.score, attempt.cause, note)


def _manifest(runs: Sequence[Run]) -> Json:
    first = runs[0]
    model = next((run for run in runs if run.kind == Run.Kind.MODEL), first)
    return {
        "timeout_seconds": model.timeout,
        # Workers play through the database, not through a server.
        "env_url": None,
        "api_base_url": model.endpoint or None,
        "deskbench_version": __version__,
        "suite": first.suite or None,
        "tasks": list(first.task_versions),
        "task_versions": first.task_versions,
        "split": first.split or None,
        "seed": first.seed,
        "cases": first.cases,
        "repeats": first.repeats,
        "sampling": model.sampling,
        "runs": [
            {"id": str(run.id), "agent": run.agent, "kind": run.kind, "status": run.status, "sampling": run.sampling}
            | {"player": run.player, "endpoint": run.endpoint or None, "setup": run.setup}
            for run in runs
        ],
    }
