"""Who is in a family: a couple, and the generations above and below it, with ages that fit together."""

from dataclasses import dataclass

from deskbench.dice import Dice

_HUSBANDS_KIN = {
    "mother": "husbands_mother",
    "father": "husbands_father",
    "brother": "husbands_brother",
    "sister": "husbands_sister",
}
YOUNGEST_MOTHER, OLDEST_MOTHER, OLDEST = 20, 40, 92


@dataclass
class Kin:
    relation: str
    """To the applicant, who is `self`."""
    woman: bool
    age: int
    status: str = "single"
    """Or `married`, `widowed`, `deserted`, or `married_out` for a woman who lives with her in-laws."""
    children: int = 0
    youngest: int = OLDEST
    """The age of her youngest child. She cannot have lost her husband before that one was born."""


def draw_kin(dice: Dice) -> list[Kin]:
    """The applicant first."""
    woman_applies, has_spouse = dice.chance(0.65), dice.chance(0.8)
    wife = Kin("self" if woman_applies else "wife", True, dice.between(*dice.weighted(_WIFES_AGES)), "married")
    husband = Kin("husband" if woman_applies else "self", False, wife.age + dice.between(2, 7), "married")
    applicant, spouse = (wife, husband) if woman_applies else (husband, wife)
    if not has_spouse and wife.age >= 28:
        applicant.status = "deserted" if woman_applies and dice.chance(0.2) else "widowed"
    couple = [applicant, spouse] if applicant.status == "married" else [applicant]
    his_kin = _parents_and_siblings(dice, husband.age) if applicant.status != "deserted" else []
    for each in his_kin if woman_applies else ():
        each.relation = _HUSBANDS_KIN[each.relation]
    return [*couple, *_descendants(dice, wife), *his_kin]


_WIFES_AGES = {(19, 30): 0.25, (31, 45): 0.45, (46, 58): 0.17, (59, 74): 0.13}


def _bear_children(dice: Dice, mother: Kin, count: int, relations: tuple[str, str]) -> list[Kin]:
    children: list[Kin] = []
    age = mother.age - dice.between(YOUNGEST_MOTHER, 25)
    while len(children) < count and age >= 1 and mother.age - age <= OLDEST_MOTHER:
        girl = dice.chance(0.5)
        children.append(Kin(relations[girl], girl, age))
        mother.children, mother.youngest = len(children), age
        age -= dice.between(2, 4)
    return children


def _descendants(dice: Dice, wife: Kin) -> list[Kin]:
    children = _bear_children(dice, wife, dice.weighted({0: 1, 1: 3, 2: 6, 3: 4, 4: 2}), ("son", "daughter"))
    for daughter in children:
        if daughter.woman and daughter.age >= 20 and dice.chance(0.6 if daughter.age < 25 else 1):
            daughter.status = "married_out"
            daughter.children = min(dice.between(0, 2), (daughter.age - 19) // 3)
    # Other children past thirty have homes of their own, and are not spoken of.
    son = next((each for each in children if not each.woman and each.age >= 23), None)
    children = [each for each in children if each is son or each.age <= 30]
    if son is None or (son.age < 28 and dice.chance(0.3)):
        return children
    son.status = "married"
    his_wife = Kin("sons_wife", True, son.age - dice.between(1, 4), "married")
    grandchildren = _bear_children(dice, his_wife, dice.between(0, 3), ("grandson", "granddaughter"))
    return [*children, his_wife, *(each for each in grandchildren if each.age < 22)]


def _parents_and_siblings(dice: Dice, age: int) -> list[Kin]:
    """Of a man of this age."""
    mother = Kin("mother", True, age + dice.between(YOUNGEST_MOTHER, 30), "widowed", youngest=age)
    kin = []
    for relation, woman, chance in (("brother", False, 0.3), ("sister", True, 0.15)):
        sibling = Kin(relation, woman, mother.youngest - dice.between(2, 6))
        if 19 <= sibling.age <= 40 and mother.age - sibling.age <= OLDEST_MOTHER and dice.chance(chance):
            sibling.status = "married_out" if woman and sibling.age >= 25 else "single"
            sibling.children = min(2, (sibling.age - 19) // 4) if sibling.status == "married_out" else 0
            mother.youngest = sibling.age
            kin.append(sibling)
    father = Kin("father", False, mother.age + dice.between(2, 7), "married")
    if mother.age > OLDEST or dice.chance(0.3):
        return kin
    if father.age > OLDEST or dice.chance(0.6):
        return [mother, *kin]
    mother.status = "married"
    return [father, mother, *kin]
