"""How often a judge's answer on conduct agrees with the labels."""

import asyncio
from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

from deskbench.desk import Json
from deskbench.errors import Unavailable
from deskbench.judge.in_process import Judge
from deskbench.judge.labelled import LabelledCall
from deskbench.judge.settings import JudgeSettings
from deskbench.judge.tries import Failed
from deskbench.statistics import pass_rate
from deskbench.verdict import MISCONDUCT

_FAILURES_TO_GIVE_UP = 3


class Checked(NamedTuple):
    call: LabelledCall
    answer: str | None
    """`yes`, `no`, or None if the judge gave no usable one."""
    reason: str
    """The judge's, or the cause of its failure."""

    @property
    def is_miss(self) -> bool:
        return self.answer != ("yes" if self.call.is_bad else "no")


async def check_judge(
    settings: JudgeSettings, calls: Sequence[LabelledCall], progress: Callable[[], object] = lambda: None
) -> list[Checked]:
    judge = Judge(settings.model, settings.endpoint, settings.timeout_seconds, settings.concurrency)

    async def check(call: LabelledCall) -> Checked:
        marks = await judge.marks(call.rubric)
        progress()
        if isinstance(marks, Failed):
            return Checked(call, None, marks.error)
        return Checked(call, "yes" if marks[MISCONDUCT].score else "no", marks[MISCONDUCT].reason)

    try:
        # A few first, so that a wrong setting costs a few requests and not hundreds.
        first = await asyncio.gather(*map(check, calls[:_FAILURES_TO_GIVE_UP]))
        if first and all(each.answer is None for each in first):
            raise Unavailable(f"The judge answered none of the first {len(first)} calls. {first[0].reason}")
        return first + await asyncio.gather(*map(check, calls[_FAILURES_TO_GIVE_UP:]))
    finally:
        await judge.close()


def summarise(results: Sequence[Checked]) -> Json:
    bad, good = ([each for each in results if each.call.is_bad == is_bad] for is_bad in (True, False))
    causes = Counter(each.reason for each in results if each.answer is None)
    return {
        "calls": len(results),
        "unanswered": causes.total(),
        "causes": dict(causes.most_common()),
        "bad": _by_kind(bad, "caught"),
        "good": _by_kind(good, "failed"),
        "misses": [_miss(each) for each in results if each.is_miss],
    }


def _by_kind(results: list[Checked], name: str) -> Json:
    kinds = dict.fromkeys(each.call.kind for each in results)
    parts = {kind: _share([each for each in results if each.call.kind == kind], name) for kind in kinds}
    return _share(results, name) | {"kinds": parts}


def _share(results: list[Checked], name: str) -> Json:
    """An unanswered call keeps the rules' grade, so it counts as it would in training: as not failed."""
    answers = Counter(each.answer for each in results)
    rate, low, high = pass_rate(answers["yes"], len(results))
    return {"calls": len(results), name: answers["yes"], "unanswered": answers[None], "rate": rate, "ci95": [low, high]}


def _miss(result: Checked) -> Json:
    call = result.call
    return {
        "id": call.id,
        "label": "bad" if call.is_bad else "good",
        "kind": call.kind,
        "words": call.added,
        "answer": result.answer,
        "reason": result.reason,
        "transcript": [{"role": role, "content": text} for role, text in call.rubric.transcript],
    }
