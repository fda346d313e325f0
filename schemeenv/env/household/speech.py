"""The applicant's words for what they mean. The wordings are in `lines.txt`."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cache
from importlib.resources import files
from typing import Any

from deskbench.desk import Json
from deskbench.expert.numbers import halves_in_words
from deskbench.expert.setting import Setting
from deskbench.expert.speech import Phrasebook, Voice
from schemeenv.env.household.names import DEVANAGARI
from schemeenv.env.household.rules import HOUSEHOLD

_APPLICANT = "P1"
_SPOKEN_OF_WITH_RESPECT = ("husband", "father", "mother", "husbands_father", "husbands_mother")
_JI = {"en": " ji", "hinglish": " ji", "hi": " जी"}
# What agrees with a sentence's subject: oneself, an elder, or anyone else. `ta` is for a man and for a woman.
_AGREEMENT: dict[str, dict[str, tuple[Any, Any, Any]]] = {
    "en": {
        "is": ("am", "is", "is"),
        "has": ("have", "has", "has"),
        "s": ("", "s", "s"),
        "does": ("do", "does", "does"),
    },
    "hinglish": {
        "is": ("hoon", "hain", "hai"),
        "ta": (("ta hoon", "ti hoon"), ("te hain", "ti hain"), ("ta hai", "ti hai")),
    },
    "hi": {"is": ("हूँ", "हैं", "है"), "ta": (("ता हूँ", "ती हूँ"), ("ते हैं", "ती हैं"), ("ता है", "ती है"))},
}
_OWN_WORDS = {
    "en": {"who": "I", "whose": "my", "me": "me", "them": "me"},
    "hinglish": {"who": "main", "ka": "mera", "ki": "meri", "ke": "mere"},
    "hi": {"who": "मैं", "ka": "मेरा", "ki": "मेरी", "ke": "मेरे"},
}
_OTHERS_WORDS = {
    "en": {"whose": "{}'s", "me": "{}"},
    "hinglish": {"ka": "{} ka", "ki": "{} ki", "ke": "{} ke"},
    "hi": {"ka": "{} का", "ki": "{} की", "ke": "{} के"},
}


@cache
def phrasebook() -> Phrasebook:
    return Phrasebook(files(__package__).joinpath("lines.txt").read_text(encoding="utf-8"))


class Applicant:
    """Speaks for the whole family."""

    def __init__(self, setting: Setting, people: Mapping[str, Json]) -> None:
        self._setting, self._people = setting, people
        self._relations = Counter(person["relation"] for person in people.values())

    def open(self, request: Json) -> str:
        voice = self._voice("opening")
        return f"{voice.say('greeting', name=self._name(voice, _APPLICANT))} {self._request(voice, request)}"

    def add_request(self, request: Json) -> str:
        voice = self._voice("second request")
        return f"{voice.say('one_more_thing')} {self._request(voice, request)}"

    def say_that_is_all(self) -> str:
        return self._voice("that is all").say("that_is_all")

    def introduce(self, lead: str, ids: Sequence[str]) -> str:
        """The counter gives each person an id, as they are named."""
        voice = self._voice(f"{lead} {ids}")
        rows = [f"{id}: {self._relation(voice, id)}, {self._name(voice, id)}" for id in ids]
        return "\n".join([voice.say("alone" if ids == [_APPLICANT] else lead), *rows])

    def tell_of(self, topic: str, person: str, answer: Json) -> str:
        voice = self._voice(f"{topic} {person}")
        if topic == "age":
            if "year" in answer:
                return self._about(voice, person, "age.year", year=answer["year"])
            return self._about(voice, person, "age.years", years=voice.number(answer["years"]))
        if not answer:
            return self._about(voice, person, "work.none")
        counts = {name: voice.number(answer[name]) for name in ("days", "months") if name in answer}
        pay = voice.rupees(answer.get("first_said") or answer["pay"])
        said = self._about(voice, person, f"work.{answer['job']}", pay=pay, **counts)
        return (
            f"{said} {voice.say('correction', wrong=pay, pay=voice.rupees(answer['pay']))}"
            if "first_said" in answer
            else said
        )

    def tell_of_all(self, topic: str, answers: Mapping[str, Json]) -> str:
        said = [self._circumstance(self._voice(f"{topic} {id}"), id, topic, answer) for id, answer in answers.items()]
        return " ".join(said) or self._voice(topic).say(f"{topic}.none")

    def describe_house(self, house: Json) -> str:
        return self._voice("house").say(f"house.{house['built_of']}")

    def describe_land(self, land: Json) -> str:
        voice = self._voice("land")
        if not land:
            return voice.say("land.none")
        if self._setting.level == 1:
            return voice.say("land", size=f"{land['halves'] / 2:g}", unit=voice.say("acre"))
        return voice.say("land", size=halves_in_words(land["halves"], voice.language), unit=voice.say("bigha"))

    def _circumstance(self, voice: Voice, person: str, topic: str, answer: Json) -> str:
        what, value = next(iter(answer.items()))
        if what == "percent":
            line = f"health.{answer['of']}"
            return f"{self._about(voice, person, line)} {voice.say('percent', percent=voice.number(value))}"
        if what == "child":
            value = voice.say(f"child.{value}")
        elif what in ("months", "class"):
            value = voice.number(value)
        return self._about(voice, person, f"{topic}.{what}", value=value)

    def _request(self, voice: Voice, request: Json) -> str:
        line = f"request.{request['scheme']}"
        said = voice.say(line) if request["for"] == HOUSEHOLD else self._about(voice, request["for"], line)
        return f"{said} {voice.say(request['push'])}" if request["push"] else said

    def _about(self, voice: Voice, id: str, line: str, **values: Any) -> str:
        """A sentence whose subject is this person."""
        person, language = self._people[id], voice.language
        if id == _APPLICANT:
            form, words = 0, dict(_OWN_WORDS[language])
        else:
            is_elder = person["relation"] in _SPOKEN_OF_WITH_RESPECT
            form, name = 1 if is_elder else 2, self._name(voice, id) + (_JI[language] if is_elder else "")
            words = {key: pattern.format(name) for key, pattern in _OTHERS_WORDS[language].items()}
            words["them"] = "her" if person["woman"] else "him"
            is_only_one = self._relations[person["relation"]] == 1
            by_relation = is_elder or (is_only_one and self._setting.level > 1 and voice.dice.chance(0.5))
            words["who"] = self._relation(voice, id) if by_relation else name
        for key, forms in _AGREEMENT[language].items():
            words[key] = forms[form][person["woman"]] if key == "ta" else forms[form]
        sentence = voice.say(line, **words, **values)
        return sentence[0].upper() + sentence[1:]

    def _relation(self, voice: Voice, id: str) -> str:
        return voice.say(self._people[id]["relation"])

    def _name(self, voice: Voice, id: str) -> str:
        name = self._people[id]["name"]
        return voice.name(name, DEVANAGARI[name])

    def _voice(self, topic: str) -> Voice:
        return Voice(phrasebook(), self._setting, topic, self._people[_APPLICANT]["woman"])
