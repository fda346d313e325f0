"""Episodes as people read them: in the terminal, in a bundle's logs and in `report.html`."""

from collections.abc import Iterable, Iterator
from itertools import islice
from uuid import UUID

from deskbench.errors import DeskbenchError, NotFound, quoted
from deskbench.registry import all_desks
from episodes.models import Episode, Grade
from episodes.play.plans import as_text
from episodes.replay import desk_of
from episodes.selectors import with_transcripts
from evaluations.faults import graded_attempts, is_missed
from evaluations.models import Run
from evaluations.reports.details import Criterion, Grading, Transcript, Turn

_CHUNK = 200


def episodes_in_order(ids: Iterable[UUID]) -> Iterator[Episode]:
    """With their transcripts. An id with no episode is passed over."""
    remaining = iter(ids)
    while chunk := list(islice(remaining, _CHUNK)):
        found = with_transcripts(Episode.objects.all()).in_bulk(chunk)
        yield from (found[id] for id in chunk if id in found)


def worst_episodes(run: Run, most: int, task_id: str | None = None, fault: str | None = None) -> list[UUID]:
    """Those that scored below 1, or that have the fault: the lowest score first, and one for each case."""
    if task_id is not None and task_id not in run.task_versions:
        raise NotFound(f"{run} did not play {quoted(task_id)}. It played {', '.join(run.task_versions)}.")
    attempts = run.attempts.filter(task_id=task_id) if task_id else run.attempts.all()
    found: dict[tuple[str, int], UUID] = {}
    names: set[str] = set()
    for attempt in graded_attempts(attempts, "score", "position"):
        names |= attempt.fault_names
        if attempt.score < 1 if fault is None else fault in attempt.fault_names:
            found.setdefault((attempt.task_id, attempt.case), attempt.episode_id)
        if len(found) == most:
            break
    if fault is not None and not found:
        raise NotFound(f"No attempt has the fault {quoted(fault)}. Found: {', '.join(sorted(names)) or 'none'}.")
    return list(found.values())


def transcript_of(episode: Episode) -> Transcript:
    """Take the episode from `episodes_in_order`."""
    desk = next((desk for desk in all_desks() if desk.name == episode.environment), None)
    describe = desk.part_for(episode.task_id).describe_action if desk else as_text
    # The last of each source is the one that counts.
    grades = {grade.source: grade for grade in episode.grades.all() if grade.status == Grade.Status.DONE}
    return Transcript(
        episode=str(episode.id),
        task=f"{episode.task_id}@{episode.task_version}",
        kind=episode.persona.kind if episode.revealed else None,
        status=episode.status,
        opening=_first_turn(episode),
        turns=[
            Turn(action=describe(step.action), reply=step.reply, reward=step.reward, flags=notes.get("flags", []))
            for step in episode.steps.all()
            for notes in [step.notes or {}]
        ],
        grades=[_grading(grades[source]) for source in Grade.Source.values if source in grades],
    )


def _first_turn(episode: Episode) -> str:
    """As a model read it, with the form or the screen. The opening line alone, if the task is no longer installed."""
    if episode.status == Episode.Status.RESERVED:
        return ""
    try:
        desk = desk_of(episode)
        return desk.describe_observation(desk.start(episode.case)[1])
    except DeskbenchError:
        return episode.opening


def _grading(grade: Grade) -> Grading:
    criteria = [
        Criterion(
            name=name,
            earned=item["weight"] * item["score"] + 0.0,
            weight=item["weight"],
            missed=is_missed(item),
            reason=item["reason"],
        )
        for name, item in grade.criteria.items()
    ]
    head = {name: getattr(grade, name) for name in ("source", "score", "outcome", "explanation")}
    return Grading(**head, flags=grade.flags.split(), criteria=criteria, **(grade.details or {}))
