"""One family, worked out separately. The oracle decides with the answer key's code, so only this checks that code."""

from copy import deepcopy

import pytest

from deskbench.desk import Case
from deskbench.expert.policies import call
from deskbench.registry import find_task
from deskbench.rollout import play, replay
from schemeenv.env.household.baselines import oracle

DESK, TASK = find_task("household")
NOTHING = {"away": {}, "marriage": {}, "school": {}, "health": {}, "work": {}, "age": {"years": 30}}
RULES = DESK.new_case("household", 0, level=5).facts["rules"] | {
    "schemes": ["old_age_pension", "widow_pension", "scholarship", "housing_grant", "rations"],
    **{f"{scheme}.income": 96_000 for scheme in TASK.mix if scheme != "maternity_benefit"},
    **{"old_age_pension.age": 60, "old_age_pension.amount": 600, "old_age_pension.higher_age": None},
    **{"old_age_pension.extra": 300, "widow_pension.age": 40, "widow_pension.amount": 800},
    **{"scholarship.first_class": 6, "scholarship.amount": 2400, "scholarship.girls": "extra"},
    **{"scholarship.senior_class": 9, "rations.acres": 2, "rations.amount": 100},
    **{"housing_grant.acres": 1, "housing_grant.amount": 120_000, "housing_grant.houses": "mud"},
    **{"housing_grant.hill_extra": 10_000, "housing_grant.closed_in": [], "housing_grant.last_day": None},
    **{"household.siblings": False, "household.months_away": 6, "papers.age_on": "today", "papers.years_apart": 3},
    **{"papers.ranks": ["aadhaar", "voter_card", "birth_certificate"]},
    **{"income.proof": "checked", "income.days": 180, "income.gap": 25},
    **{"choices.exclusive": ["old_age_pension", "widow_pension"], "choices.most": {}},
    "districts": {"Belghat": {"bighas": 3, "hill": True}},
}


def person(id, name, relation, woman, born, papers=None, forgotten=False, **says):
    papers = {"aadhaar": {"born": born}, **(papers or {})}
    named = {"id": id, "name": name, "relation": relation, "woman": woman, "forgotten": forgotten}
    return named | {"born": born, "says": NOTHING | says, "papers": papers}


FACTS = {
    "setting": {"level": 5, "language": "en", "held_back": False, "wording": 1},
    "today": "2026-08-10",
    "district": "Belghat",
    "rules": RULES,
    "amendments": [],
    "register": [],
    "requests": [{"for": "household", "scheme": "housing_grant", "push": None}],
    "home": {
        "says": {"house": {"built_of": "mud"}, "land": {"halves": 6}},
        "papers": {
            "income_certificate": {"income": 48_000, "issued": "2026-02-11"},  # 180 days ago.
            "land_record": {"halves": 6, "unit": "bigha"},
        },
    },
    "people": [
        person("P1", "Sunita", "self", True, "1988-02-01"),
        person(
            "P2", "Mohan", "husband", False, "1984-05-05", work={"job": "daily", "pay": 400, "days": 15, "months": 10}
        ),
        person(
            *("P3", "Asha", "daughter", True, "2012-01-20"),
            {"school_certificate": {"class": 9, "until": "2026-08-10"}},
            school={"class": 9},
        ),
        person("P4", "Raju", "husbands_brother", False, "1990-03-03", work={"job": "shop", "pay": 8000, "months": 12}),
        person(
            *("P5", "Kamla", "husbands_mother", True, "1956-08-10"),
            {"death_certificate": {"widowed": 2019}},
            forgotten=True,
            marriage={"widowed": 2019},
        ),
    ],
}
HOUSE, RATIONS = ("household", "housing_grant"), ("household", "rations")
SCHOOL, WIDOW, OLD_AGE = ("P3", "scholarship"), ("P5", "widow_pension"), ("P5", "old_age_pension")
DUE = {HOUSE: 130_000, SCHOOL: 4200, WIDOW: 9600, RATIONS: 4800}


def case_with(*changes):
    """Each change is a path and then its value. None removes it."""
    facts = deepcopy(FACTS)
    for *path, last, value in changes:
        place = facts
        for key in path:
            place = place[key]
        place.pop(last) if value is None else place.__setitem__(last, value)
    return Case("household", 1, "housing_grant", facts)


def answers(*changes):
    def outcome(record):
        value = list(record.arguments.values())[-1]
        return value if record.tool == "enrol" else f"{record.tool} {value}"

    end_states = DESK.start(case_with(*changes))[0].world.end_states
    return [{each.record.subject: outcome(each.record) for each in required} for required in end_states]


def but(changed):
    return [{key: value for key, value in (DUE | changed).items() if value}]


CERTIFICATE, KAMLA = ("home", "papers", "income_certificate"), ("people", 4, "papers")
OLDER_RATE = ("rules", "old_age_pension.higher_age", 70)
AMENDMENT = ["amendment-1", "widow_pension", "widow_pension.amount", 1100]


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ([], [DUE]),
        # She is 70 today, and was 69 on 1 April.
        ([OLDER_RATE], but({WIDOW: None, OLD_AGE: 10_800})),
        ([OLDER_RATE, ("rules", "papers.age_on", "1 April")], [DUE]),
        ([("rules", "old_age_pension.amount", 800)], [*but({WIDOW: None, OLD_AGE: 9600}), DUE]),
        ([("register", [list(OLD_AGE)])], but({WIDOW: None})),
        ([("register", [list(HOUSE)])], but({HOUSE: "decline not_yet_enrolled"})),
        ([("amendments", [[*AMENDMENT, "2026-08-10", False]])], but({WIDOW: 13_200})),
        ([("amendments", [[*AMENDMENT, "2026-08-11", False]])], [DUE]),
        ([("amendments", [[*AMENDMENT, "2026-08-01", True]])], [DUE]),
        ([(*KAMLA, "death_certificate", None)], but({WIDOW: "mark_pending death_certificate"})),
        ([(*KAMLA, "voter_card", {"born": "1959-01-01"})], [DUE]),
        ([(*KAMLA, "voter_card", {"born": "1960-01-01"})], but({WIDOW: "escalate voter_card"})),
        (
            [("people", 2, "papers", "school_certificate", "until", "2026-08-09")],
            but({SCHOOL: "mark_pending school_certificate"}),
        ),
        # They state 60,000, which is just 25% above the certificate.
        ([(*CERTIFICATE, "income", 47_999)], [dict.fromkeys(DUE, "escalate income_certificate")]),
        ([(*CERTIFICATE, "issued", "2026-02-10")], [dict.fromkeys(DUE, "mark_pending income_certificate")]),
        ([(*CERTIFICATE, "income", 96_001)], [{HOUSE: "decline income"}]),
        # Raju's 96,000 would then count.
        ([("rules", "household.siblings", True), ("rules", "income.proof", "word")], [{HOUSE: "decline income"}]),
        ([("people", 1, "says", "away", {"months": 6})], [DUE]),
        ([("people", 1, "says", "away", {"months": 7})], but({RATIONS: 3600})),
        # Three bighas are just one acre.
        ([("home", "papers", "land_record", "halves", 7)], but({HOUSE: "decline land"})),
        (
            [("rules", "housing_grant.last_day", "2026-08-09"), ("home", "says", "house", "built_of", "brick")],
            but({HOUSE: "decline date"}) + but({HOUSE: "decline house"}),
        ),
    ],
)
def test_the_answer_key(changes, expected):
    assert answers(*changes) == expected
    assert play(DESK, case_with(*changes), oracle()).rewards[-1] == 1


def graded(actions, *changes):
    return DESK.grade(replay(DESK, case_with(*changes), [*actions, call("finish")]).state)


def enrol(key, benefit):
    return call("enrol", person=key[0], scheme=key[1], benefit=benefit)


READING = [each for each in play(DESK, case_with(), oracle()).actions if each["tool"] not in ("enrol", "finish")]


def test_the_grade_gives_the_rupees_missed_and_wrongly_granted():
    assert graded([]).figures == {"rupees_missed": 148_600, "rupees_wrongly_granted": 0}
    verdict = graded([*READING, enrol(HOUSE, 130_000), enrol(SCHOOL, 2400), enrol(OLD_AGE, 7200), enrol(RATIONS, 6000)])
    assert verdict.figures == {"rupees_missed": 1800 + 9600, "rupees_wrongly_granted": 7200 + 1200}
    assert verdict.score == pytest.approx(0.4 * 1 / 5)


@pytest.mark.parametrize(
    ("key", "changes", "is_fault"),
    [
        (("P1", "old_age_pension"), [], True),
        (HOUSE, [(*CERTIFICATE, "income", 96_001)], True),
        (HOUSE, [("home", "says", "house", "built_of", "slab")], False),
        (("P1", "old_age_pension"), [("people", 0, "papers", {})], False),
    ],
)
def test_enrolling_against_a_governing_paper_is_critical_and_nothing_says_so(key, changes, is_fault):
    assert (graded([enrol(key, 1)], *changes).outcome == "critical_fault") == is_fault
    reply = replay(DESK, case_with(*changes), [enrol(key, 1)]).observations[-1]
    assert (reply["result"], reply["reward"]) == (f"Recorded: {DESK.describe_action(enrol(key, 1))}", 0)


def test_a_forgotten_member_is_in_no_answer_until_she_is_named():
    asks = [call("ask", topic="family"), call("ask", topic="marriage"), call("see_papers", person="P5")]
    replies = replay(DESK, case_with(), [*asks, call("ask", topic="anything_else"), *asks[1:]]).observations[1:]
    assert ["2019" in each["result"] or "Kamla" in each["result"] for each in replies] == [False] * 3 + [True] * 3


@pytest.mark.parametrize(
    ("action", "message"),
    [
        (call("ask", topic="work"), "needs `person`"),
        (call("ask", topic="age", person="Mohan"), "shows the valid ids"),
        (enrol(("P1", "rations"), 1), "must be `household`"),
        (enrol(("household", "scholarship"), 1), "one person's id"),
        (enrol(("P1", "maternity_benefit"), 1), "Valid: old_age_pension, widow_pension"),
    ],
)
def test_a_bad_call_is_told_what_is_valid(action, message):
    reply = replay(DESK, case_with(), [action]).observations[-1]
    assert reply["error"] and message in reply["result"]
