"""The tables that end `eval` and `compare`."""

from collections.abc import Sequence

from rich import box
from rich.console import Console, RenderableType
from rich.table import Table
from rich.text import Text

from deskbench.desk import Json
from deskbench.text import one_line

# Wider than any table, so that no figure is ever cut or folded.
_WIDTH = 1000
_WORDS = ("agent", "status", "task", "kind", "episode of A", "episode of B")


def render(parts: Sequence[RenderableType]) -> str:
    console = Console(markup=False, emoji=False, highlight=False, width=_WIDTH)
    with console.capture() as captured:
        for part in parts:
            console.print(part)
    return "\n".join(line.rstrip() for line in captured.get().splitlines())


def number(value: float | None, form: str = ".3f") -> str:
    return "-" if value is None else format(value, form)


def span(ci95: Sequence[float] | None, form: str = ".3f") -> str:
    return "-" if ci95 is None else f"{ci95[0]:{form}}, {ci95[1]:{form}}"


def counts(by_name: dict[str, int]) -> str:
    return ", ".join(f"{name} {count}" for name, count in by_name.items())


def run_tables(summaries: Sequence[Json], by_kind: bool) -> list[RenderableType]:
    parts: list[RenderableType] = []
    for run in summaries:
        parts += [
            "",
            Text.assemble((run["agent"], "bold"), f"  {run['status']}  run {run['id']}"),
            _tasks(run),
        ]
        parts += [f"  {name}: {counts(task['outcomes'])}" for name, task in run["tasks"].items() if task["outcomes"]]
        if run["unscored"]:
            parts.append(
                Text(f"  Unscored: {counts(run['unscored_causes'])}. {one_line(run['error'] or '')}", "yellow")
            )
        if by_kind:
            parts += ["", _kinds(run)]
    if len(summaries) > 1:
        table = _table("agent", "status", "mean", "95% interval", "n", "unscored")
        complete_first = sorted(summaries, key=lambda run: run["status"] != "completed")
        for run in sorted(complete_first, key=lambda run: 1 if run["mean"] is None else -run["mean"]):
            figures = number(run["mean"]), span(run["ci95"]), str(run["n"]), str(run["unscored"])
            table.add_row(run["agent"], run["status"], *figures)
        parts += ["", table]
    return parts


def _table(*headers: str) -> Table:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True, header_style="dim")
    for header in headers:
        table.add_column(header, justify="left" if header in _WORDS else "right")
    return table


def _tasks(run: Json) -> Table:
    ks = sorted({"1", *list(run["pass_k"])[-1:]}, key=int)
    rows = {f"{name}@{task['version']}": _cells(task, ks) for name, task in run["tasks"].items()}
    rows["overall"] = _cells(run, ks)
    headers = [header for header in rows["overall"] if any(cells[header] for cells in rows.values())]
    table = _table("task", *headers)
    for name, cells in rows.items():
        table.add_row(name, *(cells[header] for header in headers), style="bold" if name == "overall" else None)
    return table


def _kinds(run: Json) -> Table:
    table = _table("task", "kind", "n", "mean", "95% interval")
    for name, task in run["tasks"].items():
        for kind, part in task["kinds"].items():
            table.add_row(name, kind, str(part["n"]), number(part["mean"]), span(part["ci95"]))
    return table


def _cells(figures: Json, ks: list[str]) -> dict[str, str]:
    """A column that is empty throughout is left out."""
    unknown, judge = figures["prompt_tokens"] is None, figures.get("judge")
    tokens = 0 if unknown else figures["prompt_tokens"] + figures["completion_tokens"]
    return {
        "n": str(figures["n"]),
        "unscored": str(figures["unscored"]),
        "mean": number(figures["mean"]),
        "95% interval": span(figures["ci95"]),
        **{f"pass^{k}": number(figures["pass_k"].get(k), ".2f") for k in ks},
        "steps": number(figures["mean_steps"], ".1f"),
        "tokens": "unknown" if unknown else f"{tokens:,}" if tokens else "",
        "cost": "" if figures["cost"] is None else f"{figures['cost']:.4f}",
        "judge (n)": f"{judge['mean']:.3f} ({judge['n']})" if judge else "",
    }


def comparison_tables(result: Json) -> list[RenderableType]:
    parts: list[RenderableType] = [
        f"{letter}: {run['agent']}  {run['status']}  run {run['id']}"
        for letter, run in zip("AB", result["runs"], strict=True)
    ]
    table = _table("task", "cases", "A", "B", "A - B", "95% interval")
    for name, task in (result["tasks"] | {"overall": result}).items():
        figures = *map(number, task["means"]), number(task["difference"], "+.3f"), span(task["ci95"], "+.3f")
        table.add_row(name, str(task["cases"]), *figures, style="bold" if name == "overall" else None)
    low, high = result["ci95"]
    verdict = "A scores higher." if low > 0 else "B scores higher." if high < 0 else "The interval includes 0."
    parts += ["", table, "", verdict]
    if result["largest"]:
        cases = _table("task", "kind", "A", "B", "episode of A", "episode of B")
        for case in result["largest"]:
            cases.add_row(case["task_id"], case["kind"], *map(number, case["scores"]), *case["episodes"])
        parts += ["", "The cases that differ most:", cases]
    return parts
