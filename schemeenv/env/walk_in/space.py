"""Sets of applicants as integers, so that a case can be constructed instead of drawn until one fits.

Each fact's values are cut into cells that no rule tells apart, and each cell is one bit. A *box* keeps some cells of
every fact, and `&` intersects boxes. A *clause* is met by an applicant in any of its cells. A *point* has one cell of
each fact.
"""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import accumulate, pairwise

from deskbench.desk import Json
from deskbench.dice import Dice
from schemeenv.env.facts import FACTS, NUMBERS, WORKER_TYPES, Value
from schemeenv.env.rulebook import Condition, Limits, OneOf
from schemeenv.env.walk_in.population import OCCUPATIONS, USUAL_RANGES, share, share_between

_MONEY_CUTS = (2_000, 4_000, 8_000, 16_000, 24_000, 32_000, 40_000, 80_000, 110_000)
_AGE_CUTS = (30, 50, 70)


class Space:
    def __init__(self, conditions: Sequence[Condition], common_sense: Sequence[Condition]) -> None:
        """The cells tell apart all that these conditions do. The ranges stretch to both sides of `conditions`."""
        self.ranges = _ranges([rule for rule in conditions if isinstance(rule, Limits)])
        self.segments: dict[str, int] = {}
        self._cells: dict[int, tuple[Value, Value, float]] = {}
        self._guards, place, starts = 0, 0, {}
        for fact, cells in _cells([*conditions, *common_sense], self.ranges):
            starts[fact] = place
            self.segments[fact] = ((1 << len(cells)) - 1) << place
            self._cells |= {1 << (place + offset): cell for offset, cell in enumerate(cells)}
            self._guards |= 1 << (place + len(cells))
            place += len(cells) + 1
        self.everyone = sum(self.segments.values())
        self._family_shift = starts["family_income"] - starts["income"]
        self.failing = lru_cache(maxsize=4096)(self._failing)
        self._choices = lru_cache(maxsize=8192)(self._work_out_choices)
        self._segments_of = lru_cache(maxsize=4096)(self._work_out_segments)

    def _failing(self, rule: Condition) -> int:
        """The cells in which the condition fails."""
        segment = self.segments[rule.fact]
        return sum(bit for bit, (low, _, _) in self._cells.items() if bit & segment and not rule.holds(low))

    def where(self, rule: Condition) -> int:
        return self.everyone ^ self.failing(rule)

    def is_empty(self, box: int) -> bool:
        # Adding a full segment carries into the guard bit above it unless the box has no cell there.
        return (box + self.everyone) & self._guards != self._guards

    def find(self, dice: Dice, box: int, clauses: Sequence[int]) -> int:
        """A point of the box that meets every clause, with family income above income. 0 only if there is none."""
        if self.is_empty(box) or not all(map(box.__and__, clauses)):
            return 0
        point, choices, uniform = 0, self._choices, dice.uniform
        for segment in self.segments.values():
            bits, edges, total = choices(box & segment)
            point |= bits[bisect_right(edges, uniform() * total)]
        return self._repair(dice, box, clauses, point)

    def _repair(self, dice: Dice, box: int, clauses: Sequence[int], point: int) -> int:
        """A backtracking search that changes only the facts that break a clause, each to a likely value."""
        for clause in clauses:
            if not point & clause:
                break
        else:
            income, family = point & self.segments["income"], point & self.segments["family_income"]
            if family > income << self._family_shift:
                return point
            richer = self.segments["family_income"] & -(income << self._family_shift + 1)
            clause = richer | self.segments["income"] & (income - 1)
        ways = {
            segment: self._choices(cells)[2]
            for segment in self._segments_of(clause)
            if (cells := box & clause & segment)
        }
        while ways:
            segment = dice.weighted(ways) if len(ways) > 1 else next(iter(ways))
            cells = box & clause & segment
            bits, edges, total = self._choices(cells)
            moved = point & ~segment | bits[bisect_right(edges, dice.uniform() * total)]
            if found := self._repair(dice, box & ~segment | cells, clauses, moved):
                return found
            box ^= cells
            del ways[segment]
        return 0

    def _work_out_choices(self, cells: int) -> tuple[list[int], list[float], float]:
        bits = []
        while cells:
            bits.append(cells & -cells)
            cells ^= bits[-1]
        *edges, total = accumulate(self._cells[bit][2] for bit in bits)
        return bits, edges, total

    def _work_out_segments(self, clause: int) -> list[int]:
        return [segment for segment in self.segments.values() if segment & clause]

    def facts_at(self, dice: Dice, point: int) -> Json:
        facts: Json = {}
        for fact, segment in self.segments.items():
            low, high, _ = self._cells[point & segment]
            facts[fact] = low if low == high else round_figure(dice, int(low), int(high))
        return facts


def round_figure(dice: Dice, low: int, high: int) -> int:
    """People state incomes in round figures."""
    value = dice.between(low, high)
    rounded = value - value % 50
    return rounded if value > NUMBERS["age"][1] and rounded >= low else value


def _ranges(limits: Sequence[Limits]) -> dict[str, tuple[int, int]]:
    ranges = {}
    for fact, (least, most) in NUMBERS.items():
        low, high = USUAL_RANGES[fact]
        for rule in limits:
            # An income must fit under its family's, so either one's limits stretch both.
            if (rule.fact == "age") == (fact == "age"):
                for limit in rule.as_json().values():
                    low = min(low, limit - 1 if fact == "age" else limit // 2 - 1)
                    if rule.fact == fact or fact == "family_income":
                        high = max(high, limit + 5 if fact == "age" else limit * (2 if rule.fact == fact else 4))
        ranges[fact] = max(low, least), min(high, most)
    return ranges


def _cells(
    conditions: Sequence[Condition], ranges: dict[str, tuple[int, int]]
) -> Iterable[tuple[str, list[tuple[Value, Value, float]]]]:
    for fact in FACTS:
        if fact in NUMBERS:
            yield fact, _number_cells(fact, conditions, ranges)
            continue
        values: Iterable[Value] = WORKER_TYPES if fact == "worker_type" else (False, True)
        if fact == "occupation":
            named = [value for rule in conditions if isinstance(rule, OneOf) and rule.fact == fact for value in rule[1]]
            values = dict.fromkeys([*OCCUPATIONS, *named])
        yield fact, [(value, value, share(fact, value)) for value in values]


def _number_cells(
    fact: str, conditions: Sequence[Condition], ranges: dict[str, tuple[int, int]]
) -> list[tuple[Value, Value, float]]:
    """Each limit and its neighbours get cells of their own. Both incomes share their cuts, so that they compare."""
    low, high = ranges[fact]
    cuts = {*_AGE_CUTS} if fact == "age" else {*_MONEY_CUTS, ranges["income"][1] + 1}
    for rule in conditions:
        if isinstance(rule, Limits) and (rule.fact == "age") == (fact == "age"):
            cuts.update(limit + offset for limit in rule.as_json().values() for offset in (-1, 0, 1, 2))
    edges = [low, *sorted(cut for cut in cuts if low < cut <= high), high + 1]
    return [(start, stop - 1, share_between(fact, start, stop - 1)) for start, stop in pairwise(edges)]
