"""What `episodes/transcript.html` shows. It reads only what was stored, so an episode of any age opens."""

from typing import Any

from deskbench.desk import Json
from deskbench.registry import all_desks
from episodes.models import Episode, Grade, Step
from episodes.play.plans import as_text


def transcript_context(episode: Episode) -> Json:
    """Take the episode from `selectors.with_transcripts`."""
    desk = next((desk for desk in all_desks() if desk.name == episode.environment), None)
    describe = desk.part_for(episode.task_id).describe_action if desk else as_text
    steps = list(episode.steps.all())
    return {
        "episode": episode,
        "turns": [_turn(step, describe(step.action)) for step in steps],
        "total_reward": sum(step.reward + (step.judge_adjustment or 0) for step in steps),
        "grades": [_grade(grade) for grade in episode.grades.all()],
        "persona": _persona(episode) if episode.revealed else None,
    }


def _turn(step: Step, action: str) -> Json:
    notes = step.notes or {}
    return {"step": step, "action": action, "acts": notes.get("acts", []), "flags": notes.get("flags", [])}


def _grade(grade: Grade) -> Json:
    criteria = [
        {"name": name, **item, "earned": item["weight"] * item["score"] + 0.0, "met": _met(item)}
        for name, item in grade.criteria.items()
    ]
    return {"grade": grade, "criteria": criteria, "flags": grade.flags.split()}


def _met(item: Json) -> str:
    share = item["score"] if item["weight"] >= 0 else 1 - item["score"]
    return "yes" if share >= 1 else "partly" if share > 0 else "no"


def _persona(episode: Episode) -> Json:
    persona = episode.persona
    return {"kind": persona.kind, "seed": persona.seed, "facts": [(k, _in_words(v)) for k, v in persona.facts.items()]}


def _in_words(value: Any, nested: bool = False) -> str:
    if isinstance(value, dict):
        text = "; ".join(f"{name}: {_in_words(item, True)}" for name, item in value.items())
    elif isinstance(value, list):
        text = ", ".join(_in_words(item, True) for item in value)
    else:
        return "none" if value is None else str(value)
    return (f"({text})" if nested else text) if text else "none"
