"""An episode in play, and the rows that move it on. Nothing here touches the database."""

from typing import Any, NamedTuple
from uuid import UUID

from deskbench.desk import Case, Desk, Json
from episodes.play.rows import Advance, EpisodeRow, GradeRow, Opening, PersonaRow, ProgressRow, StepRow, as_text


class Head(NamedTuple):
    """What never changes about an episode."""

    id: str
    desk: Desk[Any]
    task_id: str
    judge: str = "off"
    owner_id: int | None = None
    purpose: str = "practice"
    label: str = ""


class Live(NamedTuple):
    head: Head
    state: Any
    step_count: int


class Source(NamedTuple):
    """A case, and where it comes from: a seed, or a persona that is already stored."""

    case: Case
    seed: int | None = None
    persona_id: UUID | None = None


class Place(NamedTuple):
    """An episode's place in a run or a submission."""

    group: UUID
    position: int


class Plan(NamedTuple):
    """A reply that may be sent once its write is on disk."""

    write: Opening | Advance
    live: Live
    reply: Json

    @property
    def awaits_judge(self) -> bool:
        return self.live.head.judge == "wait" and self.reply["done"]


def reply_for(episode_id: str, observation: Json, reward: float, done: bool) -> Json:
    observation["metadata"]["episode_id"] = episode_id
    return {
        "observation": observation,
        "reward": reward,
        "done": done,
        "episode_id": episode_id,
        "session_id": episode_id,
    }


def plan_opening(head: Head, source: Source, origin: str = "", place: Place | None = None) -> Plan:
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
    return Plan(Opening(episode, persona), Live(head, state, 0), reply_for(head.id, observation, 0.0, False))


def plan_step(live: Live, action: Json, usage: Json | None, by_staff: bool) -> Plan:
    head, number = live.head, live.step_count + 1
    desk, key = head.desk, head.id.replace("-", "")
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
            ),
        )
        if head.judge != "off":
            grades += (GradeRow(key, "judge", "pending", None, "", "", "{}", "", by_staff),)
        write = Advance(ProgressRow(key, number, "finished", verdict.outcome, verdict.score), step, grades)
    else:
        write = Advance(ProgressRow(key, number, "open", "", None), step, ())
    return Plan(write, Live(head, state, number), reply_for(head.id, observation, reward, done))
