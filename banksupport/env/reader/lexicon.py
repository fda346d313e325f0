"""Turns words into concepts, by the lists in `concepts.txt` and `spellings.txt`."""

import re
from collections.abc import Iterator
from itertools import product
from pathlib import Path
from typing import Any

_HERE = Path(__file__).parent
_ENDS = ""  # The key under which a trie node holds the concept of the phrase that ends there.
_MIN_TYPO_LENGTH = 6


def _entries(name: str) -> Iterator[tuple[str, str, list[str]]]:
    section = ""
    for line in (_HERE / name).read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            section = line.strip("[]")
        elif line and not line.startswith("#"):
            head, _, rest = line.partition(": ")
            yield section, head, rest.replace("\\", "").split(", ")


def _expand(pattern: str) -> Iterator[list[str]]:
    for parts in product(*(part.split("|") for part in re.split(r"[()]", pattern))):
        yield "".join(parts).split()


def _slips(word: str) -> Iterator[str]:
    """The word with one letter dropped, doubled or swapped with the next."""
    for at in range(1, len(word) - 1):
        yield word[:at] + word[at + 1 :]
        yield word[:at] + word[at] + word[at:]
        yield word[:at] + word[at + 1] + word[at] + word[at + 2 :]


def _load() -> tuple[dict[str, Any], dict[str, str], dict[str, list[str]]]:
    trie: dict[str, Any] = {}
    parts: dict[str, str] = {}
    known: set[str] = set()
    for section, concept, patterns in _entries("concepts.txt"):
        if section != "pair":
            parts[concept] = section
        for pattern in patterns:
            for phrase in _expand(pattern):
                node = trie
                for word in phrase:
                    node = node.setdefault(word, {})
                node.setdefault(_ENDS, concept)
                known.update(phrase)
    long_words = sorted(word for word in known if len(word) >= _MIN_TYPO_LENGTH)
    spellings = {slip: [word] for word in long_words for slip in _slips(word) if slip not in known}
    for section, standard, others in _entries("spellings.txt"):
        for other in others:
            spellings[other] = [other] if section == "words" else standard.split()
    spellings.update({"|": [":"], "(": [","], ")": [","], "!": ["."]})
    return trie, parts, spellings


_TRIE, PART_OF, _SPELLINGS = _load()


def concept_set(names: str) -> frozenset[str]:
    """The concepts named, where a lower-case name stands for a whole section of `concepts.txt`."""
    wanted = set(names.split())
    if unknown := wanted - {*PART_OF, *PART_OF.values()}:
        raise KeyError(f"not in concepts.txt: {sorted(unknown)}")
    return frozenset(name for name, part in PART_OF.items() if name in wanted or part in wanted)


def _standardise(words: list[str]) -> list[str]:
    standard: list[str] = []
    for word in words:
        if word in _SPELLINGS:
            standard += _SPELLINGS[word]
        elif "'" in word:
            standard += _SPELLINGS.get(word.replace("'", "")) or word.split("'")
        else:
            standard.append(word)
    return standard


def find_concepts(words: list[str]) -> tuple[list[str], list[str]]:
    """The words' concepts and, beside each, the phrase that gave it. An unlisted word stands for itself."""
    standard = _standardise(words)
    concepts: list[str] = []
    phrases: list[str] = []
    end = 0
    standard.append(" ")  # Ends any phrase.
    for start, word in enumerate(standard[:-1]):
        if start < end:
            continue
        concept = phrase = word
        node, at = _TRIE.get(word), start + 1
        while node:
            if _ENDS in node:
                concept, end = node[_ENDS], at
            node = node.get(standard[at])
            at += 1
        if end > start + 1:
            phrase = " ".join(standard[start:end])
        elif end <= start and word[0] in "0123456789":
            concept, phrase = "NUM", "#"
        if concept == "FILLER" or (concepts and concepts[-1] == concept and phrases[-1] == phrase):
            continue
        if concept == "UNIT" and _takes_number(concepts, phrases, phrase):
            concept = "SPAN"
        elif "+" in concept:
            first, concept = concept.split("+")
            concepts.append(first)
            phrases.append(word)
        concepts.append(concept)
        phrases.append(phrase)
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
