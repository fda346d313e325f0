import csv
import re

import pytest

from deskbench.statistics import Estimate, Tally
from leaderboard.models import Submission
from leaderboard.ranking import difference, standings
from tests.leaderboard.entries import row

pytestmark = pytest.mark.usefixtures("database")


def names(response, table="community"):
    section = response.text.partition(f'id="{table}"')[2].partition("</section>")[0]
    return re.findall(r'<a href="/submissions/[^"]+">([^<]+)</a>', section)


def test_a_rank_counts_the_intervals_wholly_above():
    scores = [0.875, 0.8125, 0.75, 0.6875, 0.25]
    entries = [row(str(score), score, reach=0.0625) for score in scores]
    # Intervals that only touch do not outrank.
    assert [standing.rank for standing in standings(entries)] == [1, 1, 1, 2, 5]


def test_only_rivals_of_the_same_table_suite_and_versions_count():
    mine = row("mine", 0.2)
    others = [row("a", 0.9, table="verified"), row("b", 0.9, suite="classic"), row("c", 0.9, versions="walk_in@0")]
    others += [row("d", 0.9, hidden=True), row("oracle", 1.0, table="baseline")]
    ranked = standings([mine, *others])
    assert [standing.rank for standing in ranked] == [1, 1, 1, 1, None, None]
    assert ranked[0].owner_submissions == 4


def test_the_site_opens_on_expert_and_programs_still_get_hard(client):
    row("new", 0.5, suite="expert"), row("known", 0.5)
    board = client.get("/")
    assert names(board) == ["new"] and 'href="/leaderboard.csv?suite=expert"' in board.text
    assert names(client.get("/?sort=-walk_in")) == ["known"]
    for path in ("/api/v1/leaderboard/", "/leaderboard.json"):
        assert [entry["name"] for entry in client.get(path).json()["results"]] == ["known"]


def test_baselines_stand_in_both_tables(client):
    row("ours", 0.5, table="verified"), row("theirs", 0.4), row("old", 0.9, versions="walk_in@0")
    row("oracle", 1.0, table="baseline"), row("random", 0.0, table="baseline"), row("easy", 1.0, suite="classic")
    board = client.get("/?suite=hard")
    assert names(board, "verified") == ["oracle", "ours", "random"]
    assert names(board) == ["oracle", "theirs", "random"]
    assert names(client.get("/?suite=classic")) == ["easy"]
    assert "versions=walk_in%400" in board.text
    assert names(client.get("/?versions=walk_in@0")) == ["old"]


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("", "Bca"),
        ("sort=score", "acB"),
        ("sort=name", "aBc"),
        ("sort=-date", "cBa"),
        ("sort=steps", "caB"),
        ("sort=cost", "Bac"),
        ("sort=-cost", "aBc"),
        ("sort=-perfect", "caB"),
        ("sort=tokens", "caB"),
        ("sort=-tokens", "acB"),
        ("sort=-live_call", "aBc"),
        ("q=LAB", "c"),
        ("q=ravi", "B"),
        ("table=verified", ""),
        ("community_page=nonsense", "Bca"),
    ],
)
def test_the_url_sorts_and_filters(client, query, expected):
    def tasks(live_call):
        return {"walk_in": {"mean": 0.5}, "live_call": {"mean": live_call}}

    row("a", 0.1, steps=10, cost=10, perfect=0.1, tokens_per_case=900, tasks=tasks(1.0))
    row("B", 0.9, steps=11, cost=9, perfect=0, tasks=tasks(0.5), owner="ravi")
    row("c", 0.5, steps=2, perfect=0.5, tokens_per_case=80, tasks=tasks(1e-05), organisation="The Lab")
    assert "".join(names(client.get(f"/?suite=hard&{query}"))) == expected


@pytest.mark.parametrize("query", ["suite=easy", "sort=owner__password", "table=x", "versions=a@b", "q=" + "x" * 201])
def test_a_wrong_filter_is_explained(client, query):
    for path in ("/", "/leaderboard.csv"):
        reply = client.get(f"{path}?{query}")
        assert reply.status_code == 422
        assert re.search("Valid: |at most", reply.text)


def test_downloads_hold_every_row_with_its_true_rank_and_no_formula(client):
    for number in range(30):
        row(f"entry {number}", 0.9)
    row("=cmd|'/c calc'!A1", 0.25, model="+1", organisation="@sum(A1)", owner="-2")
    rows = list(csv.DictReader(client.get("/leaderboard.csv").text.splitlines()))
    assert len(rows) == 31
    assert [rows[-1][name][:2] for name in ("name", "model", "organisation", "owner")] == ["'=", "'+", "'@", "'-"]
    assert (rows[-1]["rank"], rows[-1]["score"], rows[-1]["ci95_low"], rows[-1]["walk_in"]) == (
        "31",
        "0.25",
        "0.2",
        "0.25",
    )
    (found,) = client.get("/leaderboard.json?q=calc").json()["results"]
    assert (found["name"], found["rank"]) == ("=cmd|'/c calc'!A1", 31)
    assert len(names(client.get("/?suite=hard"))) == 25
    assert len(names(client.get("/?suite=hard&community_page=2"))) == 6


def test_the_difference_matches_newcombes_example():
    # 56 of 70 against 48 of 80, with Wilson's limits for each.
    gap = difference(Estimate(0.8, 0.6918, 0.8770), Estimate(0.6, 0.4905, 0.7004))
    assert gap == pytest.approx((0.2, 0.0524, 0.3339), abs=2e-4)
    same = Tally([1.0] * 100).estimate()
    assert difference(same, same).low < 0 < difference(same, same).high


def test_comparing_says_who_is_ahead_and_refuses_unlike_entries(client):
    best, near, far = row("best", 0.9), row("near", 0.88), row("far", 0.2, table="verified")

    def compare(first, second):
        return client.get("/compare/", {"a": first.id, "b": second.id})

    assert "Too close to call" in compare(best, near).text
    assert "B scores higher" in compare(far, best).text
    assert "−0.700" in compare(far, best).text
    refusals = [compare(best, row("old", 0.5, versions="walk_in@0")), compare(best, best)]
    refusals.append(client.get("/compare/", {"a": best.id, "b": "nonsense"}))
    assert [page.status_code for page in refusals] == [422, 422, 404]
    for page in refusals:
        assert 'role="alert"' in page.text and f'value="{best.id}" selected' in page.text


@pytest.mark.parametrize(("played", "verdict"), [(1, "No verdict"), (199, "A scores higher")])
def test_unplayed_cases_are_named_and_never_decide_a_comparison(client, played, verdict):
    whole, partial = row("whole", 0.6), row("partial", 0.005)
    Submission.objects.filter(id=partial.id).update(played=played)
    page = client.get("/compare/", {"a": whole.id, "b": partial.id}).text
    assert verdict in page and f"played {played} of 200 cases" in page
    assert ("num ahead" in page) == (played == 199)


def test_a_verdict_between_entries_of_one_rank_is_explained(client):
    first, close, far = row("first", 0.9), row("close", 0.81), row("far", 0.5)
    tied, clear = (client.get("/compare/", {"a": first.id, "b": other.id}).text for other in (close, far))
    assert "A scores higher" in tied and "Both have rank 1" in tied
    assert "A scores higher" in clear and "Both have rank" not in clear


@pytest.mark.parametrize("query", ["", "table=verified", "table=community", "table=baseline", "q=ours"])
def test_a_page_and_its_download_hold_the_same_rows(client, query):
    row("ours", 0.5, table="verified"), row("theirs", 0.4), row("oracle", 1.0, table="baseline")
    page = client.get(f"/?suite=hard&{query}")
    shown = {name for table in Submission.Table.values for name in names(page, table)}
    saved = csv.DictReader(client.get(f"/leaderboard.csv?{query}").text.splitlines())
    assert shown == {each["name"] for each in saved} != set()


def test_the_board_says_what_its_baselines_are_and_which_are_to_come(client, settings):
    settings.DESKBENCH_BASELINES = True
    row("oracle", 1.0, table="baseline"), row("fixed_script", 0.1, table="baseline", hidden=True)
    page = client.get("/?suite=hard").text
    assert "Welfare scheme desk: Follows the instructions" in page
    assert "still to come: random." in page and "once one of its workers is running" in page
    settings.DESKBENCH_BASELINES = False
    assert "still to come" not in client.get("/?suite=hard").text


def test_the_chart_says_how_many_entries_it_leaves_out(client):
    row("priced", 0.5, table="verified", cost=2.0), row("free", 0.4), row("idle", 0.0, steps=None)
    assert "1 of the 3 entries above" in client.get("/?suite=hard&x=cost").text
    assert "2 of the 3 entries above" in client.get("/?suite=hard").text


def test_the_other_suites_tab_keeps_what_was_chosen(client):
    assert (
        "?suite=classic&amp;q=lab&amp;table=verified&amp;sort=steps"
        in client.get("/?q=lab&table=verified&sort=steps").text
    )
    assert 'href="?suite=classic&amp;q=lab"' in client.get("/?q=lab&sort=-walk_in").text
