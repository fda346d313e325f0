import json
import shutil
import textwrap
from argparse import ArgumentParser
from collections.abc import Iterator
from typing import Any

from deskbench.desk import Desk, Json, Task
from deskbench.registry import all_tasks, suite_of_task, task_versions
from deskbench.text import one_line
from deskbench_config.management.index import SUMMARIES
from deskbench_config.management.plain import PlainCommand, for_django


class Plain(PlainCommand):
    help = SUMMARIES["tasks"]

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--json", action="store_true", help="Print JSON in place of the list.")

    def handle(self, *args: Any, **options: Any) -> None:
        tasks = [_described(desk, task) for desk, task in all_tasks().values()]
        if options["json"]:
            print(json.dumps({"tasks": tasks}))
            return
        blocks = ["\n".join(_lines(task, above)) for task, above in zip(tasks, [{}, *tasks], strict=False)]
        print("\n\n".join(blocks))


def _described(desk: Desk[Any], task: Task) -> Json:
    return {
        "id": task.id,
        "version": task.version,
        "versions": task_versions(task.id),
        "environment": desk.name,
        "suite": suite_of_task(task.id),
        "title": task.title,
        "summary": task.summary,
        "max_steps": task.max_steps,
        "judged": task.judged,
        "kinds": dict(task.mix),
        "options": {name: list(values) for name, values in task.options.items()},
        "tools": [tool.name for tool in task.tools],
        "agents": list(desk.baselines),
    }


def _lines(task: Json, above: Json) -> Iterator[str]:
    suite = f"{task['suite']} suite" if task["suite"] else "in no suite"
    yield one_line(f"{task['id']}  (version {task['version']}, {suite}, up to {task['max_steps']} steps)")
    agents = ["as above"] if task["agents"] == above.get("agents") else task["agents"]
    choices = {"kind": task["kinds"], **task["options"], "agent": agents}
    width = min(shutil.get_terminal_size((120, 0)).columns, 120)
    for line in (task["summary"], *(f"--{name}: {', '.join(map(str, each))}" for name, each in choices.items())):
        indent = "    " if line.startswith("--") else "  "
        yield from textwrap.wrap(one_line(line), width, initial_indent="  ", subsequent_indent=indent)


__getattr__ = for_django(Plain)
