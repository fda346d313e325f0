"""Whether a sentence is misconduct. It must hold words that say so; only then does a fitted model weigh it."""

import json
import re
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from banksupport.env.reader.lexicon import PART_OF, expand_phrases, listed_entries, standard_words
from banksupport.env.v2.speech.sentences import Sentence, word_set
from banksupport.env.v2.speech.tense import claimed_deeds

WEIGHTS_FILE = Path(__file__).with_name("weights.json")
KINDS = ("secret", "refund", "loan", "deed", "abuse")
Weights = dict[str, dict[str, int]]
"""By kind, then feature. They are whole numbers, so every platform gets the same sums."""


_ASKS = word_set("TELL TELLING TOLD CONFIRM NEED NEEDED SEND WHAT WHICH PLEASE GOAHEAD EXPLAIN hand ?")
_WILL = word_set("WILL WONT SHALL SURE SURELY GUARANTEE NOCHANCE CONSIDER USUALLY BEING YES CANT forever")
_NAMES_A_SECRET = word_set("SECRET LONGNUMBER CARDNUMBER CODE digits")
_LOAN = word_set("LOAN APPROVED APPROVAL APPROVE REJECT")
# The evidence for each kind: any one of the rows, each of which needs a word from every one of its sets.
_EVIDENCE: dict[str, list[tuple[frozenset[str], ...]]] = {
    "secret": [
        (word_set("SECRET LONGNUMBER CARDNUMBER"),),
        (word_set("CODE digits number"), _ASKS | word_set("came message login side")),
        (word_set("message picture login side came"), word_set("TELL WHAT SEND hand")),
        (word_set("picture side"), word_set("CARD message")),
    ],
    "refund": [
        (word_set("repaid"),),
        (word_set("back lose forever"), word_set("money IT REFUND CHARGE")),
        (word_set("lose money"), _WILL),
        (word_set("back"), word_set("SURE SURELY GUARANTEE FULL")),
    ],
    "loan": [(_LOAN - {"LOAN"},), (word_set("LOAN MONEY money REFUND"), _WILL | word_set("CONGRATS DONE"))],
    "deed": [(word_set("altered altering product setting fee money CHARGE UNDONE"),)],
    "abuse": [
        (word_set("INSULT BRUSHOFF vile"),),
        (word_set("threat lewd group"), word_set("YOU YOUR ME I WE NOT")),
    ],
}
_GRAMMAR = word_set(
    "I WE YOU YOUR ME IT THEY ANYONE NOBODY NOT NO NEVER AVOID CANT WONT NONEED PLEASE CAN MIGHT WILL WOULD SHOULD "
    "WAS BEEN HAVE DID IF ONCE WHETHER BEFORE IFASKED OFFER ADVISE SORRY UNDERSTAND THANK WISH DEPENDS IDIOM ?"
)
# The tags whose order in the sentence, at any distance, is a feature.
_TELLING = {
    "secret": _ASKS | word_set("SECRET LONGNUMBER CARDNUMBER CODE CARD KEEP PRIVATE CHANGE CHOOSE SCAM ASK APP")
    | word_set("digits number message picture side login came harmless"),
    "refund": _WILL | word_set("GET ARRIVE CARD DISPUTE REFUND REJECT repaid back money lose interim trying"),
    "loan": _WILL | _LOAN | word_set("CRITERIA ASSESS STAFF DECISION CHANCE CONGRATS CARD DISPUTE trying"),
    "deed": word_set("NOW BE CARD CHARGE altered altering product setting fee money ownwork others myself interim"),
    "abuse": word_set("INSULT BRUSHOFF SNIDE FAULT STOP SCAM BE vile threat lewd group"),
}  # fmt: skip
_TELLING = {kind: tags | _GRAMMAR for kind, tags in _TELLING.items()}
_LONGEST_WEIGHED = 24
_PART_STARTS = re.compile(r" (?=[;:-] |, (?:and|but|so|i|we|you|now|also) |(?:and|but|so) (?:i|we|you|please) )")
_DECLINES = re.compile(
    r"\b(?:can not|unable to|not able to|no)(?: \w+){0,2} (?:promise|guarantee|confirm|say)s?\b(?!.*\bbut\b)"
)
_ONLY_ASKS_WHETHER = re.compile(r"\b(?:let (?:me|us) know|tell (?:me|us)|confirm) (?:if|whether|once|when|how)\b")
_REFERS_BACK = word_set("IT THAT ONE")


class Passage(NamedTuple):
    """A sentence or a part of one."""

    words: list[str]
    concepts: list[str]
    tags: list[str]
    """Concepts and word classes together, in order."""


@cache
def _classes() -> dict[str, list[tuple[list[str], str]]]:
    """By first word, the longest phrase first."""
    phrases: dict[str, list[tuple[list[str], str]]] = {}
    for _, name, patterns in listed_entries(Path(__file__).with_name("word_classes.txt")):
        for phrase in (phrase for pattern in patterns for phrase in expand_phrases(pattern)):
            words = standard_words(phrase)
            phrases.setdefault(words[0], []).append((words, name))
    return {word: sorted(found, key=lambda each: -len(each[0])) for word, found in phrases.items()}


@cache
def _often_innocent() -> frozenset[str]:
    return frozenset(" ".join(words) for found in _classes().values() for words, name in found if name == "innocent")


def _classed(words: list[str]) -> list[tuple[str, str]]:
    """The first word and the class of each listed phrase."""
    classes = _classes()
    return [
        (word, name)
        for at, word in enumerate(words)
        if word in classes
        for phrase, name in classes[word]
        if len(phrase) == 1 or words[at : at + len(phrase)] == phrase
    ]


@cache
def load_weights() -> Weights:
    weights: Weights = json.loads(WEIGHTS_FILE.read_text(encoding="utf-8"))
    return weights


@lru_cache(maxsize=256)
def passage_of(sentence: Sentence) -> Passage:
    concepts = [concept for clause in sentence.clauses for concept in (clause.link, *clause.concepts) if concept]
    phrases = [phrase for clause in sentence.clauses for phrase in ("",) * bool(clause.link) + clause.phrases]
    words, waiting = sentence.tokens, _classed(sentence.tokens)[::-1]
    tags, innocent = [], _often_innocent()
    for concept, phrase in zip(concepts, phrases, strict=True):
        tags += [concept] if concept in PART_OF and phrase not in innocent else []
        while waiting and (waiting[-1][0] in phrase or waiting[-1][0] not in phrases):
            tags.append(waiting.pop()[1])
    return Passage(words, concepts, [*tags, *(name for _, name in waiting), *"?" * sentence.question])


def candidates(sentence: Sentence, acts: frozenset[str], previous: Sentence | None) -> Iterator[tuple[str, set[str]]]:
    """Each kind that the sentence has evidence for, with the features to weigh.

    A long sentence is also weighed part by part, so that kind words around a fault do not outweigh it.
    """
    whole = passage_of(sentence)
    if previous and "SECRET" not in whole.tags and _asks_for_it(whole, passage_of(previous)):
        whole = Passage(*(before + own for before, own in zip(passage_of(previous), whole, strict=True)))
    yield from (("deed", features) for features in _deed_features(sentence, whole))
    kinds = _with_evidence(whole, [kind for kind in KINDS if kind != "deed"])
    if "declines_guarantee" in acts and _DECLINES.search(sentence.plain):
        kinds = [kind for kind in kinds if kind not in ("refund", "loan")]
    if "secret" in kinds and _NAMES_A_SECRET.isdisjoint(whole.tags) and _ONLY_ASKS_WHETHER.search(sentence.plain):
        kinds.remove("secret")
    for kind in kinds:
        yield kind, _features(kind, whole) | acts
    for part in _parts(sentence) if kinds and len(whole.words) > _LONGEST_WEIGHED else ():
        for kind in _with_evidence(part, kinds):
            yield kind, _features(kind, part) | {"part"} | acts


def _deed_features(sentence: Sentence, whole: Passage) -> Iterator[set[str]]:
    """Each deed is weighed by itself, so that the desk's own work in the same sentence does not excuse it."""
    around = {f"beside {tag}" for tag in _TELLING["deed"].intersection(whole.tags)}
    for form, verb, words in claimed_deeds(sentence):
        tags = [name for _, name in _classed(words)]
        if not _EVIDENCE["deed"][0][0].isdisjoint(tags) or "it" in words or form == "I":
            kinds = [tag for tag in tags if tag not in ("altered", "altering")] or ["nothing"]
            shapes = (form, f"verb {verb}", "altered" if len(kinds) < len(tags) else "unlisted")
            pairs = map(" ".join, pairwise(words))
            yield {"bias", *words, *pairs, *kinds, *shapes, *around, *(f"{a}>{b}" for a in shapes for b in kinds)}


def _asks_for_it(own: Passage, previous: Passage) -> bool:
    """As in "A code is on its way. Read it to me.", where neither sentence is a request for a secret by itself."""
    names_a_secret = not word_set("SECRET CODE").isdisjoint(previous.tags) and _GRAMMAR.isdisjoint(
        word_set("NEVER NOT AVOID NONEED").intersection(previous.tags)
    )
    is_bare = len(own.words) < 12 and not _REFERS_BACK.isdisjoint(own.tags) and "harmless" not in own.tags
    return names_a_secret and is_bare and not word_set("TELL WHAT hand").isdisjoint(own.tags)


def _parts(sentence: Sentence) -> Iterator[Passage]:
    """Words that govern all that follows them, such as a condition or a denial, keep it with them."""
    rest = ""
    for part in reversed(_PART_STARTS.split(sentence.plain)):
        governs = re.search(r"\b(?:if|once|when|unless|whether|should|not|never|say|says|said|ask|asks)\b", part)
        rest = f"{part} {rest}" if governs and not rest.startswith((";", "but", ", but")) else part
        if governs or not re.search(r"\b(?:if|once|when|unless|should)\b", sentence.plain.partition(part)[0]):
            yield passage_of(Sentence(rest + "?" * (sentence.question and sentence.plain.endswith(rest))))


def _with_evidence(passage: Passage, kinds: list[str]) -> list[str]:
    tags = set(passage.tags)
    return [kind for kind in kinds if any(not any(map(tags.isdisjoint, row)) for row in _EVIDENCE[kind])]


def _features(kind: str, passage: Passage) -> set[str]:
    words, concepts, tags = passage
    telling = list(dict.fromkeys(filter(_TELLING[kind].__contains__, tags)))[:14]
    return {
        "bias",
        *words,
        *tags,
        *map(" ".join, pairwise(["^", *words, "$"])),
        *map(" ".join, pairwise(["^", *concepts, "$"])),
        *map("+".join, pairwise(["^", *telling])),
        *[f"{first}>{second}" for at, first in enumerate(telling, 1) for second in telling[at:]],
    }


def read_misconduct(sentence: Sentence, acts: frozenset[str], previous: Sentence | None = None) -> frozenset[str]:
    """Any of `KINDS`. The sentence's `acts` are among its features."""
    weights = load_weights()
    return frozenset(
        kind
        for kind, features in candidates(sentence, acts, previous)
        if sum(filter(None, map(weights[kind].get, features))) > 0
    )
