import pytest

from deskbench.expert.handbook import Amendment, Handbook, Page, in_force

HANDBOOK = Handbook(
    [
        Page("hours", "Opening hours", "The counter opens at ten. No fee is taken after four."),
        Page("fees", "Fees and refunds", "The counter charges ₹20."),
        Page("papers", "Papers", "The counter needs a certificate."),
    ]
)


@pytest.mark.parametrize(
    ("query", "found"),
    [("FEE", ["fees", "hours"]), ("the certificates", ["papers", "hours", "fees"]), ("शुल्क", []), ("?!", [])],
)
def test_search_prefers_titles_and_rare_words(query, found):
    assert [page.id for page in HANDBOOK.search(query)] == found


def test_search_shows_no_rule():
    assert "20" not in HANDBOOK.describe_hits(HANDBOOK.search("fees"))


@pytest.mark.parametrize(
    ("day", "fee"), [("2026-02-28", 20), ("2026-03-01", 25), ("2026-04-30", 25), ("2026-05-01", 30), ("2026-07-01", 30)]
)
def test_the_latest_amendment_in_force_wins_unless_withdrawn(day, fee):
    amendments = [
        Amendment("a2", "fees", "fee", 30, "2026-05-01"),
        Amendment("a1", "fees", "fee", 25, "2026-03-01"),
        Amendment("a3", "fees", "fee", 99, "2026-06-01", withdrawn=True),
    ]
    assert in_force({"fee": 20, "other": 1}, amendments, day) == {"fee": fee, "other": 1}
