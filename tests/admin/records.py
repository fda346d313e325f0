"""Records for the admin's tests that run in this process."""

from deskbench.registry import find_task
from episodes.models import Episode, Grade, Persona
from evaluations.creation import create_run
from evaluations.services import start_run
from evaluations.spec import RunSpec

RUN_FORM = {"model": "m", "suite": "hard", "tasks": ["walk_in"], "cases": 2, "repeats": 1, "seed": 0, "concurrency": 2}


def running(**fields):
    run = create_run(RunSpec(**{"agent": "oracle", "tasks": ["walk_in"], "cases": 3, **fields}))
    start_run(run)
    return run


def finished(task_id="card_block", judgements=(), flags="", **fields):
    """An episode with no steps. `judgements` are the statuses of its judge grades, the oldest first."""
    desk, task = find_task(task_id)
    case = desk.new_case(task.id, 1)
    about = {"environment": desk.name, "task_id": task.id, "task_version": task.version}
    persona = Persona.objects.create(kind=case.kind, facts=case.facts, **about)
    fields = {"status": "finished", "score": 0.5, "rules_score": 0.5, **fields}
    episode = Episode.objects.create(persona=persona, **about, **fields)
    episode.grades.create(source="rules", status="done", score=0.5, flags=flags)
    for status in judgements:
        episode.grades.create(source="judge", status=status, score=0.25 if status == Grade.Status.DONE else None)
    return episode


def listed(client, path):
    return list(client.get(f"/admin/{path}").context["cl"].result_list)


def act(client, page, action, *records, **more):
    form = {"action": action, "_selected_action": [record.pk for record in records], **more}
    return client.post(f"/admin/{page}", form)
