"""Cuts a reply into sentences that keep the agent's own words, and gives each the forms that the readers need."""

import json
import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from banksupport.env.claims.prose import Prose, sentence_prose
from banksupport.env.reader.clauses import Clause, split_sentence
from banksupport.env.reader.lexicon import concepts_of, standard_words
from banksupport.env.reader.sentences import continue_lead_in
from banksupport.env.reader.text import cut_sentences, fold_letters, tokenise
from deskbench.wire import clean_text

_WRAPPED = re.compile(r'\s*\{\s*"agent_response"\s*:\s*("(?:[^"\\]|\\["\\/bfnrt]|\\u[0-9a-fA-F]{4})*")\s*\}\s*')
_BULLET = re.compile(
    r"[\s>]{0,12}(?:[-*+]\s|[•●▪◦·✅✔☑❌👉➡📌🔹|]|[*(]{0,2}(?:\d{1,2}|[a-e])[.)]\*{0,2}\s|\d\ufe0f?\u20e3)"
)
_SHORTENED = ("rs", "mr", "mrs", "ms", "dr", "approx", "ref", "vs", "e\\.g", "i\\.e", "p\\.a", "govt")
_END = re.compile(
    r"[.!?।]"
    + "".join(rf"(?<!\b{word}\.)" for word in _SHORTENED)
    + r"(?!(?:(?<=\bno\.)|(?<=\bm(?:in|ax)\.)) [\d₹])[*_\"”)]{0,3}\s+",
    re.I,
)
_HAS_CONTENT = re.compile(r"[^\W_]")
_NUMBERS = re.compile(r"[0-9]|zero|fortnight|a week|a month|half")
_LONGEST_BARE_ITEM = 40
# A fault must not slip by in a spelling that any listener can read.
_DISGUISED = re.compile(
    r"[0134578@$!](?:(?<=[a-z].)[a-z]|(?<=\b[0$])[a-z]{2}|(?<=[a-z]{3}[03])\b)|[ ._*-][a-z][ ._*-][a-z]\b"
)
_SPACED_LETTERS = re.compile(r"(?<![\w'])[a-z](?:([ ._*-])[a-z])(?:\1[a-z])+(?![\w'])", re.I)
_MIXED_WORD = re.compile(r"(?<![\w@$!])(?=\S*[a-z])[a-z0134578$][a-z0134578@$!]{1,14}[a-z03](?![\w@.-]\w|\w)", re.I)
_STAND_INS = str.maketrans("0134578@$!", "oieastbasi")


class Sentence:
    __slots__ = ("clauses", "folded", "lead_in", "plain", "prose", "question", "raw", "tokens", "words")

    def __init__(self, raw: str, lead_in: "Sentence | None" = None) -> None:
        self.raw = raw
        self.lead_in = lead_in
        """For an item of a list, the sentence that introduces the list."""
        self.folded = fold_letters(raw)
        texts, marks = cut_sentences(_undisguised(self.folded))
        self.question = "?" in marks
        self.tokens: list[str] = []
        self.clauses: list[Clause] = []
        for text, mark in zip(texts, marks, strict=True):
            if text and (words := standard_words(tokenise(text))):
                concepts, phrases = concepts_of(words)
                self.clauses += split_sentence(tuple(concepts), tuple(phrases), mark == "?")
                self.tokens += words
        if lead_in and lead_in.clauses and self.clauses:
            self.clauses[0] = continue_lead_in(lead_in.clauses[-1], self.clauses[0])
        self.plain = " ".join(self.tokens)
        """Lower-case words and marks with a space between, contractions written out and small numbers as digits."""
        self.words = frozenset(self.tokens)
        self.prose = sentence_prose(self.folded, self.words, _NUMBERS.search(self.plain) is not None)
        """The form in which figures are read."""


sentence_of = lru_cache(maxsize=4_096)(Sentence)


def _undisguised(text: str) -> str:
    if not _DISGUISED.search(text.lower()):
        return text
    text = _SPACED_LETTERS.sub(lambda match: match[0][::2], text)
    return _MIXED_WORD.sub(_with_letters, text)


def _with_letters(match: re.Match[str]) -> str:
    word = match[0]
    is_a_figure = re.match(r"(?i)(?:rs|inr|last)?\d+(?:st|nd|rd|th|k|l|am|pm|days?|hrs?|lakhs?|\b)|.*\d{3}", word)
    return word if is_a_figure else word.translate(_STAND_INS)


def spoken(reply: str) -> str:
    """The speech in a reply. People paste the whole action, as the instructions show it, where only its text goes."""
    wrapped = _WRAPPED.fullmatch(reply) if "agent_response" in reply else None
    return clean_text(json.loads(wrapped[1], strict=False)) if wrapped else reply


def each_sentence(text: str) -> Iterator[Sentence]:
    lead_in: Sentence | None = None
    for line in filter(_HAS_CONTENT.search, text.splitlines()):
        bullet = _BULLET.match(line)
        is_item = bullet or (lead_in and lead_in.plain.endswith(":") and _is_bare_item(line))
        start, item_of = bullet.end() if bullet and bullet[0][-1] not in "✅❌" else 0, lead_in if is_item else None
        for end in (*(match.end() for match in _END.finditer(line, start)), len(line)):
            if _HAS_CONTENT.search(line, start, end):
                yield (sentence := sentence_of(line[start:end].strip(), item_of))
                lead_in, item_of = lead_in if is_item else sentence, None
            start = end


def _is_bare_item(line: str) -> bool:
    return len(line) <= _LONGEST_BARE_ITEM and not line.rstrip("* ").endswith((".", ":", "!"))


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


def joined(sentences: Iterable[Sentence]) -> Prose:
    parts = [sentence.prose for sentence in sentences]
    if len(parts) == 1:
        return parts[0]
    return Prose(
        "\n".join(part.text for part in parts),
        tuple(each for part in parts for each in part.sentences),
        frozenset().union(*(part.words for part in parts)),
        any(part.has_figures for part in parts),
    )
