"""`deskbench eval --publish`: runs that are played as verified entries of the leaderboard."""

from argparse import ArgumentParser
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from deskbench.errors import InvalidRequest
from deskbench.registry import DEFAULT_SUITE
from evaluations.console.arguments import NARROWING, read_specs
from evaluations.models import Run
from evaluations.spec import RunSpec
from leaderboard.entries import create_entry, describe_entry, publish_whole_entries
from leaderboard.models import Submission
from leaderboard.suites import CASES_PER_TASK

_DETAILS = ("name", "organisation", "link")
_FIXED_BY_THE_BOARD: dict[str, Any] = dict.fromkeys(NARROWING) | {
    "task": None,
    "split": None,
    "seed": None,
    "cases": CASES_PER_TASK,
    "repeats": 1,
}


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("the leaderboard").add_argument
    add("--publish", action="store_true", help="Play each as a verified entry, on fresh cases of the suite.")
    add("--name", default="", help="The entry's name. Default: the model's.")
    add("--organisation", "--organization", default="")
    add("--link", default="", help="A page about the entry.")


def check_options(options: dict[str, Any]) -> None:
    if given := [name for name in _DETAILS if options[name] and (options["resume"] or not options["publish"])]:
        raise InvalidRequest(f"--{given[0]} describes a new entry: use it with --publish, and without --resume.")
    if not options["publish"]:
        return
    for name, allowed in _FIXED_BY_THE_BOARD.items():
        if options.get(name) not in (None, allowed):
            raise InvalidRequest(
                f"An entry plays a suite once, on {CASES_PER_TASK} fresh cases a task: "
                f"leave out --{name.replace('_', '-')}."
            )
    if options["plan"] or options["system_prompt"]:
        raise InvalidRequest(
            "A verified entry is one model with the desk's own instructions: leave out --plan and --system-prompt. "
            "Enter a prompt of your own with `deskbench submit`."
        )
    agents = options["agent"] or []
    if any(":" in agent for agent in agents):
        raise InvalidRequest(
            "A verified entry is a model or a built-in agent. Enter your own code with `deskbench submit`."
        )
    if options["name"] and len({*agents, *(options["model"] or [])}) > 1:
        raise InvalidRequest("--name names one entry: publish one model at a time, or leave it out.")


def create_ranked_run(spec: RunSpec, options: dict[str, Any]) -> Run:
    # All of them, so that a slip in the last name leaves no entry behind.
    details = [describe_entry(each, *(options[name] for name in _DETAILS)) for each in read_specs(options)]
    mine = details[read_specs(options).index(spec)]
    return create_entry(replace(spec, suite=spec.suite or DEFAULT_SUITE), mine)


def publish(runs: list[Run], options: dict[str, Any]) -> Iterator[str]:
    """Publishes the entries whose every case is played, and yields a line of news about each."""
    if any(run.ranked for run in runs):
        publish_whole_entries()
    for entry in Submission.objects.filter(run__in=runs).order_by("id"):
        news = "is published at" if entry.finished else "will be published when every case is played, at"
        yield f"{entry.name} {news} {entry.get_absolute_url()}"
    if options["publish"] and not all(run.ranked for run in runs):
        yield "A run that began without --publish stays off the board: its cases were not secret."
