import json
import os
import signal
import tempfile
import threading
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import CommandError

from deskbench.agents import Endpoint, FatalAgentError
from deskbench.errors import DeskbenchError, InvalidRequest
from deskbench.text import one_line
from deskbench_config.management import publishing
from deskbench_config.management.index import SUMMARIES
from evaluations.bundles import check_comparable, write_runs
from evaluations.cases import tasks_of
from evaluations.console import arguments
from evaluations.console.contenders import give_secrets_again, warnings_for
from evaluations.console.progress import play_runs
from evaluations.console.tables import render, run_tables
from evaluations.creation import create_run, describe_run
from evaluations.models import Run
from evaluations.reports.text import ReportError
from evaluations.selectors import find_run
from evaluations.services import adjust_run, cancel_run, check_versions
from evaluations.setup import endpoint_of, secrets_of
from evaluations.spec import RunSpec, check_limit
from evaluations.summary import summarise
from workers.commands import DatabaseCommand
from workers.heartbeats import is_worker_alive
from workers.queues import EVALUATIONS

FAILED, BAD_USAGE, PARTIAL, TOO_LOW, INTERRUPTED = 1, 2, 3, 4, 130


class Command(DatabaseCommand):
    help = SUMMARIES["eval"]

    def add_arguments(self, parser: ArgumentParser) -> None:
        arguments.add_arguments(parser)
        publishing.add_arguments(parser)

    def create(self, spec: RunSpec, options: dict[str, Any]) -> Run:
        return publishing.create_ranked_run(spec, options) if options["publish"] else create_run(spec, allow_code=True)

    def played(self, runs: list[Run], options: dict[str, Any]) -> None:
        """Called once the runs are over or interrupted, before their figures are printed."""
        for line in publishing.publish(runs, options):
            self._say(line)

    def handle(self, *args: Any, **options: Any) -> None:
        try:
            publishing.check_options(options)
            if not 0 <= (options["fail_under"] or 0) <= 1:
                raise InvalidRequest("--fail-under takes a score from 0 to 1.")
            runs, endpoint = self._resumed(options) if options["resume"] else self._created(options)
        except DeskbenchError as error:
            raise CommandError(str(error), returncode=BAD_USAGE) from None
        interrupted = not self._play(runs, endpoint)
        for run in runs:
            run.refresh_from_db()
        self.played(runs, options)
        self._report(runs, options)
        if unfinished := [run for run in runs if run.status != Run.Status.COMPLETED]:
            states = "; ".join(f"{run.agent}: {run.status}" for run in unfinished)
            again = " ".join(f"--resume {run.id}" for run in unfinished)
            code = FAILED if any(run.status != Run.Status.PARTIAL for run in unfinished) else PARTIAL
            cause = next((f" {one_line(run.error)}" for run in unfinished if run.error), "")
            message = f"{states}.{cause}\nGo on with: deskbench eval {again}"
            raise CommandError(message, returncode=INTERRUPTED if interrupted else code)
        least = options["fail_under"] or 0
        if low := [f"{run} scored {run.mean:g}" for run in runs if (run.mean or 0) < least]:
            raise CommandError(f"Below {least:g}: {'; '.join(low)}.", returncode=TOO_LOW)

    def _created(self, options: dict[str, Any]) -> tuple[list[Run], Endpoint | None]:
        contenders = arguments.contenders_of(options)
        specs = [contender.spec for contender in contenders]
        # Everything is checked first, so that a slip in the last name leaves no run behind.
        for spec in specs:
            describe_run(spec, tasks_of(spec), allow_code=True)
        for warning in warnings_for(contenders):
            self._say(one_line(warning))
        models = [spec for spec in specs if spec.model and not (spec.endpoint or spec.key_env)]
        endpoint = _endpoint(own=any(map(secrets_of, models))) if models else None
        _check_writable(options["out"])
        return [self.create(spec, options) for spec in specs], endpoint

    def _resumed(self, options: dict[str, Any]) -> tuple[list[Run], Endpoint | None]:
        if given := [name for name in arguments.FIXED_BY_A_RUN if options[name] is not None]:
            raise InvalidRequest(f"A resumed run keeps its settings: leave out --{given[0].replace('_', '-')}.")
        for name in ("concurrency", "timeout", "max_tokens"):
            check_limit(name, options[name])
        runs = list(dict.fromkeys(map(find_run, options["resume"])))
        if options["out"]:
            check_comparable(runs)
            _check_writable(options["out"])
        for warning in give_secrets_again(runs, options):
            self._say(one_line(warning))
        unfinished = [run for run in runs if run.status != Run.Status.COMPLETED]
        endpoint = None
        for run in unfinished:
            check_versions(run)
            if run.kind == Run.Kind.MODEL:
                if run.endpoint not in ("", now := endpoint_of(run, run.secrets).public_url):
                    self._say(f"{run.agent} began on {run.endpoint}, and goes on at {now}.")
                if run.setup.keys().isdisjoint(("endpoint", "key_env")):
                    endpoint = Endpoint.from_environment()
            elif options["max_tokens"]:
                self._say(f"Warning: {run.agent} is not a model, so it ignores max_tokens.")
            adjust_run(run, options["concurrency"], options["timeout"], options["max_tokens"])
        return runs, endpoint

    def _play(self, runs: list[Run], endpoint: Endpoint | None) -> bool:
        """False if Ctrl-C or SIGTERM cut it short."""
        if threading.current_thread() is threading.main_thread():
            signal.signal(signal.SIGTERM, signal.default_int_handler)
        try:
            for run in runs:
                self._say(f"Run {run.id}: {run.agent}, {run.size:,} attempts")
            play_runs(runs, endpoint)
        except KeyboardInterrupt:
            for run in runs:
                cancel_run(run)
            return False
        return True

    def _report(self, runs: list[Run], options: dict[str, Any]) -> None:
        summaries = [summarise(run) for run in runs]
        if options["json"]:
            self.stdout.write(json.dumps({"runs": summaries}))
        else:
            self.stdout.write(render(run_tables(summaries, options["by_kind"])))
        self.stdout.flush()
        if options["out"]:
            try:
                self._say(f"Report: {write_runs(runs, options['out'])}")
            except (ReportError, DeskbenchError) as error:
                raise CommandError(f"{error} The runs are stored: --resume with --out writes the bundle.") from None

    def _say(self, line: str) -> None:
        self.stderr.write(line, style_func=str)


def _endpoint(own: bool) -> Endpoint | None:
    """This shell's. Where it names none, running workers may have one, unless the command's `own` worker must play."""
    try:
        return Endpoint.from_environment()
    except FatalAgentError:
        named = any(os.environ.get(name) for name in ("API_BASE_URL", "OPENAI_API_KEY", "HF_TOKEN"))
        if named or own or not is_worker_alive(EVALUATIONS):
            raise
        return None


def _check_writable(folder: Path | None) -> None:
    if folder is not None:
        try:
            folder.mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=folder).close()
        except OSError as error:
            raise InvalidRequest(f"Cannot write to {folder}: {error.strerror}.") from None
