"""The costs, paired differences, faults and example transcripts of a bundle's runs."""

import textwrap
from collections.abc import Iterator, Mapping
from contextlib import suppress
from uuid import UUID

from deskbench.desk import Json
from deskbench.errors import Conflict
from evaluations.comparison import compare
from evaluations.faults import graded_attempts
from evaluations.models import Run
from evaluations.reports.details import (
    EXAMPLES_OF_A_FAULT,
    FAULTS_SHOWN_EACH,
    Contender,
    Details,
    FaultCount,
    Pair,
    Transcript,
    commonest_faults,
)
from evaluations.transcripts import episodes_in_order, transcript_of

_LONGEST_TEXT = 1500


def details_of(runs: Mapping[str, Run], summaries: Mapping[str, Json]) -> Details:
    """Both are by contender's name, and `runs` has the best first."""
    contenders = [_contender(name, run, summaries[name]) for name, run in runs.items()]
    shown = {contender.name: contender.faults[:FAULTS_SHOWN_EACH] for contender in contenders}
    for holders in commonest_faults(contenders):
        for contender, fault in holders[:EXAMPLES_OF_A_FAULT]:
            shown[contender.name].append(fault)
    for name, faults in shown.items():
        _choose_examples(runs[name], faults)
    ids = dict.fromkeys(UUID(fault.example) for faults in shown.values() for fault in faults if fault.example)
    return Details(
        settings=_selection(next(iter(runs.values()))),
        contenders=contenders,
        pairs=list(_pairs(runs)),
        examples={str(episode.id): _shortened(transcript_of(episode)) for episode in episodes_in_order(ids)},
    )


def _selection(run: Run) -> dict[str, str]:
    settings = {
        "suite": run.suite,
        "tasks": ", ".join(f"{task_id}@{version}" for task_id, version in run.task_versions.items()),
        "cases": f"{run.size // run.repeats:,}",
        "plays of each": run.repeats,
        "seed": None if run.ranked or run.failures_of else run.seed,
        "split": run.split,
        "only the kinds": ", ".join(run.kinds),
        **{f"only {name}": value for name, value in run.case_options.items()},
        "only the failures of run": run.failures_of and run.failures_of.hex[:8],
    }
    return _given(settings)


def _given(settings: Json) -> dict[str, str]:
    return {name.replace("_", " "): str(value) for name, value in settings.items() if value not in (None, "", {})}


def _contender(name: str, run: Run, summary: Json) -> Contender:
    tokens = (summary["prompt_tokens"] or 0) + (summary["completion_tokens"] or 0)
    sampling = {name: run.sampling.get(name) for name in ("temperature", "top_p", "max_tokens", "reasoning_effort")}
    if prompt := run.setup.get("system_prompt"):
        sampling["own prompt"] = textwrap.shorten(prompt, 200, placeholder="…")
    return Contender(
        name=name,
        run=str(run.id),
        settings=_given({"model" if run.kind == Run.Kind.MODEL else "agent": run.player, **sampling}),
        attempts=run.size,
        scored={task_id: task["n"] for task_id, task in summary["tasks"].items()},
        perfect=summary["pass_k"].get("1"),
        tokens=tokens or None,
        **{key: summary[key] for key in ("mean", "error", "cost", "flags", "missed_criteria", "faults", "tags")},
        figures=summary["figures"],
    )


def _choose_examples(run: Run, faults: list[FaultCount]) -> None:
    """For each, the attempt that has the fewest other faults, since it shows this one most plainly."""
    wanted = {fault.key: fault for fault in faults}
    fewest: dict[tuple[str, str, str], int] = {}
    for attempt in graded_attempts(run.attempts.all(), "position") if wanted else ():
        own = attempt.faults
        for key in wanted.keys() & {(attempt.task_id, *fault) for fault in own}:
            if key not in fewest or len(own) < fewest[key]:
                fewest[key], wanted[key].example = len(own), str(attempt.episode_id)


def _pairs(runs: Mapping[str, Run]) -> Iterator[Pair]:
    """Each contender against the first, and against the one above it. All pairs of 200 would be 19,900."""
    names = list(runs)
    for place, name in enumerate(names[1:], 1):
        for above in dict.fromkeys((names[0], names[place - 1])):
            with suppress(Conflict):  # They have no scored case in common.
                result = compare(runs[name], runs[above], most=0)
                yield Pair(first=name, second=above, **{key: result[key] for key in ("cases", "difference", "ci95")})


def _shortened(transcript: Transcript) -> Transcript:
    """So that the page stays small enough to send."""

    def cut(text: str) -> str:
        return text if len(text) <= _LONGEST_TEXT else f"{text[:_LONGEST_TEXT]}… ({len(text):,} characters in all)"

    transcript.opening = cut(transcript.opening)
    for turn in transcript.turns:
        turn.action, turn.reply = cut(turn.action), cut(turn.reply)
    return transcript
