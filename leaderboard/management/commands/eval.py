from argparse import ArgumentParser
from dataclasses import replace
from typing import Any

from django.core.management import CommandError

from deskbench.registry import SUITES
from evaluations.console.arguments import read_specs
from evaluations.management.commands import eval as evaluation
from evaluations.models import Run
from evaluations.spec import RunSpec
from leaderboard.entries import create_entry, describe_entry, publish_whole_entries
from leaderboard.models import Submission
from leaderboard.suites import CASES_PER_TASK

_DETAILS = ("name", "organisation", "link")
_FIXED_BY_THE_BOARD = {"task": None, "split": None, "seed": None, "cases": CASES_PER_TASK, "repeats": 1}


class Command(evaluation.Command):
    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        add = parser.add_argument_group("the leaderboard").add_argument
        add("--publish", action="store_true", help="Play each as a verified entry, on fresh cases of the suite.")
        add("--name", default="", help="The entry's name. Default: the model's.")
        add("--organisation", "--organization", default="")
        add("--link", default="", help="A page about the entry.")

    def handle(self, *args: Any, **options: Any) -> None:
        if problem := _problem(options):
            raise CommandError(problem, returncode=evaluation.BAD_USAGE)
        super().handle(*args, **options)

    def create(self, spec: RunSpec, options: dict[str, Any]) -> Run:
        if not options["publish"]:
            return super().create(spec, options)
        # All of them, so that a slip in the last name leaves no entry behind.
        details = [describe_entry(each, *(options[name] for name in _DETAILS)) for each in read_specs(options)]
        mine = details[read_specs(options).index(spec)]
        return create_entry(replace(spec, suite=spec.suite or SUITES[0]), mine)

    def played(self, runs: list[Run], options: dict[str, Any]) -> None:
        if any(run.ranked for run in runs):
            publish_whole_entries()
        for entry in Submission.objects.filter(run__in=runs).order_by("id"):
            news = "is published at" if entry.finished else "will be published when every case is played, at"
            self.stderr.write(f"{entry.name} {news} {entry.get_absolute_url()}", style_func=str)
        if options["publish"] and not all(run.ranked for run in runs):
            self.stderr.write("A run that began without --publish stays off the board: its cases were not secret.")


def _problem(options: dict[str, Any]) -> str | None:
    if given := [name for name in _DETAILS if options[name] and (options["resume"] or not options["publish"])]:
        return f"--{given[0]} describes a new entry: use it with --publish, and without --resume."
    if not options["publish"]:
        return None
    for name, allowed in _FIXED_BY_THE_BOARD.items():
        if options[name] not in (None, allowed):
            return f"An entry plays a suite once, on {CASES_PER_TASK} fresh cases a task: leave out --{name}."
    agents = options["agent"] or []
    if any(":" in agent for agent in agents):
        return "A verified entry is a model or a built-in agent. Enter your own code with `deskbench submit`."
    if options["name"] and len({*agents, *(options["model"] or [])}) > 1:
        return "--name names one entry: publish one model at a time, or leave it out."
    return None
