"""Entries that the site's own workers play: verified ones, and the baselines."""

from contextlib import suppress

from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction

from deskbench.errors import InvalidRequest
from deskbench.registry import SUITES, suite_tasks
from episodes.ids import new_id
from evaluations.creation import create_run_for_episodes
from evaluations.models import Run
from evaluations.selectors import with_status
from evaluations.services import start_run
from evaluations.spec import RunSpec
from evaluations.summary import summarise_scores
from leaderboard.models import Submission
from leaderboard.services import finish_submission, store
from leaderboard.suites import current_versions, draw_suite

_BASELINE_CONCURRENCY = 4


def describe_entry(spec: RunSpec, name: str = "", organisation: str = "", link: str = "") -> dict[str, str]:
    """The details as the board will show them, or `InvalidRequest`."""
    name = name.strip() or spec.name
    details = {"name": name, "model": spec.model.strip(), "organisation": organisation.strip(), "link": link.strip()}
    others = {field.name for field in Submission._meta.fields} - details.keys()
    try:
        Submission(**details).clean_fields(exclude=others)
    except ValidationError as error:
        field, messages = next(iter(error.message_dict.items()))
        raise InvalidRequest(f"The entry's {field}: {messages[0]}", field) from None
    return details


def create_entry(
    spec: RunSpec, details: dict[str, str], table: str = Submission.Table.VERIFIED, started_by_id: int | None = None
) -> Run:
    """Its run, which waits for `start_run`. The episodes have no owner, so nobody else can play them."""
    id = new_id()
    cases = draw_suite(spec.suite, id)
    with transaction.atomic():
        submission, episodes = store(id, spec.suite, cases, None if spec.judge else "off", table=table, **details)
        submission.run = run = create_run_for_episodes(spec, episodes, started_by_id)
        submission.save(update_fields=["run"])
    return run


def publish_whole_entries() -> None:
    whole = Submission.objects.filter(status=Submission.Status.OPEN, run__status=Run.Status.COMPLETED)
    for run in Run.objects.filter(submission__in=whole).select_related("submission"):
        spent = summarise_scores(run)
        tokens = None if spent["prompt_tokens"] is None else spent["prompt_tokens"] + spent["completion_tokens"]
        finish_submission(run.submission.id, spent["cost"], tokens)


def baselines_of(suite: str) -> list[str]:
    """The built-in agents that play all of its desks."""
    desks = [desk for desk, _ in suite_tasks(suite)]
    return [name for name in desks[0].baselines if all(name in desk.baselines for desk in desks)]


def missing_baselines() -> list[tuple[str, str]]:
    """Each suite with each of its baselines that has no entry at today's task versions."""
    baselines = Submission.objects.filter(table=Submission.Table.BASELINE)
    begun = set(baselines.values_list("suite", "versions", "name"))
    wanted = ((suite, name) for suite in SUITES for name in baselines_of(suite))
    return [(suite, name) for suite, name in wanted if (suite, current_versions(suite), name) not in begun]


def start_next_baseline() -> None:
    """One at a time, and only while the workers have no other run."""
    if with_status(Run.objects.all(), Run.Status.RUNNING).exists():
        return
    for suite, name in missing_baselines()[:1]:
        spec = RunSpec(agent=name, suite=suite, concurrency=_BASELINE_CONCURRENCY)
        # Another worker may have got there first.
        with suppress(IntegrityError):
            start_run(create_entry(spec, describe_entry(spec), Submission.Table.BASELINE))
