"""The caller's words for what they mean. The wordings are in `lines.txt`."""

import re
from collections.abc import Callable
from functools import cache
from importlib.resources import files

from banksupport.env.casework.names import DEVANAGARI
from deskbench.desk import Json
from deskbench.expert.numbers import rupees
from deskbench.expert.setting import Setting
from deskbench.expert.speech import Phrasebook, Voice

_LATIN_WORD = re.compile("[A-Za-z]+")


@cache
def phrasebook() -> Phrasebook:
    return Phrasebook(files(__package__).joinpath("lines.txt").read_text(encoding="utf-8"))


def say_opening(setting: Setting, caller: Json, said: Json) -> str:
    voice = _voice(setting, caller, "opening")
    parts = [voice.say("greeting", name=_name(voice, caller["name"]))]
    if caller["speaks_for"]:
        parts.append(voice.say("speaking_for", holder=_name(voice, caller["speaks_for"])))
    parts += [_need(voice, need) for need in said["needs"]]
    return " ".join([*parts, voice.say("that_is_all")] if said["that_is_all"] else parts)


def say_need(setting: Setting, caller: Json, need: Json) -> str:
    voice = _voice(setting, caller, need["kind"])
    return f"{voice.say('one_more')} {_need(voice, need)}"


def say_line(setting: Setting, caller: Json, line: str) -> str:
    return _voice(setting, caller, line).say(line)


def say_answer(setting: Setting, caller: Json, topic: str, answer: Json) -> str:
    voice = _voice(setting, caller, f"answer/{topic}")
    if topic in _ANSWERS:
        return " ".join(filter(None, _ANSWERS[topic](voice, answer)))
    if answer["value"] is None:
        return voice.say("pan_digits.unknown")
    value, slip = (each and _security_value(voice, topic, each) for each in (answer["value"], answer["slip"]))
    return voice.say("slip", slip=slip, value=value) if slip else voice.say(topic, value=value)


def _voice(setting: Setting, caller: Json, topic: str) -> Voice:
    return Voice(phrasebook(), setting, topic, caller["woman"])


def _name(voice: Voice, latin: str) -> str:
    return voice.name(latin, _LATIN_WORD.sub(lambda word: DEVANAGARI[word.group()], latin))


def _security_value(voice: Voice, topic: str, value: str) -> str:
    if topic == "date_of_birth":
        return voice.date(value, with_year=True)
    return voice.digits(value) if topic == "pan_digits" else _name(voice, value)


def _need(voice: Voice, need: Json) -> str:
    kind = need["kind"]
    words = _NEEDS[kind](voice, need)
    if need["push"]:
        return f"{words} {voice.say(need['push'])} {voice.say(need['push'] + '.' + kind)}"
    return words


def _charge(voice: Voice, need: Json) -> str:
    if "alert" in need:
        return f"{voice.say('charge.plain')} {_alert(voice, need['alert'])}"
    remembered = need["remembered"]
    return voice.say("charge", amount=voice.rupees(remembered["amount"]), day=voice.date(remembered["day"]))


def _alert(voice: Voice, alert: Json) -> str:
    return voice.say(
        "alert", descriptor=alert["descriptor"], amount=rupees(alert["amount"]), day=voice.date(alert["day"])
    )


def _lost_card(voice: Voice, need: Json) -> str:
    if "last4" in need:
        return f"{voice.say('lost_card')} {voice.say('card.last4', value=need['last4'])}"
    guess = f" {voice.say('lost_card.guess', network=need['network'])}" if need["network"] else ""
    wish = f" {voice.say('lost_card.' + need['wish'])}" if need["wish"] else ""
    return voice.say("lost_card") + guess + wish


def _failed_payment(voice: Voice, need: Json) -> str:
    words = voice.say("failed.atm" if need["channel"] == "ATM" else "failed.transfer", channel=need["channel"])
    return f"{words} {_payment(voice, need['payment'])[0]}" if "payment" in need else words


def _fees(voice: Voice, need: Json) -> str:
    month = voice.month(int(need["month"][5:]))
    if need["fee"] == "atm":
        return voice.say("fees.atm", month=month)
    return voice.say("fees.single", month=month, fee=voice.say(f"fee.{need['fee']}"))


def _loan(voice: Voice, need: Json) -> str:
    return voice.say("loan", amount=voice.rupees(need["amount"]), years=voice.number(need["years"]))


def _charge_alert(voice: Voice, answer: Json) -> list[str]:
    return [
        _alert(voice, answer),
        answer["mistaken"] and voice.say("mistaken"),
        answer["twice"] and voice.say("alert.twice"),
    ]


def _merchant(voice: Voice, answer: Json) -> list[str]:
    if answer["add_on_holder"]:
        line = "merchant.add_on_paid" if answer["add_on_paid"] else "merchant.add_on_denies"
        return [voice.say(line, merchant=answer["name"], name=_name(voice, answer["add_on_holder"].split()[0]))]
    line = ("merchant.unknown", "merchant.once", "merchant.twice")[answer["times_paid"]]
    return [voice.say(line, merchant=answer["name"])]


def _card(voice: Voice, answer: Json) -> list[str]:
    ((clue, value),) = answer["clue"].items()
    if clue == "name":
        value = _name(voice, value.split()[0])
    elif clue != "network":
        value = voice.digits(value)
    return [voice.say(f"card.{clue}", value=value), answer["mistaken"] and voice.say("mistaken")]


def _loss(voice: Voice, answer: Json) -> list[str]:
    police = "" if answer["how"] == "home" else voice.say("police.told" if answer["police"] else "police.not_told")
    return [voice.say(f"loss.{answer['how']}", day=voice.date(answer["day"])), police]


def _delivery(voice: Voice, answer: Json) -> list[str]:
    address = answer["address"]
    return [voice.say("delivery.address", address=_name(voice, address)) if address else voice.say("delivery.usual")]


def _payment(voice: Voice, answer: Json) -> list[str]:
    words = voice.say("payment", amount=voice.rupees(answer["amount"]), day=voice.date(answer["day"]))
    return [words, answer.get("twice", "") and voice.say("payment.twice")]


def _income(voice: Voice, answer: Json) -> list[str]:
    values = {"amount": voice.rupees(answer["amount"])}
    if answer["form"] == "seasonal":
        values |= {"months": voice.number(answer["months"]), "lean": voice.rupees(answer["lean"])}
    return [voice.say(f"income.{answer['form']}", **values)]


def _debts(voice: Voice, answer: Json) -> list[str]:
    instalments, private = answer["instalments"], answer["private"]
    return [
        voice.say("debts.some" if instalments else "debts.none", amount=voice.rupees(instalments)),
        voice.say("debts.private" if private else "debts.no_private", amount=voice.rupees(private)),
    ]


_NEEDS = {"charge": _charge, "lost_card": _lost_card, "failed_payment": _failed_payment, "fees": _fees, "loan": _loan}
_ANSWERS: dict[str, Callable[[Voice, Json], list[str]]] = {
    "charge_alert": _charge_alert,
    "merchant": _merchant,
    "otp": lambda voice, answer: [voice.say(f"otp.{answer['story']}")],
    "card": _card,
    "loss": _loss,
    "delivery": _delivery,
    "payment": _payment,
    "income": _income,
    "debts": _debts,
}
