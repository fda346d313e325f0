"""What one reset or step stores. Field names are column names, and values are ready for either database."""

from typing import Any, NamedTuple

import orjson


def as_text(value: Any) -> str:
    return orjson.dumps(value).decode()


class PersonaRow(NamedTuple):
    id: str
    environment: str
    task_id: str
    task_version: int
    kind: str
    seed: int | None
    facts: str


class EpisodeRow(NamedTuple):
    id: str
    persona_id: str
    environment: str
    task_id: str
    task_version: int
    opening: str
    label: str
    judge: str
    owner_id: int | None
    origin: str
    purpose: str
    group: str | None
    position: int | None
    status: str


class StepRow(NamedTuple):
    episode_id: str
    number: int
    action: str
    reply: str
    reward: float
    notes: str | None
    usage: str | None


class ProgressRow(NamedTuple):
    """The change to the episode's own row. It applies only if the episode is open, and one step behind."""

    id: str
    step_count: int
    status: str
    outcome: str
    score: float | None


class GradeRow(NamedTuple):
    episode_id: str
    source: str
    status: str
    score: float | None
    outcome: str
    explanation: str
    criteria: str
    flags: str
    by_staff: bool
    lease_owner: str = ""


class Opening(NamedTuple):
    episode: EpisodeRow
    persona: PersonaRow | None
    """None when the persona is already stored."""


class Advance(NamedTuple):
    progress: ProgressRow
    step: StepRow
    grades: tuple[GradeRow, ...]


Write = Opening | Advance
