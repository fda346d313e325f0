"""Means with 95% intervals, pass^k and paired differences, for scores from 0 to 1.

The unit is the case: its repeats are averaged first, so playing a case again never passes for new evidence.
Accumulators keep a few sums, whatever the number of cases.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from math import comb, fsum, sqrt
from typing import NamedTuple

_Z = 1.959964
PERFECT = 1 - 1e-9
"""The least score that counts as 1."""


class Estimate(NamedTuple):
    mean: float
    low: float
    high: float


class Tally:
    """The scores of one task, added a case at a time."""

    __slots__ = ("_m2", "_m3", "_m4", "_mean", "_passes", "_total", "attempts", "cases")

    def __init__(self, scores: Iterable[float] = ()) -> None:
        """`scores` are cases that were played once each."""
        self.cases = self.attempts = 0
        self._total = self._mean = self._m2 = self._m3 = self._m4 = 0.0
        self._passes: Counter[tuple[int, int]] = Counter()
        for score in scores:
            self.add(score)

    def add(self, *repeats: float) -> None:
        """One case, with the score of each time it was played."""
        value = _case_mean(repeats)
        self._passes[len(repeats), sum(score >= PERFECT for score in repeats)] += 1
        self.attempts += len(repeats)
        self.cases = n = self.cases + 1
        self._total += value
        # Central moments, updated in the form that does not cancel when all scores are alike.
        shift = (value - self._mean) / n
        term = shift * shift * n * (n - 1)
        self._mean += shift
        self._m4 += term * shift * shift * (n * n - 3 * n + 3) + 6 * shift * shift * self._m2 - 4 * shift * self._m3
        self._m3 += term * shift * (n - 2) - 3 * shift * self._m2
        self._m2 += term

    def estimate(self) -> Estimate | None:
        """None when nothing was scored."""
        return suite_estimate([self])

    def pass_k(self) -> dict[int, float]:
        """For each k, the chance that k plays of a case all score 1.0, over the cases that were scored k times."""
        chances = {}
        for k in range(1, max((played for played, _ in self._passes), default=0) + 1):
            groups = [(played, passed, cases) for (played, passed), cases in self._passes.items() if played >= k]
            total = fsum(cases * comb(passed, k) / comb(played, k) for played, passed, cases in groups)
            chances[k] = total / sum(cases for _, _, cases in groups)
        return chances


class Differences:
    """One task's paired differences: two agents' scores on the same cases."""

    __slots__ = ("_halved",)

    def __init__(self) -> None:
        self._halved = Tally()

    @property
    def cases(self) -> int:
        return self._halved.cases

    def add(self, first: Sequence[float], second: Sequence[float]) -> float:
        """One case, with each agent's repeats. Returns its difference, first minus second."""
        difference = _case_mean(first) - _case_mean(second)
        self._halved.add((difference + 1) / 2)
        return difference

    def estimate(self) -> Estimate | None:
        return suite_difference([self])


def suite_estimate(tasks: Iterable[Tally]) -> Estimate | None:
    """The mean that weighs the tasks equally. Tasks with nothing scored are left out; None when all are.

    The interval is Wilson's, at the number of pass-or-fail cases that would carry the same information. Where the
    spread rests on a few cases or none, it allows for outcomes that the sample missed, so its width is never zero.
    """
    scored = [task for task in tasks if task.cases]
    if not scored:
        return None
    mean = min(fsum(task._total / task.cases for task in scored) / len(scored), 1.0)
    cases = len(scored) ** 2 / fsum(1 / task.cases for task in scored)
    squares = fourths = 0.0
    for task in scored:
        weight = (cases / len(scored) / task.cases) ** 2
        # One case shows no spread of its own, so it counts as pass-or-fail.
        squares += weight * (task._m2 * task.cases / (task.cases - 1) if task.cases > 1 else mean * (1 - mean))
        fourths += weight * weight * task._m4
    informative = squares * squares / fourths if fourths > 1e-24 else 0.0
    widest = cases * mean * (1 - mean)
    unseen = _unseen_spread(informative, widest)
    return _wilson(mean, cases * (widest + unseen) / (squares + unseen))


def suite_pass_k(tasks: Iterable[Tally]) -> dict[int, float]:
    """pass^k with the tasks weighed equally, for each k that every scored task has."""
    chances = [task.pass_k() for task in tasks if task.cases]
    return {k: fsum(task[k] for task in chances) / len(chances) for k in min(chances, key=len, default={})}


def suite_difference(tasks: Iterable[Differences]) -> Estimate | None:
    """The mean paired difference, from -1 to 1, with the tasks weighed equally."""
    halved = suite_estimate(task._halved for task in tasks)
    return None if halved is None else Estimate(*(2 * value - 1 for value in halved))


def pass_rate(passes: int, cases: int) -> Estimate:
    """A plain share of one or more cases, with Wilson's interval."""
    return _wilson(passes / cases, cases)


def _case_mean(repeats: Sequence[float]) -> float:
    if not repeats or not all(0 <= score <= 1 for score in repeats):
        raise ValueError(f"A case needs one or more scores from 0 to 1, not {repeats!r}.")
    return fsum(repeats) / len(repeats)


def _unseen_spread(informative: float, widest: float) -> float:
    """Squared deviation credited to outcomes that the sample missed, with constants set by simulated coverage.

    It fades as more cases inform the spread, and as the mean leaves 0 or 1.
    """
    return 1 / (1 + (informative / 2) ** 2) + 0.4 / (1 + (2 * widest) ** 3)


def _wilson(mean: float, size: float) -> Estimate:
    pull = _Z * _Z / size
    centre = (mean + pull / 2) / (1 + pull)
    reach = sqrt(pull * mean * (1 - mean) + pull * pull / 4) / (1 + pull)
    return Estimate(mean, max(0.0, min(centre - reach, mean)), min(1.0, max(centre + reach, mean)))
