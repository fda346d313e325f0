"""The geometry of the board's chart: score against steps, tokens or cost, with labels that touch nothing else."""

from collections.abc import Iterator, Sequence
from math import ceil, floor, log10
from typing import NamedTuple
from unicodedata import east_asian_width

from leaderboard.models import Submission

AXES = {"steps": "steps", "tokens": "tokens_per_case", "cost": "cost"}
"""Each with the field that it plots."""
FONT_SIZE = 12
_LEFT, _RIGHT, _TOP, _BOTTOM = 38, 18, 24, 44
_LINE_HEIGHT = 16
_MARK = 6


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    def touches(self, other: "Box") -> bool:
        return (
            self.left < other.right and other.left < self.right and self.top < other.bottom and other.top < self.bottom
        )


class Label(NamedTuple):
    text: str
    box: Box
    anchor: str
    x: float
    y: float
    leader: bool = False


class Point(NamedTuple):
    submission: Submission
    x: float
    y: float
    low: float
    high: float
    label: Label | None = None


class Level(NamedTuple):
    """A baseline, as a line across the chart."""

    y: float
    label: Label | None


class Chart(NamedTuple):
    width: int
    height: int
    plot: Box
    x_ticks: list[tuple[float, str]]
    y_ticks: list[tuple[float, str]]
    points: list[Point]
    levels: list[Level]


def lay_out(entries: Sequence[Submission], baselines: Sequence[Submission], by: str, width: int, height: int) -> Chart:
    """`by` is one of `AXES`. The best entries are labelled first; one with no room keeps only its tooltip."""
    plot = Box(_LEFT, _TOP, width - _RIGHT, height - _BOTTOM)
    field = AXES[by]
    entries = sorted((s for s in entries if getattr(s, field) is not None), key=lambda s: -s.estimate.mean)
    ticks = _ticks(max(filter(None, (getattr(s, field) for s in [*entries, *baselines])), default=1), width // 90)

    def x_of(value: float) -> float:
        return round(plot.left + (plot.right - plot.left) * value / ticks[-1], 1)

    def y_of(score: float) -> float:
        return round(plot.bottom - (plot.bottom - plot.top) * score, 1)

    points = [Point(s, x_of(getattr(s, field)), *map(y_of, s.estimate)) for s in entries]  # type: ignore[arg-type]
    taken = [Box(p.x - _MARK, p.y - _MARK, p.x + _MARK, p.y + _MARK) for p in points]
    taken += [Box(p.x - 1, p.high, p.x + 1, p.low) for p in points]
    room = Box(plot.left + 2, 0, width, plot.bottom)

    def place(candidates: Iterator[Label]) -> Label | None:
        for label in candidates:
            box = label.box
            inside = room.left <= box.left and box.right <= room.right and room.top <= box.top
            if inside and box.bottom <= room.bottom and not any(map(box.touches, taken)):
                taken.append(box)
                return label
        return None

    taken += [Box(plot.left, y_of(s.estimate.mean) - 0.5, plot.right, y_of(s.estimate.mean) + 0.5) for s in baselines]
    levels = [Level(y_of(s.estimate.mean), place(_along(s, y_of(s.estimate.mean), plot))) for s in baselines]
    points = [point._replace(label=place(_around(point, min(width // 16, 40)))) for point in points]
    x_ticks = [(x_of(tick), _tick_text(tick, by)) for tick in ticks]
    y_ticks = [(y_of(tick / 5), f"{tick / 5:.1f}") for tick in range(6)]
    return Chart(width, height, plot, x_ticks, y_ticks, points, levels)


def _ticks(largest: float, most: int) -> list[float]:
    reach = largest * 1.08
    power = 10.0 ** floor(log10(reach / most))
    step = next(power * factor for factor in (1, 2, 5, 10) if reach / (power * factor) <= most + 1e-9)
    return [step * number for number in range(ceil(reach / step) + 1)]


def _tick_text(tick: float, by: str) -> str:
    if by == "cost":
        return f"${tick:g}"
    return f"{tick / 1e6:g}M" if tick >= 1e6 else f"{tick / 1e3:g}k" if tick >= 1e3 else f"{tick:g}"


def _along(baseline: Submission, y: float, plot: Box) -> Iterator[Label]:
    text = f"{baseline.name} {baseline.estimate.mean:.3f}"
    for shift in (-9, 9):
        yield _label(text, plot.right, y + shift, "end")
        yield _label(text, plot.left + 6, y + shift, "start")


def _around(point: Point, most_characters: int) -> Iterator[Label]:
    name = point.submission.name
    text = name if len(name) <= most_characters else name[: most_characters - 1].rstrip() + "…"
    for shift in (0, 10, -10, 20, -20, 32, -32):
        if shift == 20:
            yield _label(text, point.x, min(point.high, point.y - _MARK) - 9, "middle")
            yield _label(text, point.x, max(point.low, point.y + _MARK) + 9, "middle")
        gap = _MARK + (3 if abs(shift) <= 10 else 10)
        yield _label(text, point.x + gap, point.y + shift, "start", abs(shift) > 10)
        yield _label(text, point.x - gap, point.y + shift, "end", abs(shift) > 10)


def _label(text: str, x: float, y: float, anchor: str, leader: bool = False) -> Label:
    width = FONT_SIZE * sum(map(_em_width, text))
    left = x - width * {"start": 0, "middle": 0.5, "end": 1}[anchor]
    box = Box(left, y - _LINE_HEIGHT / 2, left + width, y + _LINE_HEIGHT / 2)
    return Label(text, box, anchor, round(x, 1), round(y, 1), leader)


def _em_width(character: str) -> float:
    """On the wide side, because the font is the visitor's."""
    if not character.isascii():
        return 1.3 if east_asian_width(character) in "WF" else 1.0
    if character in "iljtfr I.,:;'/-()":
        return 0.42
    return 1.0 if character in "mwMW@%" else 0.8 if not (character.islower() or character.isdigit()) else 0.64
