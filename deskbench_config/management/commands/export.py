import sys
from argparse import ArgumentTypeError
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

import orjson
from django.core.management import CommandError, CommandParser
from django.db.models import QuerySet

from deskbench.errors import Conflict
from deskbench_config.management.index import SUMMARIES
from episodes.export import as_chat, each_episode
from episodes.models import Episode
from episodes.records import record
from episodes.selectors import of_tasks
from evaluations.selectors import episode_group
from workers.commands import DatabaseCommand


def score(text: str) -> float:
    if not 0 <= float(text) <= 1:
        raise ArgumentTypeError("a score is from 0 to 1")
    return float(text)


class Command(DatabaseCommand):
    help = SUMMARIES["export"]

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--format", choices=["records", "messages"], default="records")
        parser.add_argument("--run", "--submission", action="append", metavar="ID", help="Repeatable.")
        parser.add_argument(
            "--task", action="append", help="Every version of a task, or one, as live_call@1; repeatable."
        )
        parser.add_argument("--min-score", type=score)
        parser.add_argument("--max-score", type=score)
        parser.add_argument("--out", type=Path, metavar="FILE", help="Default: standard output.")

    def handle(self, *args: Any, **options: Any) -> None:
        episodes, convert = _select(options), record
        if options["format"] == "messages":
            episodes, convert = episodes.filter(status=Episode.Status.FINISHED), as_chat
        written = outdated = 0
        with _output(options["out"]) as output:
            for episode in each_episode(episodes):
                try:
                    output.write(orjson.dumps(convert(episode), option=orjson.OPT_APPEND_NEWLINE))
                    written += 1
                except Conflict:
                    outdated += 1
        self.stderr.write(f"Episodes exported: {written}.", str)
        if outdated:
            self.stderr.write(
                f"Left out, of task versions that are not installed: {outdated}. `--format records` has them.", str
            )


def _select(options: dict[str, Any]) -> QuerySet[Episode]:
    episodes = Episode.objects.exclude(status=Episode.Status.RESERVED)
    if options["run"]:
        episodes = episodes.filter(group__in=[episode_group(run) for run in options["run"]])
    episodes = of_tasks(episodes, options["task"] or ())
    lookups = {"score__gte": "min_score", "score__lte": "max_score"}
    return episodes.filter(**{lookup: options[name] for lookup, name in lookups.items() if options[name] is not None})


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
