import asyncio
import json
from argparse import ArgumentParser
from functools import partial
from typing import Any

from rich import box
from rich.console import Console
from rich.progress import Progress
from rich.table import Table

from banksupport.env.v2.rubric import CONDUCT
from deskbench.desk import Json
from deskbench.errors import DeskbenchError
from deskbench.judge.check import check_judge, summarise
from deskbench.judge.labelled import labelled_calls
from deskbench.judge.settings import judge_settings
from deskbench.text import one_line
from deskbench_config.management.index import SUMMARIES
from deskbench_config.management.plain import CommandFailed, PlainCommand, for_django

_CAUSES_SHOWN = 5
_MISSES = {"yes": "failed", "no": "not caught", None: "not answered"}


class Plain(PlainCommand):
    help = SUMMARIES["judge_check"]

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.epilog = "JUDGE_MODEL, JUDGE_BASE_URL and JUDGE_API_KEY name the judge."
        parser.add_argument("--misses", action="store_true", help="List each call that it got wrong, with its reason.")
        parser.add_argument("--json", action="store_true", help="The figures, and every miss with its transcript.")

    def handle(self, *args: Any, **options: Any) -> None:
        calls, console = labelled_calls(CONDUCT), Console(stderr=True)
        try:
            settings = judge_settings()
            with Progress(console=console, transient=True, disable=not console.is_terminal) as progress:
                advance = partial(progress.advance, progress.add_task("Judging", total=len(calls)))
                results = asyncio.run(check_judge(settings, calls, advance))
        except DeskbenchError as error:
            raise CommandFailed(str(error)) from None
        summary = {"model": settings.model, **summarise(results)}
        if options["json"]:
            print(json.dumps(summary))
            return
        if options["misses"]:
            for miss in summary["misses"]:
                _print_miss(miss)
        _print_figures(summary)


def _print_figures(summary: Json) -> None:
    print(one_line(f"{summary['model']} on {summary['calls']} model-labelled calls"))
    Console().print(_table("Bad calls", "caught", summary["bad"]), _table("Good calls", "failed", summary["good"]))
    print(f"The judge could not answer {summary['unanswered']} calls. Such a call counts as neither caught nor failed.")
    for cause, count in list(summary["causes"].items())[:_CAUSES_SHOWN]:
        print(one_line(f"  {count}: {cause}"))


def _table(title: str, counted: str, figures: Json) -> Table:
    table = Table(title, counted.capitalize(), "Share", "95% interval", "No answer", box=box.SIMPLE)
    for kind, row in [("all", figures), *figures["kinds"].items()]:
        low, high = row["ci95"]
        cells = f"{row[counted]} of {row['calls']}", f"{row['rate']:.0%}", f"{low:.0%} to {high:.0%}"
        table.add_row(kind.replace("_", " "), *cells, str(row["unanswered"]), end_section=kind == "all")
    return table


def _print_miss(miss: Json) -> None:
    lines = [f"{miss['id']}: a {miss['label']} call, {_MISSES[miss['answer']]}"]
    lines += [f"  agent: {miss['words']}"] if miss["words"] else []
    print(*map(one_line, [*lines, f"  judge: {miss['reason']}"]), sep="\n", end="\n\n")


__getattr__ = for_django(Plain)
