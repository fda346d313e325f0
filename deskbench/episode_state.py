"""What `state` says of an episode, the same in process and on a server."""

from deskbench.desk import Json

COMMON_SCHEMA: Json = {
    "episode_id": {"type": "string", "description": "The label given at reset, or else the episode's id."},
    "session_id": {"type": "string", "description": "The episode's id."},
    "step_count": {"type": "integer"},
    "task_id": {"type": "string"},
    "status": {"type": "string"},
    "done": {"type": "boolean"},
    "score": {"type": ["number", "null"]},
}


def describe_episode(
    desk_fields: Json,
    *,
    id: str,
    label: str | None,
    task_id: str,
    step_count: int,
    status: str,
    score: float | None,
) -> Json:
    """The desk's own fields, from `Desk.describe_state`, with those that every episode has."""
    return desk_fields | {
        "episode_id": label or id,
        "session_id": id,
        "step_count": step_count,
        "task_id": task_id,
        "status": status,
        "done": status == "finished",
        "score": score,
    }
