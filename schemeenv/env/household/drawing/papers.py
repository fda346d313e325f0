"""The papers that a family brings. Some are missing or expired, and some disagree with each other or with its word."""

from collections.abc import Sequence
from math import prod

from deskbench.desk import Json
from deskbench.dice import Dice
from schemeenv.env.household.days import END_OF_LAST_SCHOOL_YEAR, END_OF_SCHOOL_YEAR, plus, year_of

_DISAGREEING = {1: 0, 2: 0, 3: 0.15, 4: 0.3, 5: 0.4}


def draw_own_papers(dice: Dice, level: int, age: int, born: str, says: Json, today: str) -> Json:
    papers = _papers_of_age(dice, level, age, born)
    health, expired = says["health"], level > 1 and dice.chance(0.18)
    if "widowed" in says["marriage"] and dice.chance(0.8):
        papers["death_certificate"] = {"widowed": says["marriage"]["widowed"]}
    if "percent" in health and dice.chance(0.85):
        lower = dice.pick((5, 10, 20)) if level >= 3 and health["percent"] >= 45 and dice.chance(0.35) else 0
        until = plus(today, -dice.between(1, 400) if expired else dice.between(0, 1500))
        papers["disability_certificate"] = {"percent": health["percent"] - lower, "until": until}
    if "child" in health and dice.chance(0.8):
        papers["health_card"] = {"child": health["child"]}
    if (now_in := says["school"].get("class")) and dice.chance(0.88):
        last_years = {"class": now_in - 1, "until": END_OF_LAST_SCHOOL_YEAR}
        this_years = {"class": now_in, "until": END_OF_SCHOOL_YEAR}
        papers["school_certificate"] = last_years if expired and now_in > 1 else this_years
    return papers


def draw_home_papers(dice: Dice, level: int, home: Json, jobs: Sequence[Json], days_valid: int, today: str) -> Json:
    papers: Json = {}
    earned = sum(prod(n for name, n in job.items() if name not in ("job", "first_said")) for job in jobs if job)
    if level == 1 or dice.chance(0.9):
        share = dice.between(50, 75) if dice.chance(_DISAGREEING[level] / 2) else dice.between(90, 115)
        expired = level > 1 and dice.chance(0.15)
        days_old = days_valid + dice.between(1, 200) if expired else dice.between(5, days_valid)
        income = max(12_000, earned * share // 100_000 * 1000)
        papers["income_certificate"] = {"income": income, "issued": plus(today, -days_old)}
    if (halves := home["land"].get("halves")) and dice.chance(0.85):
        more = dice.pick((1, 2, 4)) if level >= 3 and dice.chance(0.3) else 0
        papers["land_record"] = {"halves": halves + more, "unit": "acre" if level == 1 else "bigha"}
    return papers


def _papers_of_age(dice: Dice, level: int, age: int, born: str) -> Json:
    if level == 1:
        return {"aadhaar": {"born": born}}
    if age >= 55 and dice.chance(0.1):
        return {}
    held = {"aadhaar": 0.93, "birth_certificate": 0.6 if age < 35 else 0, "voter_card": 0.7 if age >= 20 else 0}
    papers = {name: {"born": born} for name, chance in held.items() if chance and dice.chance(chance)}
    if len(papers) > 1 and age >= 40 and dice.chance(_DISAGREEING[level]):
        # Clerks who were not told a birthday wrote down the first of January.
        year = year_of(born) + dice.pick((-1, 1)) * dice.between(1, 7)
        papers[dice.pick(list(papers))] = {"born": f"{year}-01-01"}
    return papers
