import asyncio
import json
import os
import sys
from argparse import ArgumentParser
from contextlib import redirect_stdout
from typing import Any

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from deskbench.agents import HttpAgent
from deskbench.agents.flags import add_model_flags, agent_from_flags, describe_agent, flag_warnings
from deskbench.agents.model import DEFAULT_TIMEOUT
from deskbench.desk import Json
from deskbench.errors import DeskbenchError
from deskbench.registry import DEFAULT_SUITE, SUITES, suite_tasks
from deskbench.submit import EntryDetails, submit
from deskbench.text import one_line
from deskbench_config.management.index import SUMMARIES
from deskbench_config.management.plain import CommandFailed, PlainCommand, for_django

MAX_CONCURRENCY = 256


class Plain(PlainCommand):
    help = SUMMARIES["submit"]

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--url", default=os.environ.get("ENV_URL"), help="The site. Default: ENV_URL.")
        parser.add_argument("--key", help="Your API key on the site. Default: DESKBENCH_API_KEY.")
        player = parser.add_mutually_exclusive_group(required=True)
        player.add_argument("--model", help="A model at API_BASE_URL, with OPENAI_API_KEY or HF_TOKEN.")
        player.add_argument("--agent", help="A built-in agent, package.module:callable, or an HTTP agent's URL.")
        parser.add_argument("--suite", choices=SUITES, default=DEFAULT_SUITE, help="Default: %(default)s.")
        parser.add_argument("--name", "--label", help="The entry's name on the board. Default: the model's or agent's.")
        parser.add_argument("--organisation", "--organization", default="")
        parser.add_argument("--link", default="", help="A page about the entry.")
        parser.add_argument("--concurrency", type=int, default=8, help="Cases at once. Default: %(default)s.")
        parser.add_argument("--timeout", type=float, help=f"Seconds for one reply. Default: {DEFAULT_TIMEOUT:.0f}.")
        add_model_flags(parser.add_argument)
        parser.add_argument("--no-tokens", action="store_true", help="Do not tell the site the tokens per case.")
        parser.add_argument("--new", action="store_true", help="Do not resume an open submission of this name.")
        parser.add_argument("--json", action="store_true", help="Print the finished submission as JSON.")

    def handle(self, *args: Any, **options: Any) -> None:
        url, key = options["url"], options["key"] or os.environ.get("DESKBENCH_API_KEY", "")
        if not url:
            raise CommandFailed("Name the site with --url.")
        if not key.strip():
            raise CommandFailed(
                "Give your API key with --key or DESKBENCH_API_KEY. Make one on the site's account page."
            )
        if not 1 <= options["concurrency"] <= MAX_CONCURRENCY:
            raise CommandFailed(f"--concurrency must be from 1 to {MAX_CONCURRENCY}.")
        # What a user's agent prints must not mix with the result.
        with redirect_stdout(sys.stderr), _Bar() as bar:
            agent = agent_from_flags(options, lambda _: options["model"])
            tasks = [(desk, task.id) for desk, task in suite_tasks(options["suite"])]
            for warning in flag_warnings(options, tasks):
                print(one_line(warning))
            if isinstance(agent, HttpAgent) and not options["name"]:
                raise CommandFailed("Name the entry with --name: the board should not show your agent's address.")
            details = {name: options[name] or "" for name in ("suite", "model", "organisation", "link")}
            entry = EntryDetails(options["name"] or agent.name, **details)
            how = options["concurrency"], options["new"], not options["no_tokens"]
            try:
                submission = asyncio.run(submit(url, key, agent, entry, bar, *how))
            except DeskbenchError as error:
                advice = f"\n{_how_to_resume(options)}" if bar.tasks else ""
                raise CommandFailed(one_line(str(error)) + advice) from None
            except KeyboardInterrupt:
                if bar.tasks:
                    print(f"Stopped. What was played is kept. {_how_to_resume(options)}")
                raise
        setup = describe_agent(agent, tasks)
        print(json.dumps(submission | {"setup": setup}) if options["json"] else _summary(submission))


def _how_to_resume(options: Json) -> str:
    command = "the same command without --new" if options["new"] else "the same command"
    return f"Run {command} to resume. After 24 hours, a submission is published as it stands."


class _Bar(Progress):
    def __init__(self) -> None:
        console = Console(stderr=True)
        columns = (*Progress.get_default_columns(), MofNCompleteColumn())
        super().__init__(*columns, console=console, transient=True, disable=not console.is_terminal)

    def begun(self, submission: Json, resumed: bool) -> None:
        cases, left = submission["cases"], len(submission["remaining"])
        news = f"{'Resuming' if resumed else 'Opened'} submission {submission['id']}: {left} of {cases} cases to play."
        news += "".join(f" Its {name} is {submission[name]}." for name in ("organisation", "link") if submission[name])
        print(one_line(news), file=sys.stderr, flush=True)
        self.add_task("Playing", total=cases, completed=cases - left)

    def played(self) -> None:
        self.advance(self.task_ids[0])


def _summary(submission: Json) -> str:
    def row(name: str, mean: float, interval: list[float]) -> str:
        return f"  {name:<22}{mean:.3f}  ({interval[0]:.3f} to {interval[1]:.3f})"

    place = f", rank {submission['rank']} among community entries" if submission["rank"] else ""
    lines = [f"{submission['name']} on {submission['suite']}{place}"]
    lines += [row(task_id, task["mean"], task["ci95"]) for task_id, task in submission["tasks"].items()]
    lines += [row("score", submission["score"], submission["ci95"])]
    # A site of an earlier release gives none of these.
    if (perfect := submission.get("perfect")) is not None:
        lines.append(f"  {'perfect cases':<22}{perfect:.1%}")
    if tokens := submission.get("tokens_per_case"):
        lines.append(f"  {'tokens':<22}{tokens:,.0f} per case")
    for name, figure in submission.get("figures", {}).items():
        lines.append(f"  {name.replace('_', ' '):<21} {figure['mean']:,.0f} per case")
    return "\n".join(map(one_line, [*lines, submission["page"]]))


__getattr__ = for_django(Plain)
