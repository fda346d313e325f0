import json
from argparse import ArgumentParser
from typing import Any
from uuid import UUID

from django.core.management import CommandError
from django.db.models import QuerySet
from rich.console import Console
from rich.progress import Progress

from deskbench.errors import quoted
from deskbench.judge.call import judge_endpoint
from deskbench.registry import all_tasks, find_task, installed_task
from deskbench_config.management.index import SUMMARIES
from episodes.grades import require_judge
from episodes.models import Episode
from episodes.selectors import group_named, judged, of_tasks
from grading.regrade import Regrade, with_failed_grade, without_judge_grade
from workers.commands import DatabaseCommand

_FILTERS = ("episodes", "episode", "task", "run", "failed", "unjudged", "all")


class Command(DatabaseCommand):
    help = SUMMARIES["regrade"]

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("episodes", nargs="*", metavar="EPISODE", help="An episode's id.")
        parser.add_argument("--episode", action="append", default=[], help="The same, as an option; repeatable.")
        parser.add_argument(
            "--task",
            action="append",
            default=[],
            help="Episodes of this task, or of one version, as card_block@1; repeatable.",
        )
        parser.add_argument("--run", "--submission", help="Episodes of the run or submission with this id.")
        parser.add_argument("--failed", action="store_true", help="Episodes whose latest judge grade failed.")
        parser.add_argument("--unjudged", action="store_true", help="Episodes that have no score from a judge.")
        parser.add_argument("--all", action="store_true", help="Every finished episode of a judged task.")
        parser.add_argument("--no-wait", action="store_true", help="Leave the work to the workers, and return.")
        parser.add_argument("--json", action="store_true", help="Print the result as JSON.")

    def handle(self, *args: Any, **options: Any) -> None:
        require_judge()
        if not any(options[name] for name in _FILTERS):
            raise CommandError("Name episodes by id, or use --task, --run, --failed, --unjudged or --all.")
        judge_endpoint()  # Refuses here what would fail every grade.
        regrade = Regrade.request(_select(options))
        count = len(regrade.grade_ids)
        if options["no_wait"]:
            self.stdout.write(json.dumps({"episodes": count}) if options["json"] else f"Pending grades: {count}.")
            return
        console = Console(stderr=True)
        with Progress(console=console, transient=True, disable=not console.is_terminal) as progress:
            bar = progress.add_task("Judging", total=count)
            regrade.wait(lambda finished: progress.update(bar, completed=finished))
        summary = regrade.summary()
        self.stdout.write(json.dumps(summary) if options["json"] else _in_words(summary))
        if summary["failed"]:
            raise CommandError("Some grades failed. `deskbench regrade --failed` tries those again.")


def _select(options: dict[str, Any]) -> QuerySet[Episode]:
    episodes = judged(Episode.objects.filter(status=Episode.Status.FINISHED))
    if ids := [_id(text) for text in options["episodes"] + options["episode"]]:
        for id in ids:
            _check_episode(id)
        episodes = episodes.filter(id__in=ids)
    if options["task"]:
        for name in options["task"]:
            if not find_task(name)[1].judged:
                valid = ", ".join(task.id for _, task in all_tasks().values() if task.judged)
                raise CommandError(f"The task {name} has no judge. Judged tasks: {valid}.")
        episodes = of_tasks(episodes, options["task"])
    if options["run"]:
        episodes = episodes.filter(group=group_named(options["run"]))
    if options["failed"]:
        episodes = with_failed_grade(episodes)
    return without_judge_grade(episodes) if options["unjudged"] else episodes


def _id(text: str) -> UUID:
    try:
        return UUID(text)
    except ValueError:
        raise CommandError(f"{quoted(text)} is not an id.") from None


def _check_episode(id: UUID) -> None:
    episode = Episode.objects.filter(id=id).first()
    if episode is None:
        raise CommandError(f"There is no episode {id}.")
    if not installed_task(episode.task_id, episode.task_version, f"Episode {id}")[1].judged:
        raise CommandError(f"Episode {id} is of {episode.task_id}@{episode.task_version}, which has no judge.")
    if episode.status != Episode.Status.FINISHED:
        raise CommandError(f"Episode {id} is {episode.status}. Only a finished episode can be judged.")


def _in_words(summary: dict[str, Any]) -> str:
    if not summary["episodes"]:
        return "No finished episode of a judged task matches."
    lines = [f"Judged {summary['judged']} of {summary['episodes']}; {summary['failed']} failed."]
    if summary["judged"]:
        lines.append(
            f"Mean score of those judged: {summary['judge_mean']:.3f} by {', '.join(summary['models'])}, "
            f"{summary['rules_mean']:.3f} by the rules."
        )
    return "\n".join(lines + [f"  {count} × {cause}" for cause, count in summary["causes"].items()])
