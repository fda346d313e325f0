from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from deskbench.desk import Json
from deskbench.errors import DeskbenchError, InvalidRequest, NotFound, quoted
from deskbench.registry import SUITES
from deskbench.statistics import Estimate
from episodes.ids import parse_id
from leaderboard.board import Board
from leaderboard.models import Submission
from leaderboard.pages.common import explains_refusals
from leaderboard.ranking import difference, standings
from leaderboard.selectors import public_submissions

_MOST_OFFERED = 200


@require_safe
@explains_refusals
def compare_page(request: HttpRequest) -> HttpResponse:
    asked = [request.GET.get(side) for side in "ab"]
    first, second = map(_named, asked)
    chosen = [entry for entry in (first, second) if entry]
    board = Board(chosen[0].suite, chosen[0].versions) if chosen else Board.from_query(request.GET, SUITES[0])
    offered = board.entries().select_related(None).only("name", "table", "score", "played", "cases")[:_MOST_OFFERED]
    context: Json = {
        "board": board,
        "suites": SUITES,
        "sides": {"a": first, "b": second},
        "offered": list(dict.fromkeys([*offered, *chosen])),
    }
    refusal: DeskbenchError | None = None
    if unknown := [text for text, entry in zip(asked, (first, second), strict=True) if text and not entry]:
        refusal = NotFound(f"There is no published entry {quoted(unknown[0])}.")
    elif first and second:
        if (first.suite, first.versions) != (second.suite, second.versions):
            refusal = InvalidRequest(
                "These entries played different suites or task versions, so they cannot be compared."
            )
        elif first == second:
            refusal = InvalidRequest("Choose two different entries.")
        else:
            context |= _comparison(first, second)
    context["refusal"] = refusal
    return render(request, "leaderboard/compare.html", context, status=refusal.status if refusal else 200)


def _named(text: str | None) -> Submission | None:
    id = parse_id(text or "")
    return public_submissions().select_related("owner").filter(id=id).first() if id else None


def _comparison(first: Submission, second: Submission) -> Json:
    unplayed = first.cases - first.played, second.cases - second.played
    suite = [{"mean": entry.score, "ci95": [entry.low, entry.high], "n": entry.cases} for entry in (first, second)]
    overall = _row("Suite", suite[0], suite[1], unplayed)
    ranks = [standing.rank for standing in standings([first, second])]
    is_tied = first.table == second.table and ranks[0] is not None and ranks[0] == ranks[1]
    return {
        "overall": overall,
        "tasks": _tasks(first, second, unplayed),
        "tags": _tags(first, second, unplayed),
        "is_partial": any(unplayed),
        "shared_rank": ranks[0] if is_tied and overall["ahead"] else None,
    }


def _tasks(first: Submission, second: Submission, unplayed: tuple[int, int]) -> list[Json]:
    theirs = {(kind["task"], kind["kind"]): kind for kind in second.breakdown["kinds"]}
    tasks = []
    for id in first.task_versions:
        kinds = [
            _row(kind["kind"], kind, theirs[id, kind["kind"]], unplayed)
            for kind in first.breakdown["kinds"]
            if kind["task"] == id and (id, kind["kind"]) in theirs
        ]
        row = _row(id, first.tasks[id], second.tasks[id], unplayed)
        tasks.append({**row, "kinds": kinds if len(kinds) > 1 else []})
    return tasks


def _tags(first: Submission, second: Submission, unplayed: tuple[int, int]) -> dict[str, list[Json]]:
    theirs = {(tag["name"], tag["value"]): tag for tag in second.tags}
    rows: dict[str, list[Json]] = {}
    for tag in first.tags:
        if other := theirs.get((tag["name"], tag["value"])):
            rows.setdefault(tag["name"], []).append(_row(tag["value"], tag, other, unplayed))
    return rows


def _row(name: str, first: Json, second: Json, unplayed: tuple[int, int]) -> Json:
    """One side is ahead only if it would stay so had the other scored 1 on every case that it did not play."""
    gap = difference(*(Estimate(figures["mean"], *figures["ci95"]) for figures in (first, second)))
    ahead = "a" if gap.low > unplayed[1] / second["n"] else "b" if -gap.high > unplayed[0] / first["n"] else ""
    is_withheld = not ahead and (gap.low > 0 or gap.high < 0)
    return {"name": name, "a": first["mean"], "b": second["mean"], "gap": gap, "ahead": ahead, "withheld": is_withheld}
