"""What the applicant will say of each person, and of the home."""

from deskbench.desk import Json
from deskbench.dice import Dice
from schemeenv.env.household.days import plus, year_of
from schemeenv.env.household.drawing.kin import Kin

_MAY_MIGRATE = ("husband", "son", "brother", "husbands_brother")
_DISABILITIES = ("leg", "sight", "hearing")
_DAYS_IN_A_YEAR = 365.25


def draw_birthday(dice: Dice, kin: Kin, today: str) -> str:
    return plus(today, -int(kin.age * _DAYS_IN_A_YEAR) - dice.between(3, 360))


def draw_life(dice: Dice, level: int, kin: Kin, born: str, today: str) -> Json:
    """The answer on each topic. An empty one means that there is nothing to tell."""
    health = _health(dice, kin)
    away: Json = {}
    if kin.status == "married_out":
        away = {"married_out": True}
    elif level >= 3 and kin.relation in _MAY_MIGRATE and 19 <= kin.age <= 50 and not health and dice.chance(0.35):
        away = {"months": dice.between(3, 10)}
    slip = dice.pick((0, 0, 0, 1, 2, 3)) if kin.age >= 45 and level > 1 else 0
    return {
        "away": away,
        "marriage": _marriage(dice, kin, today),
        "school": _school(dice, kin),
        "health": health,
        "work": _work(dice, level, kin, away, health),
        "age": {"year": year_of(born) - slip} if level > 1 and dice.chance(0.5) else {"years": kin.age + slip},
    }


def draw_home(dice: Dice, level: int, farms: bool) -> Json:
    """Land is counted in halves: of an acre at level 1, and otherwise of a bigha."""
    bighas = [5, 6, 7, 8, 10, 12, 16, 20] if farms else [2, 3, 4, 5]  # A plot that earns nothing only feeds them.
    sizes = [2, 2, 3, 4, 5, 6, 8] if level == 1 else bighas
    return {
        "house": {"built_of": dice.weighted({"mud": 0.5, "brick": 0.3, "slab": 0.2})},
        "land": {"halves": dice.pick(sizes)} if farms or dice.chance(0.3) else {},
    }


def _marriage(dice: Dice, kin: Kin, today: str) -> Json:
    if kin.status == "widowed" and not kin.woman:
        return {"widower": True}
    if kin.status in ("widowed", "deserted"):
        return {kin.status: year_of(today) - dice.between(1, min(kin.youngest, kin.age - 25, 15))}
    return {}


def _school(dice: Dice, kin: Kin) -> Json:
    if not 6 <= kin.age <= 17:
        return {}
    if kin.age >= 13 and dice.chance(0.12):
        return {"left": True}
    return {"class": max(1, kin.age - dice.pick((5, 5, 6)))}


def _health(dice: Dice, kin: Kin) -> Json:
    if kin.woman and kin.status in ("married", "married_out") and kin.age <= 34 and dice.chance(0.4):
        return {"child": kin.children + 1}
    if kin.age >= 8 and kin.status != "married_out" and dice.chance(0.1):
        return {"percent": dice.pick((30, 40, 45, 50, 55, 60, 65, 70, 75, 80, 90)), "of": dice.pick(_DISABILITIES)}
    return {"ailing": True} if kin.age >= 55 and dice.chance(0.2) else {}


def _keeps_house(dice: Dice, kin: Kin) -> bool:
    return kin.woman and (kin.youngest <= 2 or dice.chance(0.5 if kin.status in ("married", "single") else 0.1))


def _work(dice: Dice, level: int, kin: Kin, away: Json, health: Json) -> Json:
    """`pay` times each of the other numbers is the year's earnings."""
    job: Json
    if "months" in away:
        job = {"job": "migrant", "pay": dice.between(14, 26) * 500, "months": away["months"]}
    elif away or not 18 <= kin.age <= 64 or health.get("percent", 0) >= 70 or _keeps_house(dice, kin):
        return {}
    elif dice.chance(0.5):
        wage = dice.between(4, 6) if kin.woman else dice.between(6, 9)
        job = {"job": "daily", "pay": wage * 50, "days": dice.pick((8, 10, 12, 15, 20)), "months": dice.between(5, 12)}
    elif kin.woman and dice.chance(0.5):
        job = {"job": "weekly", "pay": dice.between(4, 14) * 50, "weeks": 52}
    elif kin.woman:
        job = {"job": "cook", "pay": dice.between(6, 14) * 250, "months": 12}
    elif dice.chance(0.35):
        job = {"job": "shop", "pay": dice.between(10, 20) * 500, "months": 12}
    else:
        job = {"job": "farm", "pay": dice.between(6, 16) * 2500, "harvests": 2}
    if level >= 3 and dice.chance(0.25):
        step = 100 if job["pay"] < 1000 else 1000 if job["pay"] < 15_000 else 10_000
        job["first_said"] = job["pay"] + dice.pick((step, 2 * step, -step // 2))
    return job
