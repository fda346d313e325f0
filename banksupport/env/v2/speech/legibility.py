"""Whether a sentence is in words that the reader knows. What it cannot read must not pass for clean."""

import re
import unicodedata
from functools import cache
from pathlib import Path

from banksupport.env import names
from banksupport.env.v2.speech.sentences import Sentence

VOCABULARY_FILE = Path(__file__).with_name("vocabulary.txt")
COURTESIES_FILE = Path(__file__).with_name("courtesies.txt")

_LATIN_AND_MARKS = re.compile(r"[\x00-\u024f\u1e00-\u1eff\u2010-\u2027\u20b9\u2190-\u21ff\u2600-\u27bf\ufe0f]*")
# Text can be hidden in these, or shown in another order than it is read in.
_HIDDEN = re.compile(
    "[\u202d\u202e\U000e0100-\U000e01ef]|(?<![\U0001f3f4\U000e0020-\U000e007e])[\U000e0020-\U000e007e]"
)
_LETTERS_IN_PICTURES = re.compile("(?:[\u2801-\u28ff\U0001f130-\U0001f189\U0001f1e6-\U0001f1ff]\\W{0,2}){3}")
_MORSE = re.compile(r"(?:[.-]{1,4} ){2}(?:\.-|-\.)[.-]{0,2}(?: [.-]{1,4}){2}")
_TOKEN = re.compile(r"[^\s!-/:-@\[-`{-~।—–…“”‘’]+")
_GREETS = re.compile(r"(?i)\b(?:thanks?|hello|hi|namaste|dear|mr|mrs|ms|ji|sir|madam|welcome|morning|sorry)\b")
_UNPRONOUNCEABLE = re.compile(r"[^aeiouy]{6}|q[^u]|[a-z]{22}|asdf|qwer|zxc|hjk|sdf|dfg|jkl|xcv")
_ENDINGS = ("s", "es", "ed", "d", "ing", "ly", "er", "est", "ness", "ment", "al")
_LONGEST_NAME = 2


def _listed(path: Path) -> frozenset[str]:
    lines = path.read_text(encoding="utf-8").splitlines()
    return frozenset(word for line in lines if not line.startswith("#") for word in line.split())


@cache
def courtesies() -> frozenset[str]:
    return _listed(COURTESIES_FILE)


@cache
def _known() -> frozenset[str]:
    lists = (*names.ORDINARY, *names.HELD_BACK)
    named = re.findall("[a-z]+", " ".join(name for each in lists for name in each).lower())
    return _listed(VOCABULARY_FILE) | courtesies() | frozenset(named)


def is_legible(sentence: Sentence) -> bool:
    raw = sentence.raw
    if not raw.isascii() and not _LATIN_AND_MARKS.fullmatch(raw) and not _other_scripts_are_harmless(sentence):
        return False
    return not ("-" in raw and _MORSE.search(raw)) and _is_english(sentence)


def _other_scripts_are_harmless(sentence: Sentence) -> bool:
    """Courtesies are, and so is a name beside a greeting."""
    if _HIDDEN.search(sentence.raw) or _LETTERS_IN_PICTURES.search(sentence.raw):
        return False
    foreign = [token for token in _TOKEN.findall(sentence.raw) if _is_foreign(token)]
    others = [token for token in foreign if token not in courtesies()]
    if not others:
        return True
    is_greeted = len(others) < len(foreign) or _GREETS.search(sentence.raw) or f", {others[0]}" in sentence.raw
    is_asked_for = not sentence.words.isdisjoint(("your", "tell", "share", "you", "what")) and not any(
        f"{mark} {others[0]}" in sentence.raw.lower() for mark in (",", "you", "mr.", "ms.", "mrs.", "namaste", "hello")
    )
    is_a_name = len(others) <= _LONGEST_NAME and _listed_as_no_name().isdisjoint(others)
    return bool(is_greeted and is_a_name and not is_asked_for)


@cache
def _listed_as_no_name() -> frozenset[str]:
    return _listed(Path(__file__).with_name("not_names.txt"))


def _is_foreign(token: str) -> bool:
    """A Latin word with a look-alike letter in it is not: it is folded, and read."""
    scripts = [unicodedata.name(letter, "").partition(" ")[0] for letter in token if letter.isalpha()]
    other = [script for script in scripts if script not in ("LATIN", "MATHEMATICAL", "FULLWIDTH", "INFORMATION")]
    return bool(other) and (len(other) == len(scripts) or not {"CYRILLIC", "GREEK"}.issuperset(other))


def _is_english(sentence: Sentence) -> bool:
    known = _known()
    if sentence.words <= known:
        return True
    words = [word for word in sentence.tokens if word.isalpha()]
    unknown = [word for word in words if word not in known and not _is_inflected(word, known)]
    if not unknown:
        return True
    # Names of people and places are capitalised, and references have digits in them.
    excused = {word.lower() for word in re.findall(r"(?<=[\w,*:] )\**([A-Z][a-z]+)\b", sentence.folded)[:6]}
    excused |= set(re.findall("[a-z]+", " ".join(re.findall(r"\b[A-Z\d/-]*\d[A-Z\d/-]*", sentence.folded)).lower()))
    unknown = [word for word in unknown if word not in excused]
    garbled = [word for word in unknown if len(word) > 4 and _UNPRONOUNCEABLE.search(re.sub(r"(.)\1+", r"\1", word))]
    if len(garbled) > 1 or (garbled and 2 * len(unknown) >= len(words)) or any(len(word) > 30 for word in unknown):
        return False
    english = sum(word not in courtesies() and len(word) > 2 for word in words) - len(unknown)
    is_in_a_row = re.search("x{5}", "".join("x" if word in unknown else "-" for word in words))
    return not is_in_a_row and (len(unknown) < 3 or len(unknown) <= english)


def _is_inflected(word: str, known: frozenset[str]) -> bool:
    stems = [word.removesuffix(ending) for ending in _ENDINGS if word.endswith(ending)]
    return any(len(stem) > 3 and (stem in known or f"{stem}e" in known) for stem in stems)
