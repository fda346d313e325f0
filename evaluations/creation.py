"""Making a run with its attempts. It waits as `pending` until `services.start_run`."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice

from django.db import DatabaseError

from deskbench.agents import load_agent
from deskbench.desk import Json
from deskbench.errors import InvalidRequest
from deskbench.registry import all_tasks, find_task
from episodes.grades import require_judge
from episodes.ids import new_id
from episodes.models import Episode
from evaluations.cases import Drawn, draw, selection_of, suite_of, tasks_of
from evaluations.models import Attempt, Run
from evaluations.setup import recorded_setup, secrets_of
from evaluations.spec import RunSpec

_CHUNK = 500


def create_run(spec: RunSpec, started_by_id: int | None = None, *, allow_code: bool = False) -> Run:
    """Only with `allow_code`, which is for the command line, may the agent be the user's own code or a URL."""
    tasks = tasks_of(spec)
    run, cases = describe_run(spec, tasks, allow_code), draw(spec, tasks)
    run.started_by_id, run.cases = started_by_id, max(map(len, cases.values()))
    run.size = sum(map(len, cases.values())) * run.repeats
    return _store(run, _attempts(run, cases))


def create_run_for_episodes(spec: RunSpec, episodes: Iterable[Episode], started_by_id: int | None = None) -> Run:
    """A run that plays these reserved episodes, each once. What `spec` says about cases is not used."""
    attempts, per_task = [], Counter[str]()
    for position, episode in enumerate(episodes):
        persona = episode.persona
        task = f"{episode.task_id}@{episode.task_version}"
        per_task[task] += 1
        attempt = Attempt(position=position, task_id=episode.task_id, case=per_task[task], repeat=1)
        attempt.kind, attempt.seed, attempt.persona_id = persona.kind, persona.seed, persona.id
        attempt.episode_id = episode.id
        attempts.append(attempt)
    if not attempts:
        raise InvalidRequest("A run needs at least one episode.")
    run = describe_run(spec, list(per_task), allow_code=False)
    run.started_by_id, run.ranked, run.suite, run.split = started_by_id, True, spec.suite, ""
    run.cases, run.repeats, run.size = max(per_task.values()), 1, len(attempts)
    return _store(run, iter(attempts))


def describe_run(spec: RunSpec, tasks: list[str], allow_code: bool) -> Run:
    """An unsaved run, or `InvalidRequest` if it could not be played."""
    if spec.judge:
        require_judge()
    kind, name = (Run.Kind.MODEL, spec.model.strip()) if spec.model.strip() else _agent(spec, tasks, allow_code)
    sampling: Json = {"temperature": spec.temperature, "top_p": spec.top_p, "max_tokens": spec.max_tokens}
    if spec.reasoning_effort:
        sampling["reasoning_effort"] = spec.reasoning_effort
    priced = kind != Run.Kind.BUILTIN
    run = Run(
        agent=spec.label.strip() or name,
        target=name if spec.label.strip() else "",
        setup=recorded_setup(spec, tasks),
        kind=kind,
        suite=suite_of(spec),
        task_versions={task.id: task.version for _, task in map(find_task, tasks)},
        **selection_of(spec),
        seed=spec.seed,
        repeats=spec.repeats,
        judge=spec.judge,
        concurrency=spec.concurrency,
        sampling=sampling if kind == Run.Kind.MODEL else {},
        timeout=spec.timeout,
        input_price=spec.input_price if priced else None,
        output_price=spec.output_price if priced else None,
    )
    run.secrets = secrets_of(spec)
    return run


def _agent(spec: RunSpec, tasks: list[str], allow_code: bool) -> tuple[Run.Kind, str]:
    name = spec.agent.strip()
    if ":" in name and not allow_code:
        raise InvalidRequest("Only built-in agents can be named here. Your own code runs by `deskbench eval`.", "agent")
    agent = load_agent(name)
    if refused := [task_id for task_id in tasks if not agent.plays(find_task(task_id)[0])]:
        played = ", ".join(task.id for desk, task in all_tasks().values() if agent.plays(desk))
        raise InvalidRequest(
            f"The agent {name} does not play {', '.join(refused)}. Name tasks from: {played}.", "agent"
        )
    return (Run.Kind.CUSTOM, spec.player) if ":" in name else (Run.Kind.BUILTIN, agent.name)


def _attempts(run: Run, cases: dict[str, list[Drawn]]) -> Iterator[Attempt]:
    """The tasks take turns, so that figures taken half way cover them all."""
    places = (
        (task_id, index, repeat)
        for index in range(run.cases)
        for task_id in cases
        if index < len(cases[task_id])
        for repeat in range(1, run.repeats + 1)
    )
    for position, (task_id, index, repeat) in enumerate(places):
        drawn = cases[task_id][index]._asdict()
        yield Attempt(position=position, task_id=task_id, case=index + 1, repeat=repeat, episode_id=new_id(), **drawn)


def _store(run: Run, attempts: Iterator[Attempt]) -> Run:
    """A transaction for each chunk. On SQLite, one for a whole large run would hold up all play until it ended."""
    run.save(force_insert=True)
    try:
        while chunk := list(islice(attempts, _CHUNK)):
            for attempt in chunk:
                attempt.run_id = run.id
            Attempt.objects.bulk_create(chunk)
    except BaseException:
        with suppress(DatabaseError):  # What is left then is refused by `start_run`.
            run.delete()
        raise
    return run
