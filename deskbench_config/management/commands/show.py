import json
import shutil
from argparse import ArgumentParser
from collections.abc import Iterable
from typing import Any
from uuid import UUID

from django.core.management import CommandError

from deskbench.errors import DeskbenchError, InvalidRequest, NotFound, quoted
from deskbench.text import one_line
from deskbench_config.management.index import SUMMARIES
from episodes.ids import parse_id
from episodes.models import Episode
from episodes.records import record
from evaluations.console.tables import render, run_tables
from evaluations.console.transcripts import transcript_lines
from evaluations.models import Attempt, Run
from evaluations.selectors import find_run
from evaluations.summary import summarise
from evaluations.transcripts import episodes_in_order, transcript_of, worst_episodes
from workers.commands import DatabaseCommand

MAX_WORST = 1000
_WIDEST = 120
_PICKS_EPISODES = ("worst", "fault", "task")


class Command(DatabaseCommand):
    help = SUMMARIES["show"]

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("id", metavar="ID", help="An episode's id. Or a run: its id, the start of it, or its name.")
        add("--worst", type=int, metavar="N", help="Print a run's N lowest-scoring episodes in place of its figures.")
        add("--fault", metavar="NAME", help="Only episodes with this flag, missed criterion or outcome. Default N: 1.")
        add("--task", help="Only episodes of this task. Default N: 1.")
        add("--raw", action="store_true", help="Add what the model thought and wrote at each step.")
        add("--by-kind", action="store_true", help="Add a table by kind of case to a run's figures.")
        add("--json", action="store_true", help="Print JSON: a run's figures, or one line for each episode.")

    def handle(self, *args: Any, **options: Any) -> None:
        picks = [name for name in _PICKS_EPISODES if options[name] is not None]
        try:
            id = parse_id(options["id"].strip())
            if id and Episode.objects.filter(id=id).exists():
                if picks:
                    raise InvalidRequest(f"--{picks[0]} is for a run, and {id} is an episode.")
                self._episodes([id], options)
            elif picks:
                self._worst(_run(options["id"], id), options)
            else:
                self._figures(_run(options["id"], id), options)
        except DeskbenchError as error:
            raise CommandError(one_line(str(error))) from None

    def _figures(self, run: Run, options: dict[str, Any]) -> None:
        if options["raw"]:
            raise InvalidRequest("--raw is for transcripts: add --worst N, or name an episode.")
        summary = summarise(run)
        self.stdout.write(json.dumps(summary) if options["json"] else render(run_tables([summary], options["by_kind"])))

    def _worst(self, run: Run, options: dict[str, Any]) -> None:
        most = 1 if options["worst"] is None else options["worst"]
        if not 1 <= most <= MAX_WORST:
            raise InvalidRequest(f"--worst must be from 1 to {MAX_WORST:,}.")
        ids = worst_episodes(run, most, options["task"], options["fault"])
        self._episodes(ids, options)
        if not ids:
            self.stderr.write(f"{run} has no such attempt that scored below 1.", str)

    def _episodes(self, ids: Iterable[UUID], options: dict[str, Any]) -> None:
        if options["by_kind"]:
            raise InvalidRequest("--by-kind is for a run's figures, not for transcripts.")
        width = min(shutil.get_terminal_size((_WIDEST, 0)).columns, _WIDEST)
        for place, episode in enumerate(episodes_in_order(ids)):
            if options["json"]:
                self.stdout.write(json.dumps(record(episode)))
                continue
            if place:
                self.stdout.write(f"\n{'=' * width}\n\n")
            usages = [step.usage for step in episode.steps.all()] if options["raw"] else []
            self.stdout.write("\n".join(transcript_lines(transcript_of(episode), width, usages)))
            if unscored := Attempt.objects.filter(episode=episode, status=Attempt.Status.UNSCORED).first():
                self.stdout.write(f"\nUnscored ({unscored.cause}): {one_line(unscored.error)}")


def _run(text: str, id: UUID | None) -> Run:
    if id and (attempt := Attempt.objects.filter(episode_id=id).first()):
        raise NotFound(f"That attempt of {attempt.run} was never begun. {attempt.error}")
    try:
        return find_run(text)
    except NotFound as error:
        raise NotFound(f"No episode has the id {quoted(text)}. {error}") from None
