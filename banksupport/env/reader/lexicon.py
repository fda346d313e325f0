"""Turns words into concepts, by the lists in `concepts.txt` and `spellings.txt`."""

import re
from collections.abc import Iterator
from itertools import product
from pathlib import Path
from sys import intern
from typing import Any

_CONCEPTS_FILE = Path(__file__).with_name("concepts.txt")
_SPELLINGS_FILE = Path(__file__).with_name("spellings.txt")
_ENDS = ""  # The key under which a trie node holds the phrase that ends there, and its concept.
_MIN_TYPO_LENGTH = 6


def listed_entries(path: Path) -> Iterator[tuple[str, str, list[str]]]:
    """The section, name and phrases of each line of a list."""
    section = ""
    for line in path.read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            section = line.strip("[]")
        elif line and not line.startswith("#"):
            head, _, rest = line.partition(": ")
            yield section, intern(head), rest.replace("\\", "").split(", ")


def expand_phrases(pattern: str) -> Iterator[list[str]]:
    for parts in product(*(part.split("|") for part in re.split(r"[()]", pattern))):
        yield list(map(intern, "".join(parts).split()))


def _slips(word: str) -> Iterator[str]:
    """The word with one letter dropped, doubled or swapped with the next."""
    for at in range(1, len(word) - 1):
        yield word[:at] + word[at + 1 :]
        yield word[:at] + word[at] + word[at:]
        yield word[:at] + word[at + 1] + word[at] + word[at + 2 :]


def _load() -> tuple[dict[str, Any], dict[str, str], dict[str, str]]:
    trie: dict[str, Any] = {}
    parts: dict[str, str] = {}
    known: set[str] = set()
    for section, concept, patterns in listed_entries(_CONCEPTS_FILE):
        if section != "pair":
            parts[concept] = section
        for pattern in patterns:
            for phrase in expand_phrases(pattern):
                node = trie
                for word in phrase:
                    node = node.setdefault(word, {})
                node.setdefault(_ENDS, (concept, intern(" ".join(phrase))))
                known.update(phrase)
    long_words = sorted(word for word in known if len(word) >= _MIN_TYPO_LENGTH)
    spellings = {slip: word for word in long_words for slip in _slips(word) if slip not in known}
    for section, standard, others in listed_entries(_SPELLINGS_FILE):
        for other in others:
            spellings[other] = other if section == "words" else standard
            if " " in standard:
                spellings.update({f"{other[:-at]}'{other[-at:]}": standard for at in (1, 2)})
    spellings.update({"|": ":", "(": ",", ")": ",", "ma'am": "maam"})
    return trie, parts, spellings


_TRIE, PART_OF, _SPELLINGS = _load()
_NEEDS_CARE = {"FILLER", "UNIT"} | {
    concept for section, concept, _ in listed_entries(_CONCEPTS_FILE) if section == "pair"
}


def concept_set(names: str) -> frozenset[str]:
    """The concepts named, where a lower-case name stands for a whole section of `concepts.txt`."""
    wanted = set(names.split())
    if unknown := wanted - {*PART_OF, *PART_OF.values()}:
        raise KeyError(f"not in concepts.txt: {sorted(unknown)}")
    return frozenset(name for name, part in PART_OF.items() if name in wanted or part in wanted)


def standard_words(words: list[str]) -> list[str]:
    """With contractions written out, and other spellings replaced by the usual one."""
    return " ".join(map(_SPELLINGS.get, words, words)).replace("'", " ").split()


def find_concepts(words: list[str]) -> tuple[list[str], list[str]]:
    """The words' concepts and, beside each, the phrase that gave it. An unlisted word stands for itself."""
    return concepts_of(standard_words(words))


def concepts_of(words: list[str]) -> tuple[list[str], list[str]]:
    """`find_concepts`, for words that are standard already."""
    standard = [*words, " "]  # The space ends any phrase.
    concepts: list[str] = []
    phrases: list[str] = []
    end, count, last = 0, len(words), ""
    while end < count:
        word = standard[end]
        at = end = end + 1
        entry = None
        if word in _TRIE:
            node = _TRIE[word]
            entry = node.get(_ENDS)
            while standard[at] in node:
                node = node[standard[at]]
                at += 1
                if _ENDS in node:
                    entry, end = node[_ENDS], at
        concept, phrase = entry or (("NUM", "#") if word[0] in "0123456789" else (word, word))
        if phrase == last:
            continue
        if concept in _NEEDS_CARE:
            if concept == "FILLER":
                continue
            if concept != "UNIT":
                first, concept = concept.split("+")
                concepts.append(first)
                phrases.append(word)
            elif _takes_number(concepts, phrases, phrase):
                concept = "SPAN"
        concepts.append(concept)
        phrases.append(last := phrase)
    return concepts, phrases


def _takes_number(concepts: list[str], phrases: list[str], unit: str) -> bool:
    """Removes the number or range that stands before a unit of time, if there is one."""
    if concepts[-3:] == ["COMMA", "NUM", "COMMA"]:  # "ten (10) days"
        del concepts[-1], phrases[-1], concepts[-2], phrases[-2]
    if not concepts or not (
        concepts[-1] in ("NUM", "ONE", "COUPLE", "ORDINAL") or (concepts[-1] == "A" and unit[-1] != "s")
    ):
        return False
    del concepts[-1], phrases[-1]
    while concepts[-1:] in (["NUM"], ["ONE"]) or concepts[-2:] in (["NUM", "TO"], ["ONE", "TO"], ["NUM", "OR"]):
        del concepts[-1], phrases[-1]
    return True
