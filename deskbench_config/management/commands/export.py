import sys
from argparse import ArgumentTypeError
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any, BinaryIO
from uuid import UUID

import orjson
from django.core.management import CommandError, CommandParser

from deskbench.desk import Json
from deskbench.errors import Conflict
from deskbench_config.management.index import SUMMARIES
from episodes.export import as_chat, as_preference, each_episode
from episodes.models import Episode
from episodes.preferences import each_pair
from episodes.records import record
from episodes.selectors import of_tasks
from evaluations.models import Run
from evaluations.selectors import episode_group
from leaderboard.models import Submission
from workers.commands import DatabaseCommand

_REMEMBERED_AGENTS = 1024


def score(text: str) -> float:
    if not 0 <= float(text) <= 1:
        raise ArgumentTypeError("a score is from 0 to 1")
    return float(text)


class Command(DatabaseCommand):
    help = SUMMARIES["export"]

    def add_arguments(self, parser: CommandParser) -> None:
        add = parser.add_argument
        add(
            "--format",
            choices=["records", "messages", "preferences"],
            default="records",
            help="Whole episodes (the default), chats, or the best and the worst play of each case.",
        )
        add("--tools", action="store_true", help="Write messages or preferences as tool calls, as TRL plays them.")
        add("--run", "--submission", action="append", metavar="ID", help="Repeatable.")
        add("--task", action="append", help="Every version of a task, or one, as live_call@1; repeatable.")
        add("--min-score", type=score, help="For preferences, of the chosen play.")
        add("--max-score", type=score, help="For preferences, of the rejected play.")
        add("--out", type=Path, metavar="FILE", help="Default: standard output.")

    def handle(self, *args: Any, **options: Any) -> None:
        items, convert = _plan(options)
        written = outdated = 0
        with _output(options["out"]) as output:
            for item in items:
                try:
                    if row := convert(item):
                        output.write(orjson.dumps(row, option=orjson.OPT_APPEND_NEWLINE))
                        written += 1
                except Conflict:
                    outdated += 1
        paired = options["format"] == "preferences"
        self.stderr.write(f"{'Pairs' if paired else 'Episodes'} exported: {written}.", str)
        if outdated:
            self.stderr.write(
                f"Left out, of task versions that are not installed: {outdated}. `--format records` has them.", str
            )
        elif paired and not written:
            self.stderr.write(
                "A pair needs two plays of one case with different scores: evaluate with --repeats, or two agents.", str
            )


def _plan(options: dict[str, Any]) -> tuple[Iterator[Any], Callable[[Any], Json | None]]:
    """What to read, and what makes a row of each."""
    if options["tools"] and options["format"] == "records":
        raise CommandError("--tools needs --format messages or --format preferences.")
    episodes = Episode.objects.exclude(status=Episode.Status.RESERVED)
    if options["run"]:
        episodes = episodes.filter(group__in=[episode_group(run) for run in options["run"]])
    episodes = of_tasks(episodes, options["task"] or ())
    low, high = options["min_score"], options["max_score"]
    agent_of = lru_cache(_REMEMBERED_AGENTS)(_agent_of)

    def chat(episode: Episode) -> Json:
        return as_chat(episode, agent_of(episode.group), options["tools"])

    if options["format"] == "preferences":
        return each_pair(episodes, low or 0, 1 if high is None else high), lambda pair: as_preference(*map(chat, pair))
    limits = {"score__gte": low, "score__lte": high}
    episodes = episodes.filter(**{lookup: limit for lookup, limit in limits.items() if limit is not None})
    if options["format"] == "messages":
        return each_episode(episodes.filter(status=Episode.Status.FINISHED)), chat
    return each_episode(episodes), record


def _agent_of(group: UUID | None) -> str | None:
    """The name of a run's agent or of a submission. Nothing tells who played a practice episode."""
    if group is None:
        return None
    return (
        Run.objects.filter(id=group).values_list("agent", flat=True).first()
        or Submission.objects.filter(id=group).values_list("name", flat=True).first()
    )


@contextmanager
def _output(path: Path | None) -> Iterator[BinaryIO]:
    """An earlier file at `path` is replaced only by a whole export."""
    if path is None or str(path) == "-":
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
        return
    is_device = path.exists() and not path.is_file()
    partial = path if is_device else path.with_name(f"{path.name}.partial")
    try:
        with partial.open("wb") as output:
            yield output
        if not is_device:
            partial.replace(path)
    except OSError as error:
        raise CommandError(f"Cannot write {path}: {error.strerror}.") from None
    finally:
        if not is_device and partial.exists():
            partial.unlink()
