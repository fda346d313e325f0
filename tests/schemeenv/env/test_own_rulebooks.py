import json
import os
from collections import Counter
from pathlib import Path

import pytest
import yaml

from deskbench.dice import Dice
from deskbench.errors import InvalidRequest
from deskbench.rollout import play, replay
from schemeenv.env import make_desk
from schemeenv.env.facts import FACTS, HELD_IF, PAPERS
from schemeenv.env.rulebook import best_scheme
from schemeenv.env.walk_in.kinds import kind_of
from schemeenv.env.walk_in.papers import find_conflict
from schemeenv.env.walk_in.rules import rules_of

EXAMPLE = (Path(__file__).parents[3] / "examples/rulebook.yaml").read_text()


@pytest.fixture
def load(tmp_path, monkeypatch):
    def load(*texts, encoding="utf-8"):
        paths = [tmp_path / f"own-{number}.yaml" for number in range(len(texts))]
        for path, text in zip(paths, texts, strict=True):
            path.write_bytes(text.encode(encoding))
        monkeypatch.setenv("DESKBENCH_RULEBOOKS", os.pathsep.join(map(str, paths)))
        return make_desk()

    return load


def check_task(desk, task_id, count):
    kinds = Counter()
    for seed in range(count):
        case = desk.new_case(task_id, seed)
        best = best_scheme(rules_of(case.facts).rulebook, case.facts)
        assert case.kind == kind_of(best, find_conflict(case.facts))
        assert play(desk, case, desk.baselines["oracle"].make(0)).state.score == 1
        assert play(desk, case, desk.baselines["first_guess"].make(0)).state.score == 0
        kinds[case.kind] += 1 / count
    return kinds


def test_a_rulebook_becomes_a_practice_task(load):
    desk = load(EXAMPLE)
    task = desk.tasks["district_schemes"]
    assert task.suite is None and 0 < task.version < 2**31
    assert desk.baselines["always_approve_roof_grant"].ceilings[task.id] == 0.1
    assert check_task(desk, task.id, 1500) == pytest.approx(task.mix, abs=0.03)


def test_a_case_keeps_its_rulebook(load, desk):
    own = load(EXAMPLE)
    case = own.new_case("district_schemes", 5)
    rollout = play(own, case, own.baselines["oracle"].make(0))
    stored = case._replace(facts=json.loads(json.dumps(case.facts, sort_keys=True)))
    changed = load(EXAMPLE.replace("min: 60", "min: 70"))
    assert changed.tasks[case.task_id].version != case.task_version
    for later in (changed, desk):
        again = replay(later, stored, rollout.actions)
        assert (again.observations, later.grade(again.state)) == (rollout.observations, own.grade(rollout.state))


def test_the_version_follows_the_rules_and_not_their_spelling(load):
    spelt = EXAMPLE.replace("true", "Yes").replace("19999", "'₹19,999'").replace("street_vendor", "Street Vendor")
    spelt = spelt.replace("has_epfo: ", "Has EPFO:\xa0").replace("\n", "\r\n")
    assert load(spelt, encoding="utf-16").tasks["district_schemes"] == load(EXAMPLE).tasks["district_schemes"]


@pytest.mark.parametrize(
    "conditions",
    [
        "{age: {min: 0}}",
        "{age: {max: 10}, occupation: carpenter}",
        "{age: {min: 120}}",
        "{income: {min: 0, max: 0}}",
        "{income: {min: 10000000}}",
        "{family_income: {min: 500000}}",
        "{income: {min: 5000}, family_income: {max: 5001}}",
        "{is_govt_employee: true, worker_type: unorganised}",
    ],
)
def test_odd_rulebooks_work(load, conditions):
    check_task(load(f"schemes: [{{name: Odd one, conditions: {conditions}, papers: income certificate}}]"), "own_0", 60)


def random_scheme(dice, name):
    conditions = {}
    for fact in dice.sample(FACTS, dice.between(1, 7)):
        if fact in ("age", "income", "family_income"):
            ends = sorted(dice.between(1, 90 if fact == "age" else 70_000) for _ in range(2))
            conditions[fact] = dict(dice.sample(zip(("min", "max"), ends, strict=True), dice.between(1, 2)))
        elif fact == "occupation":
            conditions[fact] = dice.sample(["mason", "potter", "clerk", "student"], dice.between(1, 3))
        else:
            conditions[fact] = dice.pick(["organised", "unorganised"] if fact == "worker_type" else [True, False])
    papers = dice.sample(PAPERS, dice.between(0, 3))
    conditions |= {HELD_IF[paper]: True for paper in papers if paper in HELD_IF}
    return {"name": name, "conditions": conditions, "papers": papers}


def test_random_rulebooks_work(load):
    valid = 0
    for number in range(40):
        dice = Dice("rulebook", number)
        schemes = [random_scheme(dice, f"S{rank}") for rank in range(dice.between(1, 16))]
        try:
            desk = load(yaml.safe_dump({"schemes": schemes}))
        except InvalidRequest as error:
            assert "can never be the best" in str(error)
            continue
        check_task(desk, "own_0", 60)
        valid += 1
    assert valid >= 20


@pytest.mark.parametrize(
    ("old", "new", "line", "words"),
    [
        ("has_epfo:", "has_epf:", 12, "Did you mean has_epfo?"),
        ("has_epfo: false", "has_epfo: maybe", 12, "yes or no"),
        ("has_epfo: false", "has_aadhaar: false", 12, "given twice"),
        ("      has_epfo", "\thas_epfo", 12, "not tabs"),
        ("{min: 60}", "60", 8, "needs `min`, `max` or both"),
        ("{min: 60}", "{min: 600}", 8, "from 0 to 120"),
        ("{min: 60}", "[" * 500 + "]" * 500, 8, "nested more than 8 deep"),
        ("{min: 60}", "!!python/object/apply:os.getcwd []", 8, "needs `min`"),
        ("19999", "19,999", 9, "a comma splits a number"),
        ("min: 18, max: 50", "min: 51, max: 50", 17, "min above its max"),
        ("[carpenter, potter, tailor, weaver]", "carpenter, potter", 18, "as a list"),
        ("[carpenter, potter, tailor, weaver]", "[&a x" + ", *a" * 101 + "]", 18, "more than 100 aliases"),
        ("[income_certificate]", "[ration_card]", 21, "unknown paper 'ration_card'"),
        ("[income_certificate]", "[pan_card]", 21, "`has_pan: true`"),
        ("ROOF_GRANT", "Vendor Loan", 33, "two schemes named VENDOR_LOAN"),
        ("name: district_schemes", "name: walk_in", 3, "taken by a built-in task"),
        ("schemes:\n", "schemes:\n  - {name: ALL, conditions: {has_aadhaar: yes}}\n", 7, "can never be the best"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_fault_names_its_file_and_line(load, old, new, line, words):
    with pytest.raises(InvalidRequest, match=f"own-0.yaml, line {line}: ") as refusal:
        load(EXAMPLE.replace(old, new))
    assert words in str(refusal.value)


@pytest.mark.parametrize(
    ("texts", "words"), [([""], "empty"), (["#" * 70_000], "limit of 64 KB"), ([EXAMPLE] * 2, "taken by .*own-0")]
)
def test_whole_file_faults(load, texts, words):
    with pytest.raises(InvalidRequest, match=words):
        load(*texts)
