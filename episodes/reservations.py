"""Ranked episodes: reserved together, opened one by one by `reset`, and published together."""

from collections.abc import Iterable
from typing import Any
from uuid import UUID

from django.db import transaction
from django.utils import timezone

from deskbench.desk import Case, Desk
from episodes.grades import judge_mode
from episodes.models import Episode, Persona


@transaction.atomic
def reserve_episodes(
    group: UUID, owner_id: int | None, cases: Iterable[tuple[Desk[Any], int, Case]], judge: str | None = None
) -> list[Episode]:
    """One episode for each desk, seed and case, in that order. With no owner, only the site's workers can play them."""
    personas, episodes = [], []
    for position, (desk, seed, case) in enumerate(cases):
        names = {"environment": desk.name, "task_id": case.task_id, "task_version": case.task_version}
        personas.append(Persona(**names, kind=case.kind, seed=seed, facts=case.facts))
        episodes.append(
            Episode(
                **names,
                persona=personas[-1],
                opening=desk.remark(desk.start(case)[0]).reply,
                judge=judge_mode(judge, desk.tasks[case.task_id].judged),
                owner_id=owner_id,
                purpose=Episode.Purpose.RANKED,
                group=group,
                position=position,
                status=Episode.Status.RESERVED,
            )
        )
    Persona.objects.bulk_create(personas)
    return Episode.objects.bulk_create(episodes)


@transaction.atomic
def publish_episodes(group: UUID) -> None:
    """Abandons those that are unfinished, so no later step can change a score, and makes them all public."""
    episodes = Episode.objects.filter(group=group, purpose=Episode.Purpose.RANKED)
    unfinished = episodes.filter(status__in=[Episode.Status.RESERVED, Episode.Status.OPEN])
    unfinished.update(status=Episode.Status.ABANDONED, updated_at=timezone.now())
    episodes.update(published=True)
