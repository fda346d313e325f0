"""What people say: a phrasebook of wordings in every language, and the voice that picks from it for one case."""

import re
from collections import defaultdict
from datetime import date
from typing import Any

from deskbench.dice import Dice
from deskbench.expert import numbers
from deskbench.expert.setting import LANGUAGES, Setting

_BY_GENDER = re.compile(r"<([^<>/]*)/([^<>/]*)>")
_IN_WORDS = 0.6


def spellings(pairs: str) -> dict[str, str]:
    """Each name with its Devanagari, from text such as `Asha=आशा Hari=हरि`."""
    return dict(pair.split("=") for pair in pairs.split())


class Phrasebook:
    """Read from text of this form, in which `*` marks a wording that only held-back cases use:

        [income.monthly]
        en: I take home {amount} a month.
        hinglish: Main mahine ka {amount} <kamata/kamati> hoon.
        en*: My pay comes to {amount} a month, in hand.

    `<a/b>` is what a man and a woman say. A line needs both kinds of wording in every language, unless its heading
    is `[name] term`: a word or two, such as a relation, which all cases share.
    """

    def __init__(self, text: str) -> None:
        self.wordings: dict[tuple[str, str, bool], list[str]] = defaultdict(list)
        self.terms: set[str] = set()
        names = [""]
        for row in filter(None, map(str.strip, text.splitlines())):
            if row.startswith("["):
                name, _, is_term = row[1:].partition("]")
                names.append(name)
                self.terms.update([name] if is_term else [])
            elif not row.startswith("#"):
                label, _, wording = row.partition(": ")
                if label.rstrip("*") not in LANGUAGES:
                    raise ValueError(f"In the phrasebook, this line names no language: {row}")
                for held_back in (False, True) if names[-1] in self.terms else (label.endswith("*"),):
                    self.wordings[names[-1], label.rstrip("*"), held_back].append(wording)
        self.wordings = dict(self.wordings)
        for key in ((name, language, held) for name in names[1:] for language in LANGUAGES for held in (False, True)):
            if key not in self.wordings:
                raise ValueError(f"The phrasebook has no wording for [{key[0]}] {key[1]}{'*' * key[2]}.")


class Voice:
    """One person's answer on one topic. It is the same whenever it is asked for, and whatever was asked before."""

    def __init__(self, phrasebook: Phrasebook, setting: Setting, topic: str, woman: bool = False) -> None:
        self._phrasebook, self._setting, self._woman = phrasebook, setting, woman
        self.language = setting.language
        self.dice = Dice("voice", setting.wording, topic)

    def say(self, line: str, /, **values: Any) -> str:
        wording = self.dice.pick(self._phrasebook.wordings[line, self.language, self._setting.held_back])
        return _BY_GENDER.sub(r"\2" if self._woman else r"\1", wording).format(**values)

    def rupees(self, amount: int) -> str:
        """Round amounts are often said in words."""
        if self._uses_words() and amount % 50 == 0:
            return numbers.rupees_in_words(amount, self.language)
        return numbers.rupees(amount)

    def number(self, number: int) -> str:
        return numbers.in_words(number, self.language) if self._uses_words() else str(number)

    def digits(self, digits: str) -> str:
        return numbers.digit_by_digit(digits, self.language) if self._uses_words() else digits

    def date(self, day: str, with_year: bool = False) -> str:
        """`day` is an ISO date."""
        return numbers.spoken_date(date.fromisoformat(day), self.language, with_year)

    def month(self, month: int) -> str:
        return numbers.month_name(month, self.language)

    def name(self, latin: str, devanagari: str) -> str:
        return devanagari if self.language == "hi" else latin

    def _uses_words(self) -> bool:
        """Level 1 keeps to digits."""
        return self._setting.level > 1 and self.dice.chance(_IN_WORDS)
