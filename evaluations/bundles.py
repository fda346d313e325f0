"""Runs as a report bundle. Its figures and charts come from the runs' rows."""

from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

from deskbench import __version__
from deskbench.desk import Json
from deskbench.errors import InvalidRequest
from episodes.models import Step
from evaluations.bundle_details import details_of
from evaluations.models import Attempt, Run
from evaluations.reports.bundle import Entry, Played, log_paths, table_rows, write_bundle
from evaluations.reports.details import Transcript, details_path, write_details
from evaluations.reports.logs import Log
from evaluations.reports.output import write_report
from evaluations.reports.results import Results, best_first, model_result
from evaluations.selectors import by_case
from evaluations.summary import summarise
from evaluations.transcripts import episodes_in_order, transcript_of

_CHUNK = 200
_SAME_IN_A_BUNDLE = ("task_versions", "split", "seed", "cases", "repeats", "kinds", "case_options", "failures_of")


def check_comparable(runs: Sequence[Run]) -> None:
    if len({tuple(str(getattr(run, name)) for name in _SAME_IN_A_BUNDLE) for run in runs}) > 1:
        raise InvalidRequest("The runs of one bundle must have the same tasks, versions, seed and cases.")


def write_runs(runs: Sequence[Run], parent: Path) -> Path:
    """Returns the bundle's folder."""
    check_comparable(runs)
    summaries = [summarise(run) for run in runs]
    entries = list(map(_entry, runs, summaries))
    sources = write_bundle(parent, entries, _manifest(runs))
    rows = table_rows(entries)
    models = best_first(list(map(model_result, rows, map(_totals, runs), log_paths(sources.logs, rows))))
    tasks = dict(enumerate(runs[0].task_versions, 1))
    names = [row.model for row in rows]
    ranked = {model.name: runs[names.index(model.name)] for model in models}
    details = details_of(ranked, dict(zip(names, summaries, strict=True)))
    write_details(details, details_path(sources.manifest))
    write_report(Results(sources.timestamp, tasks, models, [], details), sources.table.parent)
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


def _entry(run: Run, summary: Json) -> Entry:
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
    episodes = episodes_in_order(attempt.episode_id for attempt in attempts)
    transcripts = {episode.id: transcript_of(episode) for episode in episodes}
    for attempt in attempts:
        seed = "" if attempt.seed is None else f"seed {attempt.seed}, "
        detail = f"{attempt.task_id}, {attempt.kind}, repeat {attempt.repeat}, {seed}episode {attempt.episode_id}"
        played = Played(task_number, attempt.case, detail, [], attempt.score, attempt.cause, attempt.error)
        transcript = transcripts.get(attempt.episode_id)
        yield _with_transcript(played, transcript) if transcript else played


def _with_transcript(played: Played, transcript: Transcript) -> Played:
    turns = transcript.turns
    last = len(turns) if played.score is not None else 0
    played = played._replace(
        steps=[(turn.action, turn.reward, number == last) for number, turn in enumerate(turns, 1)],
        opening=transcript.opening,
        replies=[turn.reply for turn in turns],
    )
    if played.score is None or not transcript.grades:
        return played
    grade = transcript.grades[0]
    missed = [criterion.name for criterion in grade.criteria if criterion.missed]
    return played._replace(note=grade.explanation, flags=grade.flags, missed=missed)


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
        "kinds": first.kinds,
        "case_options": first.case_options,
        "failures_of": first.failures_of and str(first.failures_of),
        "sampling": model.sampling,
        "runs": [
            {"id": str(run.id), "agent": run.agent, "kind": run.kind, "status": run.status, "sampling": run.sampling}
            | {"player": run.player, "endpoint": run.endpoint or None, "setup": run.setup}
            for run in runs
        ],
    }
