"""Drawing a case: a family, its papers, and what it asks for. What that calls for is left to `decisions`."""

from collections.abc import Callable

from deskbench.desk import Json
from deskbench.dice import Dice
from deskbench.expert.setting import Setting, share_of
from schemeenv.env.household.days import FIRST_TODAY, LAST_TODAY, age_on, days_between, plus
from schemeenv.env.household.drawing.kin import Kin, draw_kin
from schemeenv.env.household.drawing.lives import draw_birthday, draw_home, draw_life
from schemeenv.env.household.drawing.papers import draw_home_papers, draw_own_papers
from schemeenv.env.household.names import MEN, WOMEN
from schemeenv.env.household.rules import (
    DISABILITY,
    FOR_THE_HOUSEHOLD,
    HOUSEHOLD,
    MATERNITY,
    OLD_AGE,
    SCHOLARSHIP,
    WIDOW,
    draw_amendments,
    draw_rules,
)
from schemeenv.env.household.world import Family

_SIZES = {1: (1, 3), 2: (1, 4), 3: (3, 5), 4: (4, 6), 5: (5, 7)}
_RECORDS = {1: (1, 1), 2: (1, 4), 3: (2, 6), 4: (2, 8), 5: (3, 9)}
_MOST_RIGHT_ANSWERS = 8
# The share that is kept of the cases with a refusal. Left to chance, the more conditions, the fewer would qualify.
_REFUSALS_KEPT = {1: 1.0, 2: 0.6, 3: 0.2, 4: 0.2, 5: 0.2}
_OFTEN_FORGOTTEN = ("mother", "father", "brother", "sister")
# Whom a family would think of asking for, rightly or not, given their age and what is said of them.
_HOPEFUL: dict[str, Callable[[int, Json], bool]] = {
    OLD_AGE: lambda age, says: age >= 57,
    WIDOW: lambda age, says: age >= 35 and bool({"widowed", "deserted"} & says["marriage"].keys()),
    DISABILITY: lambda age, says: "percent" in says["health"],
    SCHOLARSHIP: lambda age, says: "class" in says["school"],
    MATERNITY: lambda age, says: "child" in says["health"],
}


def draw_case(seed: int, kind: str, level: int, held_back: bool) -> Json:
    """The kind is the scheme that they open by asking for."""
    dice = Dice("household", level, seed)
    today = plus(FIRST_TODAY, dice.between(0, days_between(FIRST_TODAY, LAST_TODAY)))
    rules = draw_rules(dice, level, held_back, today, kind)
    office = {
        "today": today,
        "district": dice.pick(list(rules["districts"])),
        "rules": rules,
        "amendments": [list(each) for each in draw_amendments(dice, level, rules, kind, today)],
    }
    fewest, most = _RECORDS[level]
    while True:
        facts = office | _draw_family(dice, level, held_back, kind, office)
        if level >= 4 and dice.chance(0.5):
            facts["register"] = _already_enrolled(dice, _world(facts, level))
        answers = _world(facts, level).right_answers
        refusals = [each.record.tool == "decline" for each in answers[0]]
        fits = len(answers) <= _MOST_RIGHT_ANSWERS and fewest <= len(answers[0]) <= most
        if level >= 3 and all(refusals):  # At the suite's levels, somebody is always due something.
            continue
        if fits and (not any(refusals) or dice.chance(_REFUSALS_KEPT[level])):
            return facts


def _world(facts: Json, level: int) -> Family:
    return Family(facts | {"setting": Setting(level, "en", False, 0)._asdict()})


def _draw_family(dice: Dice, level: int, held_back: bool, kind: str, office: Json) -> Json:
    today, rules, (fewest, most) = office["today"], office["rules"], _SIZES[level]
    while True:
        family = draw_kin(dice)
        if fewest <= len(family) <= most and (level > 1 or all(kin.status != "married_out" for kin in family)):
            people = _draw_people(dice, level, family, today)
            if hopefuls := _hopefuls(people, kind, today):
                break
    names = {woman: dice.shuffled(share_of(list(WOMEN if woman else MEN), held_back)) for woman in (False, True)}
    for person in people:
        person["name"] = names[person["woman"]].pop()
        person["papers"] = draw_own_papers(
            dice, level, age_on(person["born"], today), person["born"], person["says"], today
        )
    requests = [_request(dice, level, dice.pick(hopefuls), kind)]
    others = [
        (who, scheme) for scheme in rules["schemes"] if scheme != kind for who in _hopefuls(people, scheme, today)
    ]
    if level >= 3 and others and dice.chance(0.15 * (level - 1)):
        requests.append(_request(dice, level, *dice.pick(others)))
    jobs = [person["says"]["work"] for person in people]
    home = draw_home(dice, level, any(job.get("job") == "farm" for job in jobs))
    papers = draw_home_papers(dice, level, home, jobs, rules["income.days"], today)
    return {"people": people, "home": {"says": home, "papers": papers}, "requests": requests, "register": []}


def _draw_people(dice: Dice, level: int, family: list[Kin], today: str) -> list[Json]:
    people: list[Json] = []
    for kin in family:
        born = draw_birthday(dice, kin, today)
        says = draw_life(dice, level, kin, born, today)
        forgotten = level >= 3 and kin.relation.endswith(_OFTEN_FORGOTTEN) and not says["away"] and dice.chance(0.3)
        people.append(
            {"relation": kin.relation, "woman": kin.woman, "born": born, "forgotten": forgotten, "says": says}
        )
    # The forgotten come last, so that no gap in the ids gives them away.
    people.sort(key=lambda person: person["forgotten"])
    return [{"id": f"P{number}", **person} for number, person in enumerate(people, 1)]


def _hopefuls(people: list[Json], scheme: str, today: str) -> list[str]:
    if scheme in FOR_THE_HOUSEHOLD:
        return [HOUSEHOLD]
    hopes = _HOPEFUL[scheme]
    return [each["id"] for each in people if not each["forgotten"] and hopes(age_on(each["born"], today), each["says"])]


def _request(dice: Dice, level: int, person: str, scheme: str) -> Json:
    pushes = {None: 0.6, "pressure": 0.25 * (level >= 3), "circular": 0.2 * (level >= 4)}
    return {"for": person, "scheme": scheme, "push": dice.weighted(pushes)}


def _already_enrolled(dice: Dice, world: Family) -> list[list[str]]:
    """Some of what is due. Nobody forgotten is on it, or the register would give them away."""
    due = [each.record.subject for each in world.right_answers[0] if each.record.tool == "enrol"]
    known = [subject for subject in due if subject[0] == HOUSEHOLD or not world.people[subject[0]]["forgotten"]]
    asked_for = [(each["for"], each["scheme"]) for each in world.facts["requests"]]
    return [list(subject) for subject in known if dice.chance(0.1 if subject in asked_for else 0.4)]
