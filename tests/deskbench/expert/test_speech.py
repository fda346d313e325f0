from collections import Counter

import pytest

from deskbench.cases import split_seed
from deskbench.dice import Dice
from deskbench.expert.numbers import grouped, in_words
from deskbench.expert.setting import LANGUAGES, Setting, draw_combination, share_of
from deskbench.expert.speech import Phrasebook, Voice

BOOK = "[hello]\n" + "".join(f"{each}: usual <man/woman> {{name}}\n{each}*: rare\n" for each in LANGUAGES)


@pytest.mark.parametrize(
    ("number", "english", "hinglish", "hindi"),
    [
        (59, "fifty-nine", "unsath", "उनसठ"),
        (150, "one hundred fifty", "dedh sau", "डेढ़ सौ"),
        (2500, "two and a half thousand", "dhai hazaar", "ढाई हज़ार"),
        (3500, "three and a half thousand", "saadhe teen hazaar", "साढ़े तीन हज़ार"),
        (4150, "four thousand one hundred fifty", "chaar hazaar ek sau pachaas", "चार हज़ार एक सौ पचास"),
        (99_000, "ninety-nine thousand", "ninyaanve hazaar", "निन्यानवे हज़ार"),
        (125_000, "one lakh twenty-five thousand", "sawa lakh", "सवा लाख"),
        (175_000, "one lakh seventy-five thousand", "paune do lakh", "पौने दो लाख"),
        (225_000, "two lakh twenty-five thousand", "sawa do lakh", "सवा दो लाख"),
    ],
)
def test_numbers_are_said_as_people_say_them(number, english, hinglish, hindi):
    assert [in_words(number, language) for language in LANGUAGES] == [english, hinglish, hindi]


@pytest.mark.parametrize("language", LANGUAGES)
def test_no_two_numbers_are_said_alike(language):
    numbers = [*range(3000), *range(3000, 3_000_000, 250)]
    assert len({in_words(number, language) for number in numbers}) == len(numbers)


def test_digits_are_grouped_in_lakhs():
    assert [grouped(n) for n in (0, 99_999, 100_005, 12_345_678)] == ["0", "99,999", "1,00,005", "1,23,45,678"]


def test_only_a_held_back_case_has_the_reserved_wordings():
    def said(split, woman):
        return Voice(Phrasebook(BOOK), Setting.choose("t", split_seed(split, 0)), "x", woman).say("hello", name="A")

    assert (said("train", False), said("dev", True), said("test", True)) == ("usual man A", "usual woman A", "rare")


def test_a_phrasebook_with_a_gap_is_refused():
    with pytest.raises(ValueError, match=r"\[hello\] hi\*"):
        Phrasebook(BOOK.replace("hi*: rare", ""))


def test_held_back_combinations_are_new_and_their_parts_are_not():
    choices = {"a": (0, 1), "b": (0, 1), "c": (0, 1)}
    usual, rare = (
        {tuple(draw_combination(Dice(seed), choices, held).values()) for seed in range(200)} for held in (False, True)
    )
    assert not usual & rare and len(usual | rare) == 8
    assert all({each[place] for each in side} == {0, 1} for side in (usual, rare) for place in range(3))
    assert (share_of("abcdefgh", False), share_of("abcdefgh", True)) == ("abcdef", "gh")


def test_the_seed_picks_what_was_not_asked_for():
    settings = [Setting.choose("t", seed) for seed in range(2000)]
    assert {each.level for each in settings} == {3, 4, 5}
    shares = {language: count / 2000 for language, count in Counter(each.language for each in settings).items()}
    assert shares == pytest.approx({"en": 0.5, "hinglish": 0.25, "hi": 0.25}, abs=0.04)
    assert Setting.choose("t", 7, level=1) == settings[7]._replace(level=1)
