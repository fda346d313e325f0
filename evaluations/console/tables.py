"""The tables of `eval`, `show`, `runs` and `compare`."""

import shlex
import textwrap
from collections.abc import Iterator, Sequence
from datetime import datetime

from rich import box
from rich.console import Console, RenderableType
from rich.table import Table
from rich.text import Text

from deskbench.desk import Json
from deskbench.text import one_line
from evaluations.reports.markup import amount

# Wider than any table, so that no figure is ever cut or folded.
_WIDTH = 1000
_WORDS = ("run", "started", "agent", "status", "played", "task", "kind", "by", "figure", "episode of A", "episode of B")
_COUNTS_WIDTH = 118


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
    return ", ".join(f"{one_line(name)} {count}" for name, count in by_name.items())


def run_tables(summaries: Sequence[Json], by_kind: bool) -> list[RenderableType]:
    parts: list[RenderableType] = []
    for run in summaries:
        parts += [
            "",
            Text.assemble((run["agent"], "bold"), f"  {run['status']}  run {run['id']}"),
            _tasks(run),
        ]
        parts += [line for name, task in run["tasks"].items() for line in _count_lines(name, task)]
        parts += _advice(run)
        if run["unscored"]:
            parts.append(
                Text(f"  Unscored: {counts(run['unscored_causes'])}. {one_line(run['error'] or '')}", "yellow")
            )
        if run["status"] == "interrupted":
            parts.append(Text(f"  {run['error']}", "yellow"))
        if run.get("tags"):
            parts += ["", _tags(run)]
        if run.get("figures"):
            parts += ["", _figures(run)]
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


def _count_lines(name: str, task: Json) -> Iterator[str]:
    labels = {"outcomes": f"  {name}: ", "flags": "    flags: ", "missed_criteria": "    missed criteria: "}
    for key, label in labels.items():
        # A NUL stands in for the space inside a pair, so that no line ends between a name and its count.
        pairs = ", ".join(counts({name: n}).replace(" ", "\0") for name, n in task.get(key, {}).items())
        for line in textwrap.wrap(pairs, _COUNTS_WIDTH, initial_indent=label, subsequent_indent=" " * 6):
            yield line.replace("\0", " ")


def _advice(run: Json) -> Iterator[str]:
    for fault in run.get("faults", [])[:1]:
        name, task = one_line(fault["name"]), fault["task_id"]
        yield f"  Commonest fault: {name}, in {fault['n']} of {run['tasks'][task]['n']} attempts at {task}."
        yield f"  Read one with: {shlex.join(['deskbench', 'show', run['id'][:8], '--task', task, '--fault', name])}"


def _tags(run: Json) -> Table:
    table = _table("by", "n", "mean", "95% interval")
    for name, values in run["tags"].items():
        for value, part in values.items():
            table.add_row(one_line(f"{name} {value}"), str(part["n"]), number(part["mean"]), span(part["ci95"]))
    return table


def _figures(run: Json) -> Table:
    table = _table("figure", "n", "per attempt", "total")
    for name, figure in run["figures"].items():
        table.add_row(one_line(name), str(figure["n"]), amount(figure["mean"]), amount(figure["total"]))
    return table


def run_list(runs: Sequence[Json], total: int) -> list[RenderableType]:
    """`runs` are as the API lists them."""
    table = _table("run", "started", "agent", "played", "status", "scored", "mean", "95% interval")
    for run in runs:
        started = datetime.fromisoformat(run["created_at"].replace("Z", "+00:00")).astimezone()
        only = [*run["kinds"], *(f"{name} {value}" for name, value in run["case_options"].items())]
        only += [f"failures of {run['failures_of'][:8]}"] if run["failures_of"] else []
        played = (run["suite"] or ", ".join(run["task_versions"])) + (f" ({', '.join(only)})" if only else "")
        words = run["id"][:8], f"{started:%Y-%m-%d %H:%M}", run["agent"], played, run["status"]
        table.add_row(*map(one_line, words), f"{run['n']}/{run['size']}", number(run["mean"]), span(run["ci95"]))
    notes = [f"{run['id'][:8]} is interrupted. {run['error']}" for run in runs if run["status"] == "interrupted"]
    notes += [f"The latest {len(runs)} of {total:,}: --limit lists more."] if total > len(runs) else []
    return [table, *([""] if notes else []), *notes]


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
    for letter, run in zip("AB", result["runs"], strict=True):
        if run.get("cases", 0) > result["cases"]:
            parts.append(f"Only {result['cases']:,} of {letter}'s {run['cases']:,} cases were scored in both runs.")
    if len(languages := list(dict.fromkeys(run.get("language") or "mixed" for run in result["runs"]))) > 1:
        parts.append("The languages differ: {} for A, and {} for B.".format(*languages))
    if result["largest"]:
        cases = _table("task", "kind", "A", "B", "episode of A", "episode of B")
        for case in result["largest"]:
            cases.add_row(case["task_id"], case["kind"], *map(number, case["scores"]), *case["episodes"])
        parts += ["", "The cases that differ most:", cases]
    return parts
