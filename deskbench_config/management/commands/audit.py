import json
from argparse import ArgumentParser
from typing import Any

from rich import box
from rich.console import Console
from rich.progress import track
from rich.table import Table
from rich.text import Text

from deskbench.audit import Finding, audit_task
from deskbench.registry import SUITE_TASKS, SUITES, all_tasks, find_task, task_name
from deskbench_config.management.index import SUMMARIES
from deskbench_config.management.plain import CommandFailed, PlainCommand, for_django

MAX_CASES = 1_000_000


class Plain(PlainCommand):
    help = SUMMARIES["audit"]

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--cases", type=int, default=500, help="For each task. Default: %(default)s.")
        chosen = parser.add_mutually_exclusive_group()
        chosen.add_argument("--suite", choices=SUITES, help="Only this suite's tasks.")
        chosen.add_argument(
            "--task", action="append", help="Such as live_call or live_call@1; repeatable. Default: the newest of all."
        )
        parser.add_argument("--seed", type=int, default=0, help="Another seed draws other cases.")
        parser.add_argument("--json", action="store_true")

    def handle(self, *args: Any, **options: Any) -> None:
        if not 1 <= options["cases"] <= MAX_CASES:
            raise CommandFailed(f"--cases must be from 1 to {MAX_CASES}.")
        named = SUITE_TASKS[options["suite"]] if options["suite"] else options["task"]
        tasks = [find_task(task_id) for task_id in named or all_tasks()]
        progress = Console(stderr=True)
        findings = [
            finding._replace(task=task_name(task))
            for desk, task in track(
                tasks, "Playing", console=progress, transient=True, disable=not progress.is_terminal
            )
            for finding in audit_task(desk, task, options["cases"], options["seed"])
        ]
        failed = [f"{finding.agent} on {finding.task}" for finding in findings if not finding.ok]
        if options["json"]:
            results = [finding._asdict() | {"ok": finding.ok} for finding in findings]
            print(json.dumps({"ok": not failed, "results": results}))
        else:
            Console().print(_table(findings))
        if failed:
            caveat = " On so few cases that may be chance: try --cases 500." if options["cases"] < 100 else ""
            raise CommandFailed(f"Out of bounds: {', '.join(failed)}.{caveat}")


def _table(findings: list[Finding]) -> Table:
    table = Table("Task", "Agent", "Mean", "Bound", "", box=box.SIMPLE, caption=f"{findings[0].cases} cases a task")
    for finding in findings:
        if table.rows and finding.task != findings[table.row_count - 1].task:
            table.add_section()
        bound = f"≥ {finding.floor:.2f}" if finding.floor else ""
        bound += f"≤ {finding.ceiling:.2f}" if finding.ceiling is not None else ""
        verdict = Text("ok" if bound else "", "green") if finding.ok else Text("FAILED", "bold red")
        table.add_row(Text(finding.task), Text(finding.agent), f"{finding.mean:.3f}", bound, verdict)
    return table


__getattr__ = for_django(Plain)
