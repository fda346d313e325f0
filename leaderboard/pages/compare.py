from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from deskbench.desk import Json
from deskbench.errors import InvalidRequest, NotFound, quoted
from deskbench.registry import SUITES
from deskbench.statistics import Estimate
from episodes.ids import parse_id
from leaderboard.board import Board
from leaderboard.models import Submission
from leaderboard.pages.common import explains_refusals
from leaderboard.ranking import difference
from leaderboard.selectors import public_submissions

_MOST_OFFERED = 200


@require_safe
@explains_refusals
def compare_page(request: HttpRequest) -> HttpResponse:
    first, second = _named(request.GET.get("a")), _named(request.GET.get("b"))
    chosen = [entry for entry in (first, second) if entry]
    board = Board(chosen[0].suite, chosen[0].versions) if chosen else Board.from_query(request.GET)
    offered = board.entries().select_related(None).only("name", "table", "score")[:_MOST_OFFERED]
    context: Json = {
        "board": board,
        "suites": SUITES,
        "sides": {"a": first, "b": second},
        "offered": list(dict.fromkeys([*offered, *chosen])),
    }
    if first and second:
        if (first.suite, first.versions) != (second.suite, second.versions):
            raise InvalidRequest("These entries played different suites or task versions, so they cannot be compared.")
        if first == second:
            raise InvalidRequest("Choose two different entries.")
        context |= {"overall": _row("Suite", first.estimate, second.estimate), "tasks": _tasks(first, second)}
    return render(request, "leaderboard/compare.html", context)


def _named(text: str | None) -> Submission | None:
    if not text:
        return None
    id = parse_id(text)
    if entry := id and public_submissions().select_related("owner").filter(id=id).first():
        return entry
    raise NotFound(f"There is no published entry {quoted(text)}.")


def _tasks(first: Submission, second: Submission) -> list[Json]:
    theirs = {(kind["task"], kind["kind"]): kind for kind in second.breakdown["kinds"]}
    tasks = []
    for id in first.task_versions:
        kinds = [
            _row(kind["kind"], _estimate(kind), _estimate(theirs[id, kind["kind"]]))
            for kind in first.breakdown["kinds"]
            if kind["task"] == id and (id, kind["kind"]) in theirs
        ]
        row = _row(id, _estimate(first.tasks[id]), _estimate(second.tasks[id]))
        tasks.append({**row, "kinds": kinds if len(kinds) > 1 else []})
    return tasks


def _estimate(figures: Json) -> Estimate:
    return Estimate(figures["mean"], *figures["ci95"])


def _row(name: str, first: Estimate, second: Estimate) -> Json:
    gap = difference(first, second)
    ahead = "a" if gap.low > 0 else "b" if gap.high < 0 else ""
    return {"name": name, "a": first.mean, "b": second.mean, "gap": gap, "ahead": ahead}
