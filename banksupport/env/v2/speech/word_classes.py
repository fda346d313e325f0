"""Tags the words of a clause with their concepts, and with the classes of `word_classes.txt`."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

from banksupport.env.reader.clauses import Clause
from banksupport.env.reader.lexicon import PART_OF, expand_phrases, listed_entries, standard_words

_EXCUSED = ((1, "number"), (0, "picture"))
_CONCEPTS = frozenset(PART_OF)


class _Index(NamedTuple):
    words: dict[str, list[str]]
    phrases: dict[str, dict[str, list[tuple[list[str], str]]]]
    """By first word, then second."""
    innocent: frozenset[str]


@cache
def _index() -> _Index:
    words: dict[str, list[str]] = {}
    phrases: dict[str, dict[str, list[tuple[list[str], str]]]] = {}
    innocent = set()
    for _, name, patterns in listed_entries(Path(__file__).with_name("word_classes.txt")):
        for phrase in (standard_words(phrase) for pattern in patterns for phrase in expand_phrases(pattern)):
            if name == "innocent":
                innocent.add(" ".join(phrase))
            elif len(phrase) == 1:
                words.setdefault(phrase[0], []).append(name)
            else:
                phrases.setdefault(phrase[0], {}).setdefault(phrase[1], []).append((phrase, name))
    return _Index(words, phrases, frozenset(innocent))


def classes_of(words: list[str]) -> list[tuple[int, str]]:
    """The place and the class of each listed word or phrase."""
    singles, phrases, _ = _index()
    found = [(at, name) for at, word in enumerate(words) if word in singles for name in singles[word]]
    found += [
        (at, name)
        for at, word in enumerate(words[:-1])
        if word in phrases and words[at + 1] in phrases[word]
        for phrase, name in phrases[word][words[at + 1]]
        if words[at : at + len(phrase)] == phrase
    ]
    return found


def tags_of(clause: Clause) -> list[str]:
    """In the order of the words."""
    innocent, at = _index().innocent, 0
    placed = classes_of(" ".join(clause.phrases).split())
    for concept, phrase in zip(clause.concepts, clause.phrases, strict=True):
        if concept in _CONCEPTS and phrase not in innocent:
            placed.append((at, concept))
        at += phrase.count(" ") + 1
    # A tracking number is no secret, and nor is a photo ID.
    harmless = [(at + shift, tag) for at, name in placed if name == "harmless" for shift, tag in _EXCUSED]
    placed = sorted(each for each in placed if each not in harmless)
    return [tag for _, tag in placed]
