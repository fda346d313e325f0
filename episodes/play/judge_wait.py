"""`judge=wait`: holding an episode's last reply for the judge, with no thread or transaction held meanwhile."""

import asyncio
from datetime import timedelta

from django.conf import settings
from django.utils import timezone

from deskbench.desk import Json
from deskbench.errors import Unavailable
from deskbench.judge.reward import reward_adjustment, reward_total, show_judgement
from episodes.models import Grade, Step
from episodes.play.database import query

_FIRST_PAUSE, _LONGEST_PAUSE = 0.05, 0.5


async def apply_judgements(replies: list[Json]) -> None:
    """Changes each last reply in place. The outcome is stored once, so a retry gets the same reply."""
    pause = _FIRST_PAUSE
    while replies := await query(_apply_those_ready, replies):
        await asyncio.sleep(pause)
        pause = min(pause * 1.5, _LONGEST_PAUSE)


def _apply_those_ready(replies: list[Json]) -> list[Json]:
    grades: dict[tuple[str, str], Grade] = {}
    theirs = Grade.objects.filter(episode_id__in=[reply["episode_id"] for reply in replies])
    for grade in theirs.defer("prompt", "raw_answer"):
        grades.setdefault((str(grade.episode_id), grade.source), grade)
    overdue = timezone.now() - timedelta(seconds=settings.JUDGE_WAIT_SECONDS)
    waiting = []
    for reply in replies:
        rules, judge = grades.get((reply["episode_id"], "rules")), grades.get((reply["episode_id"], "judge"))
        if rules is None or judge is None:
            raise Unavailable("This episode's grades have been removed.")
        if judge.status == Grade.Status.PENDING and judge.created_at > overdue:
            waiting.append(reply)
        else:
            _apply(reply, rules, judge)
    return waiting


def _apply(reply: Json, rules: Grade, judge: Grade) -> None:
    steps = Step.objects.filter(episode_id=rules.episode_id)
    undecided = steps.filter(number=steps.count(), graded_by="")
    if judge.status == Grade.Status.DONE:
        totals = reward_total(rules.score, rules.criteria), reward_total(judge.score, judge.criteria)
        undecided.update(graded_by="judge", judge_adjustment=reward_adjustment(*totals))
    else:
        undecided.update(graded_by="rules")
    last = steps.latest("number")
    if last.judge_adjustment is not None:
        reward = last.reward + last.judge_adjustment
        reply["reward"] = show_judgement(reply["observation"], reward, judge.score, judge.criteria)
