from typing import Any, NamedTuple
from urllib.parse import urlencode

import orjson
from django.core.paginator import Page, Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from deskbench.desk import Json
from deskbench.registry import SUITE_TASKS, SUITES
from leaderboard import records
from leaderboard.baselines import describe_baselines
from leaderboard.board import Board, earlier_versions
from leaderboard.chart import AXES, lay_out
from leaderboard.models import Submission
from leaderboard.pages.common import explains_refusals
from leaderboard.ranking import Standing, standings

ROWS_PER_PAGE = 25
_TABLES = (Submission.Table.VERIFIED, Submission.Table.COMMUNITY)
_DIRECTIONS = {"name": ("A to Z", "Z to A"), "date": ("oldest first", "newest first")}
_CHART_SIZES = {"wide": (1040, 420), "medium": (640, 400), "narrow": (330, 360)}


class Column(NamedTuple):
    key: str
    title: str
    best_first: str
    """The `sort` of a first click."""
    order: str
    next_sort: str


@require_safe
@explains_refusals
def board_page(request: HttpRequest) -> HttpResponse:
    board = Board.from_query(request.GET, SUITES[0])
    pages = {
        table: Paginator(board.entries(table), ROWS_PER_PAGE).get_page(request.GET.get(f"{table}_page"))
        for table in ([board.table] if board.table else _TABLES)
    }
    baselines = list(board.entries(Submission.Table.BASELINE))
    entries = [entry for page in pages.values() for entry in page if entry.table in _TABLES]
    by_id = {standing.submission.id: standing for standing in standings([*entries, *baselines])}
    judged = board.sort.endswith("judge") or any(entry.judge_score is not None for entry in entries)
    columns = _columns(board, judged)
    # One table alone holds just the rows of its download.
    beside = [] if board.table else baselines
    context = {
        "board": board,
        "suites": {suite: _link_to_suite(board, suite, request.GET.get("x")) for suite in SUITES},
        "tables": [_table(request, board, table, page, beside, by_id) for table, page in pages.items()],
        "columns": columns,
        "orders": _orders(columns),
        "baselines": describe_baselines(board, baselines),
        "judged": judged,
        "has_owners_tokens": any(entry.tokens_counted_by == "owner" for entry in entries),
        "chart": _chart(entries, baselines, request.GET.get("x")),
        "earlier": {versions: entries for versions, entries in earlier_versions(board.suite).items() if entries},
    }
    return render(request, "leaderboard/board.html", context)


def _link_to_suite(board: Board, suite: str, chart_axis: str | None) -> str:
    """It keeps all that was chosen, but for an order by a task that the other suite lacks."""
    by_missing_task = (key := board.sort.removeprefix("-")) in board.task_ids and key not in SUITE_TASKS[suite]
    sort = "" if by_missing_task or board.sort == Board.sort else board.sort
    chosen = {"suite": suite, "q": board.search, "table": board.table, "sort": sort, "x": chart_axis}
    return "?" + urlencode({name: value for name, value in chosen.items() if value})


def _table(
    request: HttpRequest, board: Board, table: str, page: Page, baselines: list[Submission], by_id: dict[Any, Standing]
) -> Json:
    """Baselines stand among the entries where these are in order of score, and below them otherwise."""
    shown = [*page, *baselines]
    if board.sort in ("score", "-score"):
        shown.sort(key=lambda entry: entry.estimate.mean, reverse=board.sort == "-score")
    rows = [(by_id[entry.id], [(id, entry.tasks[id]["mean"]) for id in board.task_ids]) for entry in shown]

    def link(number: int) -> str:
        query = request.GET.copy()
        query[f"{table}_page"] = str(number)
        return f"?{query.urlencode()}#{table}"

    return {"name": table, "page": page, "rows": rows, "before": link(page.number - 1), "after": link(page.number + 1)}


def _columns(board: Board, judged: bool) -> list[Column]:
    firsts = {"name": "Entry", "-score": "Score", **{f"-{id}": id.replace("_", " ") for id in board.task_ids}}
    firsts |= {"-judge": "Judge"} if judged else {}
    firsts |= {"-perfect": "Perfect", "steps": "Steps", "tokens": "Tokens per case", "cost": "Cost", "-date": "Date"}
    columns = []
    for first, title in firsts.items():
        key = first.removeprefix("-")
        order = {key: "ascending", f"-{key}": "descending"}.get(board.sort, "")
        columns.append(Column(key, title, first, order, {"ascending": f"-{key}", "descending": key}.get(order, first)))
    return columns


def _orders(columns: list[Column]) -> dict[str, str]:
    """Each `sort` with its words, in both directions: a phone shows no column heads to press."""
    orders = {}
    for column in columns:
        rising, falling = _DIRECTIONS.get(column.key, ("lowest first", "highest first"))
        both = {column.key: rising, f"-{column.key}": falling}
        for sort in sorted(both, key=lambda sort: sort != column.best_first):
            orders[sort] = f"{column.title.capitalize()}, {both[sort]}"
    return orders


def _chart(entries: list[Submission], baselines: list[Submission], asked: str | None) -> Json | None:
    known = {axis: sum(getattr(entry, field) is not None for entry in entries) for axis, field in AXES.items()}
    by = asked if asked and known.get(asked) else "steps"
    if not known[by]:
        return None
    others = [axis for axis in AXES if known[axis] and axis != by]
    sizes = {name: lay_out(entries, baselines, by, *size) for name, size in _CHART_SIZES.items()}
    return {"by": by, "others": others, "plotted": known[by], "entries": len(entries), "sizes": sizes}


@require_safe
@explains_refusals
def board_download(request: HttpRequest, format: str) -> HttpResponse:
    board = Board.from_query(request.GET)
    rows = sorted(standings(list(board.entries())), key=lambda row: Submission.Table.values.index(row.submission.table))
    if format == "csv":
        response = HttpResponse(records.board_csv(rows, board.task_ids), "text/csv; charset=utf-8")
    else:
        body = {"suite": board.suite, "results": [records.record(row) for row in rows]}
        response = HttpResponse(orjson.dumps(body), "application/json")
    response["Content-Disposition"] = f'attachment; filename="deskbench-{board.suite}.{format}"'
    return response
