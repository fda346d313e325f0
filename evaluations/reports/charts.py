"""The three charts. Each grows with the number of models, so that its labels keep their size."""

import textwrap
import warnings
from collections import defaultdict
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path

from evaluations.reports.results import ModelResult, Results

_INK, _MUTED, _RULE, _WHOLE, _PARTIAL = "#1c2430", "#667085", "#e4e7ec", "#2563a8", "#d98324"
_STYLE: dict[Any, Any] = {
    "text.parse_math": False,
    "font.size": 10,
    "text.color": _INK,
    "axes.labelcolor": _MUTED,
    "axes.edgecolor": _RULE,
    "axes.axisbelow": True,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "grid.color": _RULE,
    "xtick.color": _MUTED,
    "xtick.major.size": 0,
    "ytick.labelcolor": _INK,
    "ytick.major.size": 0,
    "figure.constrained_layout.h_pad": 0.12,
    "figure.constrained_layout.w_pad": 0.15,
}
_LINE_CHARS = 44


def draw_charts(results: Results, folder: Path) -> None:
    charts = {"average_scores": _averages, "task_heatmap": _heatmap, "efficiency_scatter": _efficiency}
    with matplotlib.rc_context(), warnings.catch_warnings():
        matplotlib.rcdefaults()
        matplotlib.rcParams.update(_STYLE)
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        for name, draw in charts.items():
            draw(results).savefig(folder / f"{name}.png", dpi=130)


def _label(model: ModelResult) -> str:
    """At most two lines. A longer name loses its middle, since names differ most at their ends."""
    name, room = model.name, 2 * _LINE_CHARS
    if model.status != "Completed":
        name += f" ({model.status.lower()})"
    if len(name) > room:
        name = f"{name[: _LINE_CHARS - 1]}…{name[-_LINE_CHARS:]}"
    if len(name) <= _LINE_CHARS:
        return name
    breaks = [at + 1 for at in range(len(name) - _LINE_CHARS - 1, _LINE_CHARS) if at > 0 and name[at] in "/-_ :"]
    cut = breaks[-1] if breaks else _LINE_CHARS
    return f"{name[:cut]}\n{name[cut:]}"


def _measure(labels: list[str]) -> tuple[float, float]:
    """The width that the labels need, and the height of a row, in inches."""
    lines = [line for label in labels for line in label.split("\n")]
    points = max(text_to_path.get_text_width_height_descent(line, FontProperties(), False)[0] for line in lines)
    return 1.05 * points / 72, 0.42 if any("\n" in label for label in labels) else 0.34


def _figure(width: float, height: float, title: str) -> Figure:
    figure = Figure(figsize=(width, height), layout="constrained")
    figure.suptitle(title, x=0.15 / width, ha="left", fontsize=13, fontweight="bold")
    return figure


def _colour(model: ModelResult) -> str:
    return _WHOLE if model.status == "Completed" else _PARTIAL


def _averages(results: Results) -> Figure:
    labels = [_label(model) for model in results.models]
    names, row = _measure(labels)
    figure = _figure(names + 7, 1.3 + row * len(labels), "Average score")
    axes = figure.subplots()
    beside = axes.get_yaxis_transform()
    for y, model in enumerate(results.models):
        mean, interval = model.average.mean, model.average.ci95
        if mean is None:
            axes.text(0.01, y, "nothing scored", va="center", color=_MUTED, style="italic")
            continue
        axes.barh(y, mean, height=0.62, color=_colour(model), alpha=0.55)
        axes.text(1.02, y, f"{mean:.3f}", va="center", fontweight="bold", transform=beside)
        if interval:
            axes.plot(interval, [y, y], "|-", color=_INK, linewidth=1.1, markersize=6, clip_on=False)
            axes.text(1.14, y, "{:.2f}–{:.2f}".format(*interval), va="center", color=_MUTED, transform=beside)
    axes.set(xlim=(0, 1), ylim=(len(labels) - 0.45, -0.55), xlabel="Mean of the tasks, with its 95% interval")
    axes.set_yticks(range(len(labels)), labels)
    axes.grid(axis="x")
    return figure


def _heatmap(results: Results) -> Figure:
    labels = [_label(model) for model in results.models]
    names, row = _measure(labels)
    figure = _figure(names + 1 + 1.2 * max(len(results.tasks), 2), 1.2 + row * len(labels), "Score by task")
    axes = figure.subplots()
    scores = [[model.tasks[number].mean for number in results.tasks] for model in results.models]
    grid = [[float("nan") if score is None else score for score in line] for line in scores]
    colours = matplotlib.colormaps["Blues"].with_extremes(bad="white")
    axes.pcolormesh(grid, cmap=colours, vmin=-0.08, vmax=1.15, edgecolors="white", linewidth=2)
    for y, line in enumerate(scores):
        for x, score in enumerate(line):
            text, ink = ("no score", _MUTED) if score is None else (f"{score:.2f}", "white" if score > 0.62 else _INK)
            axes.text(x + 0.5, y + 0.5, text, ha="center", va="center", color=ink)
    tasks = [textwrap.fill(name.replace("_", " "), 13, max_lines=2, placeholder="…") for name in results.tasks.values()]
    axes.set_xticks([x + 0.5 for x in range(len(tasks))], tasks, color=_INK)
    axes.set_yticks([y + 0.5 for y in range(len(labels))], labels)
    axes.xaxis.tick_top()
    axes.invert_yaxis()
    axes.spines[:].set_visible(False)
    return figure


def _efficiency(results: Results) -> Figure:
    """Points carry numbers and a key gives the names, which would cover each other on the plot."""
    labels = [_label(model) for model in results.models]
    names, row = _measure(labels)
    rows = max(len(labels), round(4.2 / row))
    figure = _figure(names + 7.6, 1.2 + 0.85 * row * rows, "Score against steps")
    axes, key = figure.subplots(1, 2, width_ratios=[6.3, names + 0.6])
    points = []
    for number, (model, label) in enumerate(zip(results.models, labels, strict=True), 1):
        ink = _MUTED
        if model.mean_steps is not None and model.average.mean is not None:
            points.append((number, model.mean_steps, model.average.mean, _colour(model)))
            ink = _INK
        key.text(0, number, str(number), ha="right", va="center", fontweight="bold", color=ink)
        key.text(0, number, textwrap.indent(label, "  "), va="center", fontsize=9, color=ink)
    key.set(xlim=(0, 1), ylim=(rows + 0.5, 0.5))
    key.axis("off")
    _plot_points(axes, points, figure.get_figheight() - 1.2)
    return figure


def _plot_points(axes: Axes, points: list[tuple[int, float, float, str]], height: float) -> None:
    right = max((steps for _, steps, _, _ in points), default=0) * 1.2 + 0.5
    axes.set(xlim=(0, right), ylim=(-0.05, 1.07), xlabel="Steps per scored episode", ylabel="Average score")
    axes.grid()
    if not points:
        axes.text(right / 2, 0.5, "No log holds a scored episode", ha="center", color=_MUTED, style="italic")
    # Points that would overlap share one label.
    groups: dict[tuple[float, float], list[int]] = defaultdict(list)
    for number, steps, score, colour in points:
        axes.scatter(steps, score, s=55, color=colour, edgecolors="white", zorder=3)
        near = (at for at in groups if abs(at[0] - steps) < 0.045 * right and abs(at[1] - score) < 0.3 / height)
        groups[next(near, (steps, score))].append(number)
    for at, numbers in groups.items():
        text = textwrap.fill(", ".join(map(str, numbers)), 22)
        axes.annotate(text, at, xytext=(0, 6), textcoords="offset points", ha="center", va="bottom", fontsize=9)
