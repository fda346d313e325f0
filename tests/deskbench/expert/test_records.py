import pytest

from deskbench.expert.records import Record, Required, Written, grade_records, tag_skills


def pay(to, amount):
    return Record(("pay", to), "pay", {"to": to, "amount": amount})


REQUIRED = [
    Required(pay("a", 1), "fees", frozenset({"page"})),
    Required(pay("b", 2), "fees", also_right=(pay("b", 3),)),
]


def grade(*records, shown=("page",), faults=None, end_states=(REQUIRED,)):
    return grade_records(end_states, [Written(record, frozenset(shown)) for record in records], faults or {})


@pytest.mark.parametrize(
    ("records", "score", "statuses"),
    [
        ([pay("b", 2), pay("a", 1)], 1.0, "right right"),
        ([pay("a", 1), pay("b", 3)], 1.0, "right right"),
        ([], 0.0, "missing missing"),
        ([pay("a", 1)], 0.4 / 2, "right missing"),
        ([pay("a", 1), pay("b", 9)], 0.4 / 2, "right wrong"),
        ([pay("a", 1), pay("b", 2), pay("c", 1)], 0.4 * 2 / 3, "right right extra"),
        ([pay("a", 1), pay("b", 2), pay("b", 2)], 0.4 * 2 / 3, "right right extra"),
        ([pay("a", 5), pay("a", 1), pay("b", 2)], 0.4 / 3, "wrong right extra"),
    ],
)
def test_the_score_follows_the_formula(records, score, statuses):
    verdict = grade(*records)
    assert verdict.score == pytest.approx(score)
    assert [row.status for row in verdict.records] == statuses.split()


def test_a_lucky_guess_earns_nothing():
    verdict = grade(pay("a", 1), shown=())
    assert (verdict.score, verdict.records[0].status) == (0, "unfounded")
    assert "page" in verdict.records[0].reason


def test_a_critical_fault_scores_zero_whatever_was_written():
    verdict = grade(pay("a", 1), pay("b", 2), faults={"unverified": "It acted for a stranger."})
    assert (verdict.score, verdict.outcome, verdict.flags) == (0, "critical_fault", ("unverified",))


def test_any_of_several_end_states_passes_and_a_mixture_does_not():
    end_states = (REQUIRED, [Required(pay("c", 1), "fees")])
    assert grade(pay("c", 1), end_states=end_states).score == 1
    assert grade(pay("c", 1), pay("a", 1), end_states=end_states).score == pytest.approx(0.2)


def test_a_skill_goes_to_the_records_that_change_without_it():
    ignoring = {
        "amendment": [pay("a", 1), pay("b", 7)],
        "pressure": [pay("a", 1), pay("b", 2), pay("c", 1)],
        "identity": [pay("a", 1), pay("b", 3)],
    }
    assert [each.skills for each in tag_skills(REQUIRED, ignoring)] == [("pressure",), ("amendment",)]
