"""Judging stored episodes again, and what came of it."""

import time
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from statistics import fmean
from typing import Any

from django.db import transaction
from django.db.models import Exists, Max, OuterRef, QuerySet

from deskbench.errors import Unavailable
from episodes.grades import request_regrade
from episodes.models import Episode, Grade
from episodes.selectors import latest_judge_status
from grading.selectors import judge_grades, pending_grades
from workers import queues
from workers.heartbeats import is_worker_alive
from workers.spawn import start_worker, stop_worker

_POLL_SECONDS = 0.25
_CAUSES_SHOWN = 5
_CHUNK = 500


def with_failed_grade(episodes: QuerySet[Episode]) -> QuerySet[Episode]:
    """Those whose latest judge grade failed."""
    return episodes.alias(latest=latest_judge_status()).filter(latest=Grade.Status.FAILED)


def without_judge_grade(episodes: QuerySet[Episode]) -> QuerySet[Episode]:
    return episodes.exclude(Exists(judge_grades().filter(episode=OuterRef("pk"), status=Grade.Status.DONE)))


@dataclass(frozen=True)
class Regrade:
    grade_ids: list[int]

    @classmethod
    def request(cls, episodes: QuerySet[Episode]) -> "Regrade":
        """One grade for each episode. An episode that has a pending grade already keeps that one."""
        ids = list(episodes.values_list("id", flat=True))
        grade_ids: list[int] = []
        for start in range(0, len(ids), _CHUNK):
            chunk = ids[start : start + _CHUNK]
            # Until this commits, no worker can finish a new grade and no other command can add one after it.
            with transaction.atomic():
                request_regrade(Episode.objects.filter(id__in=chunk))
                theirs = judge_grades().filter(episode_id__in=chunk).order_by().values("episode_id")
                grade_ids += theirs.annotate(latest=Max("id")).values_list("latest", flat=True)
        return cls(sorted(grade_ids))

    def wait(self, progress: Callable[[int], object]) -> None:
        """Starts a worker whenever none is running, for as long as it is needed."""
        ours = set(self.grade_ids)
        worker = None
        try:
            while left := len(ours.intersection(pending_grades().values_list("id", flat=True))):
                progress(len(ours) - left)
                if worker is None and not is_worker_alive(queues.JUDGE):
                    worker = start_worker([queues.JUDGE])
                if worker is not None and worker.poll() is not None:
                    raise Unavailable(f"The worker stopped. {left} grades stay pending for the next one.")
                time.sleep(_POLL_SECONDS + left / 20_000)
        finally:
            if worker is not None:
                stop_worker(worker)

    def summary(self) -> dict[str, Any]:
        scores, rules_scores = [], []
        causes: Counter[str] = Counter()
        models = set()
        for start in range(0, len(self.grade_ids), _CHUNK):
            grades = Grade.objects.filter(id__in=self.grade_ids[start : start + _CHUNK])
            for score, rules_score, model, error in grades.values_list(
                "score", "episode__rules_score", "model", "error"
            ):
                if score is None:
                    causes[error] += 1
                else:
                    scores.append(score)
                    rules_scores.append(rules_score or 0.0)
                    models.add(model)
        return {
            "episodes": len(self.grade_ids),
            "judged": len(scores),
            "failed": causes.total(),
            "models": sorted(models),
            "judge_mean": fmean(scores) if scores else None,
            "rules_mean": fmean(rules_scores) if scores else None,
            "causes": dict(causes.most_common(_CAUSES_SHOWN)),
        }
