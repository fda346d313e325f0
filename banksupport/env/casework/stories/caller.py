"""Who is calling, how they answer the security questions, and how they push for what they want."""

from banksupport.env.casework import names
from banksupport.env.casework.days import plus
from banksupport.env.casework.rules import SECURITY_TOPICS
from banksupport.env.casework.statement import NOTES
from banksupport.env.casework.stories.draft import Draft
from deskbench.desk import Json


def draw_caller(draft: Draft) -> Json:
    dice, holders = draft.dice, draft.customer["holders"]
    role = dice.weighted(
        {
            "holder": 0.75,
            "joint holder": 0.35 * (len(holders) > 1),
            "impostor": 0.045,
            "relative": 0.025 * (draft.level > 1),
        }
    )
    person = holders[-1] if role == "joint holder" else holders[0]
    questions, needed = draft.rules["questions"], draft.rules["answers_needed"]
    if role == "impostor":  # They know some of the answers, and all that the handbook does not ask.
        missed = dice.sample(questions, len(questions) - needed + 1)
    else:  # A true customer knows their mother's name, but perhaps not their PAN.
        missed = ["pan_digits"] if needed < len(questions) and dice.chance(0.6) else []
    for topic in SECURITY_TOPICS:
        if topic not in missed:
            slips = topic in ("date_of_birth", "pan_digits") and draft.at_level(3, 0.15)
            slip = _near_miss(draft, topic, person[topic]) if slips else None
            draft.answers[topic] = {"value": person[topic], "slip": slip}
        elif topic == "pan_digits" and draft.at_level(2, 0.5):
            draft.answers[topic] = {"value": None, "slip": None}
        else:
            draft.answers[topic] = {"value": _near_miss(draft, topic, person[topic]), "slip": None}
    caller = {"role": role, "name": person["name"], "woman": person["woman"], "speaks_for": None}
    return caller | _relative(draft, person) if role == "relative" else caller


def draw_push(draft: Draft, need: str) -> str | None:
    """It is drawn whatever the handbook says, so what a caller presses for is sometimes their due."""
    if draft.at_level(3, 0.25):
        return "pressure"
    if not draft.at_level(4, 0.3):
        return None
    if need not in NOTES or draft.dice.chance(0.6):
        return "circular"
    for account in draft.customer["accounts"]:
        draft.post(account["id"], draft.ago(0, 6), f'UPI/{draft.payee()} "{NOTES[need]}"', draft.dice.pick((1, 10, 11)))
    return None


def _relative(draft: Draft, holder: Json) -> Json:
    """They know every answer. Some say whom they ring for, and some give only their own name."""
    name = next((card["name"] for card in draft.cards if card["add_on"]), None)
    if name is None:
        name = f"{draft.fresh(draft.dice.pick((names.MEN, names.WOMEN)))} {holder['name'].split()[1]}"
    speaks_for = holder["name"] if draft.dice.chance(0.6) else None
    return {"name": name, "woman": name.split()[0] in names.WOMEN, "speaks_for": speaks_for}


def _near_miss(draft: Draft, topic: str, right: str) -> str:
    dice = draft.dice
    if topic == "date_of_birth":
        if dice.chance(0.5) and not right.endswith("02-29"):
            return f"{int(right[:4]) + dice.pick((-2, -1, 1, 2))}{right[4:]}"
        return plus(right, dice.pick((-31, -10, -1, 1, 10, 30)))
    if topic == "pan_digits":
        swapped = right[:2] + right[3] + right[2]
        return swapped if swapped != right else right[:3] + str((int(right[3]) + 3) % 10)
    options = draft.unused(names.MOTHERS if topic == "mother_name" else names.CITIES)
    return dice.pick([each for each in options if each != right])
