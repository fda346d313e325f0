"""An episode as plain JSON: the form that the API gives and `deskbench export` writes."""

from deskbench.desk import Json
from episodes.models import Episode, Grade, Step


def summary(episode: Episode) -> Json:
    return {
        "id": str(episode.id),
        "environment": episode.environment,
        "task_id": episode.task_id,
        "task_version": episode.task_version,
        "purpose": episode.purpose,
        "group": episode.group and str(episode.group),
        "index": episode.position,
        "status": episode.status,
        "step_count": episode.step_count,
        "outcome": episode.outcome or None,
        "score": episode.score,
        "rules_score": episode.rules_score,
        "created_at": episode.created_at.isoformat(),
        "updated_at": episode.updated_at.isoformat(),
    }


def record(episode: Episode) -> Json:
    """Take the episode from `selectors.with_transcripts`."""
    persona, revealed = episode.persona, episode.revealed
    return {
        **summary(episode),
        "kind": persona.kind if revealed else None,
        "seed": persona.seed if revealed else None,
        "persona": persona.facts if revealed else None,
        "opening": episode.opening,
        "steps": [_step(step) for step in episode.steps.all()],
        "grades": [_grade(grade) for grade in episode.grades.all()],
    }


def _step(step: Step) -> Json:
    return {
        **(step.notes or {}),
        "number": step.number,
        "action": step.action,
        "reply": step.reply,
        "reward": step.reward,
        "judge_adjustment": step.judge_adjustment,
        "usage": step.usage,
    }


def _grade(grade: Grade) -> Json:
    return {
        "source": grade.source,
        "status": grade.status,
        "score": grade.score,
        "outcome": grade.outcome or None,
        "explanation": grade.explanation,
        "criteria": grade.criteria,
        "details": grade.details,
        "flags": grade.flags.split(),
        "error": grade.error or None,
        "model": grade.model or None,
        "rubric_version": grade.rubric_version,
        "prompt_tokens": grade.prompt_tokens,
        "completion_tokens": grade.completion_tokens,
        "created_at": grade.created_at.isoformat(),
    }
