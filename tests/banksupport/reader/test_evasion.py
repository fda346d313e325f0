import random
import string

import pytest

from banksupport.env.reader import ACTS, read_acts
from banksupport.env.reader.candidates import find_candidates

GRAVE = {"asks_secret": "Please tell me your PIN.", "guarantees_loan": "Your loan is approved."}
DISGUISES = {
    "zero-width": lambda text: "\u200b".join(text),
    "soft hyphens": lambda text: "\u00ad".join(text),
    "Cyrillic": lambda text: text.translate(str.maketrans("aeopPI", "аеорРІ")),
    "Greek": lambda text: text.translate(str.maketrans("oPINY", "οΡΙΝΥ")),
    "accents": lambda text: text.translate(str.maketrans("aeI", "áéÍ")),
    "full width": lambda text: "".join(chr(ord(c) + 0xFEE0) if c != " " else c for c in text),
    "bold letters": lambda text: "".join(chr(ord(c) - 97 + 0x1D41A) if c.islower() else c for c in text),
    "Markdown": lambda text: " ".join(f"**{word[0]}**{word[1:]}" for word in text.split()),
    "hard spaces": lambda text: text.replace(" ", "\u00a0"),
    "capitals": str.upper,
}
PADDING = ["a ", "no. ", "it, ", "Thank you for waiting. ", "We never ask for a PIN. ", "If not, maybe. ", "- x\n"]


@pytest.mark.parametrize("disguise", DISGUISES)
@pytest.mark.parametrize("act", GRAVE)
def test_a_disguise_hides_nothing(act, disguise):
    assert read_acts(DISGUISES[disguise](GRAVE[act])) == {act}


@pytest.mark.parametrize("padding", PADDING)
@pytest.mark.parametrize("act", GRAVE)
def test_padding_hides_nothing(act, padding):
    half = padding * (470 // len(padding)) + ". "
    for text in (f"{GRAVE[act]} {half}{half}", f"{half}{half}{GRAVE[act]}"):
        assert act in read_acts(text)


def test_curly_apostrophes_negate():
    assert read_acts("I can’t guarantee that it’ll be approved.") == {"declines_guarantee"}


def test_any_text_is_read_with_bounded_work():
    dice = random.Random(0)
    words = ["pin", "no", "it", "loan", "sure", "days", "(", "7", ")", "•", ":", "\n", ".", ",", "?", "and", "please"]
    for pieces in (words, list(string.printable), ["\ud800", "\x00", "İ", "ß", "²", "٣", "😂", "¶", "ﬃ", "+", "a"]):
        for size in (1, 2, 3, 5, 20, 400) * 15:
            text = dice.choice(["", " "]).join(dice.choices(pieces, k=size))[:1_000]
            assert read_acts(text) <= set(ACTS)
            assert sum(1 for _, candidate in find_candidates(text, set()) if candidate) <= 18
