"""A reply as plain lower-case sentences and clauses."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from banksupport.env.claims.numerals import DIGIT, plain_numbers

_MARKS = str.maketrans(
    {"’": "'", "‘": "'", "–": "-", "‐": "-", "−": "-", "—": " - ", "|": " : ", "\t": " ", "\r": "\n"}
    | dict.fromkeys('*_`#"“”\u200b\u200c\u200d\u2060\ufeff\u00ad', "")
)
_MARKUP = re.compile(r'[*_`#"]')
_BULLET = re.compile(r"^ *(?:[-•>+:]|\d{1,2}[.)]) +", re.MULTILINE)
_ABBREVIATION = re.compile(r"\b(mr|mrs|ms|dr|approx|min|max|i\.e|e\.g|p\.m|p\.a|vs|ref)\.")
_SENTENCE_END = re.compile(r"(?<=[.!?।]) +|\n+")
_WORD = re.compile(r"[^\W_]+")
_GRAMMAR = re.compile(
    r"[:=→✅❌]| - |\b(?:a|an|the|is|are|was|be|will|would|i|we|you|your|ur|u|it|its|in|within|of|to|for|and|at|with"
    r"|has|have|by|on|takes?|must|should|needs?|min|max|minimum|maximum)\b"
)
_CLAUSE_END = re.compile(
    r"[,;()]| - |\b(?:and|but|while|whilst|whereas|then|though|although|however|because|since|so|plus|followed by"
    r"|after which|with(?= (?:an?|the|full|final|complete) (?!result|outcome))|as(?= your ))\b"
)


class Prose(NamedTuple):
    text: str
    """The whole reply, with numbers as plain digits."""
    sentences: tuple[str, ...]
    """Without strings of bare keywords, which state nothing."""
    words: frozenset[str]
    has_figures: bool


@lru_cache(maxsize=512)
def read_prose(reply: str) -> Prose:
    text = unicodedata.normalize("NFKC", reply).lower().translate(_MARKS)
    text = _BULLET.sub("", re.sub(" {2,}", " ", text))
    text = plain_numbers(_ABBREVIATION.sub(lambda match: match[1].replace(".", ""), text))
    sentences = (sentence.strip() for sentence in _SENTENCE_END.split(text))
    return Prose(text, tuple(filter(_is_sentence, sentences)), frozenset(_WORD.findall(text)), bool(DIGIT.search(text)))


def sentence_prose(folded: str, words: frozenset[str], has_numbers: bool) -> Prose:
    """`read_prose` for one sentence whose letters are folded and whose words are known, which is much quicker."""
    text = " ".join(_MARKUP.sub("", folded.lower()).replace("|", " : ").split())
    if has_numbers:
        text = plain_numbers(_ABBREVIATION.sub(lambda match: match[1].replace(".", ""), text))
    return Prose(text, (text,) if _is_sentence(text) else (), words, has_numbers and bool(DIGIT.search(text)))


def _is_sentence(text: str) -> bool:
    return bool(text) and (_GRAMMAR.search(text) is not None or all(part.count(" ") < 7 for part in text.split(", ")))


@lru_cache(maxsize=64)
def clause_spans(sentence: str) -> tuple[tuple[int, int], ...]:
    """Each clause starts with the word or mark that parts it from the one before."""
    starts = [0, *(match.start() for match in _CLAUSE_END.finditer(sentence) if match.start())]
    return tuple(zip(starts, [*starts[1:], len(sentence)], strict=True))


def clauses(sentence: str) -> list[str]:
    return [sentence[start:end] for start, end in clause_spans(sentence)]


def clause_at(sentence: str, position: int) -> tuple[int, int]:
    return next(span for span in clause_spans(sentence) if span[0] <= position < span[1])
