"""An episode's grades, with how each score follows from its criteria."""

from collections.abc import Sequence
from statistics import fmean
from typing import Any

from deskbench.desk import Desk, Json
from episodes.models import Grade
from episodes.transcript.facts import lay_out

_ROUNDING = 0.001
_STATUSES = {"right": "Right", "wrong": "Wrong value", "unfounded": "Too early", "missing": "Missing", "extra": "Extra"}


def describe_grades(grades: Sequence[Grade], desk: Desk[Any] | None) -> list[Json]:
    """The last one that is done gives the episode its `score`."""
    done = [grade for grade in grades if grade.status == Grade.Status.DONE]
    return [{**_grade(grade, desk), "counts": len(grades) > 1 and grade in done[-1:]} for grade in grades]


def _grade(grade: Grade, desk: Desk[Any] | None) -> Json:
    criteria = [
        {"name": name, **item, "earned": item["weight"] * item["score"] + 0.0, "met": _met(item)}
        for name, item in grade.criteria.items()
    ]
    details = grade.details or {}
    records = details.get("records", [])
    gap = None
    if criteria:
        gap = _gap(sum(each["earned"] for each in criteria), grade.score, desk)
    elif records and grade.score:
        gap = _gap(fmean(row["status"] == "right" for row in records), grade.score, desk)
    return {
        "grade": grade,
        "flags": grade.flags.split(),
        "criteria": criteria,
        "gap": gap,
        "records": [row | {"title": _STATUSES.get(row["status"], row["status"])} for row in records],
        "about": lay_out(
            details.get("tags", {}) | {name: f"{n:,.10g}" for name, n in details.get("figures", {}).items()}
        ),
    }


def _met(item: Json) -> str:
    if item["weight"] < 0:
        return "no" if item["score"] else "yes"
    return "yes" if item["score"] >= 1 else "partly" if item["score"] > 0 else "no"


def _gap(total: float, score: float | None, desk: Desk[Any] | None) -> Json | None:
    """Where the criteria do not add up to the score: by how much, and why."""
    if score is None or abs(total - score) < _ROUNDING:
        return None
    reason = "A score never falls below 0." if total < 0 and not score else desk and desk.explain_gap(total, score)
    return {"total": total, "change": score - total, "reason": reason or "This task's score is not their plain sum."}
