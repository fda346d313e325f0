"""The chart of a training run."""

from collections.abc import Sequence
from typing import NamedTuple

from matplotlib.figure import Figure

from deskbench.statistics import Estimate

_STAGES = {"imitation": ("imitating the oracle", "#0072b2"), "reward": ("from its own scores", "#d55e00")}


class Point(NamedTuple):
    stage: str
    episodes: int
    score: Estimate


def draw_curve(task_id: str, points: Sequence[Point], best_blind: float, path: str) -> None:
    figure = Figure((7, 3.6), layout="constrained")
    axes = figure.subplots()
    for stage, (label, colour) in _STAGES.items():
        if places := [place for place, point in enumerate(points) if point.stage == stage]:
            _, episodes, scores = zip(*points[places[0] - 1 : places[-1] + 1], strict=True)
            means, lows, highs = zip(*scores, strict=True)
            axes.plot(episodes, means, marker="o", markersize=3, color=colour, label=label)
            axes.fill_between(episodes, lows, highs, color=colour, alpha=0.15, linewidth=0)
    axes.axhline(best_blind, color="grey", linestyle="--", label="best blind baseline")
    axes.set(xlabel="Training episodes", ylabel="Mean score on test, with 95% band", ylim=(0, 1))
    axes.set_title(f"{task_id}, level 1")
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(frameon=False, loc="upper left")
    figure.savefig(path, dpi=110)
