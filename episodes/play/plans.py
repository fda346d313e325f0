"""What a reset or a step comes to: a reply, and the rows to store before it is sent. Nothing here queries.

The rows' field names are column names, and their values are ready for either database.
"""

from typing import Any, NamedTuple
from uuid import UUID

import orjson

from deskbench.desk import Case, Desk, Json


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
    details: str | None = None


class ResetRows(NamedTuple):
    episode: EpisodeRow
    persona: PersonaRow | None
    """None when the persona is already stored."""


class StepRows(NamedTuple):
    progress: ProgressRow
    step: StepRow
    grades: tuple[GradeRow, ...]


Write = ResetRows | StepRows


class EpisodeSetup(NamedTuple):
    """What never changes about an episode."""

    id: str
    desk: Desk[Any]
    task_id: str
    judge: str = "off"
    owner_id: int | None = None
    purpose: str = "practice"
    label: str = ""


class EpisodeInPlay(NamedTuple):
    head: EpisodeSetup
    """Named as released. Read it as `setup`."""
    state: Any
    step_count: int

    @property
    def setup(self) -> EpisodeSetup:
        return self.head


class CaseSource(NamedTuple):
    """A case, and where it comes from: a seed, or a persona that is already stored."""

    case: Case
    seed: int | None = None
    persona_id: UUID | None = None


class PlaceInGroup(NamedTuple):
    """An episode's place in a run or a submission."""

    group: UUID
    position: int


class Plan(NamedTuple):
    """A reply that may be sent once its write is on disk."""

    write: ResetRows | StepRows
    live: EpisodeInPlay
    """Named as released. Read it as `in_play`."""
    reply: Json

    @property
    def in_play(self) -> EpisodeInPlay:
        return self.live

    @property
    def awaits_judge(self) -> bool:
        return self.in_play.setup.judge == "wait" and self.reply["done"]


def reply_for(episode_id: str, observation: Json, reward: float, done: bool) -> Json:
    observation["metadata"]["episode_id"] = episode_id
    return {
        "observation": observation,
        "reward": reward,
        "done": done,
        "episode_id": episode_id,
        "session_id": episode_id,
    }


def plan_opening(head: EpisodeSetup, source: CaseSource, origin: str = "", place: PlaceInGroup | None = None) -> Plan:
    desk, case, key = head.desk, source.case, head.id.replace("-", "")
    state, observation = desk.start(case)
    persona = None
    if source.persona_id is None:
        persona = PersonaRow(
            key, desk.name, case.task_id, case.task_version, case.kind, source.seed, as_text(case.facts)
        )
    episode = EpisodeRow(
        key,
        source.persona_id.hex if source.persona_id else key,
        desk.name,
        case.task_id,
        case.task_version,
        desk.remark(state).reply,
        head.label,
        head.judge,
        head.owner_id,
        origin,
        head.purpose,
        place.group.hex if place else None,
        place.position if place else None,
        "open",
    )
    return Plan(ResetRows(episode, persona), EpisodeInPlay(head, state, 0), reply_for(head.id, observation, 0.0, False))


def plan_step(live: EpisodeInPlay, action: Json, usage: Json | None, by_staff: bool) -> Plan:
    setup, number = live.setup, live.step_count + 1
    desk, key = setup.desk, setup.id.replace("-", "")
    state, observation, reward, done = desk.step(live.state, action)
    text, notes = desk.remark(state)
    step = StepRow(
        key, number, as_text(action), text, reward, as_text(notes) if notes else None, as_text(usage) if usage else None
    )
    if done:
        verdict = desk.grade(state)
        grades: tuple[GradeRow, ...] = (
            GradeRow(
                key,
                "rules",
                "done",
                verdict.score,
                verdict.outcome,
                verdict.explanation,
                as_text(verdict.criteria_json()),
                " ".join(verdict.flags),
                by_staff,
                details=as_text(details) if (details := verdict.details_json()) else None,
            ),
        )
        if setup.judge != "off":
            grades += (GradeRow(key, "judge", "pending", None, "", "", "{}", "", by_staff),)
        write = StepRows(ProgressRow(key, number, "finished", verdict.outcome, verdict.score), step, grades)
    else:
        write = StepRows(ProgressRow(key, number, "open", "", None), step, ())
    return Plan(write, EpisodeInPlay(setup, state, number), reply_for(setup.id, observation, reward, done))
