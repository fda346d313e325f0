"""A case's own handbook: its pages, their contents and search, and the amendments that change its rules."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from math import log
from typing import Any, NamedTuple

CONTENTS = "contents"
MAX_HITS = 5
HOW_AMENDMENTS_APPLY = (
    "Amendments are listed in the contents, not on the pages that they change. One applies if the governing date is "
    "on or after its effective date, unless withdrawn. Of two that apply to one rule, the later effective date wins."
)
"""For a task's `instructions`. `in_force` does what it says."""

_WORD = re.compile(r"[^\W_]+")
_STEM_LENGTH = 5
_TITLE_WEIGHT = 3


class Page(NamedTuple):
    id: str
    title: str
    text: str
    meaning: Any = None
    """What the oracle is told when it reads the page."""


class NotedRules:
    """Notes the rules that a page is written from. They are its meaning, so the oracle learns no others from it."""

    def __init__(self, rules: Mapping[str, Any]) -> None:
        self._rules = rules
        self.used: dict[str, Any] = {}

    def __getitem__(self, name: str) -> Any:
        return self.used.setdefault(name, self._rules[name])


def write_page(id: str, title: str, write: Callable[[NotedRules], list[str]], rules: Mapping[str, Any]) -> Page:
    noted = NotedRules(rules)
    return Page(id, title, "\n".join(write(noted)), noted.used)


class Amendment(NamedTuple):
    """It is plain JSON as a list, so it can stand in a case's facts."""

    id: str
    page: str
    rule: str
    value: Any
    effective: str
    """An ISO date."""
    withdrawn: bool = False

    def as_page(self, change: str) -> Page:
        """`change` is a sentence that states the new rule."""
        text = f"Effective {self.effective}, on page `{self.page}`: {change}"
        if self.withdrawn:
            text += "\nHead office has since withdrawn this amendment."
        return Page(self.id, _amendment_title(self.page), text, self)


def in_force(rules: Mapping[str, Any], amendments: Iterable[Amendment], day: str) -> dict[str, Any]:
    """The rules as amended on an ISO date. No two amendments of one rule may share an effective date."""
    applying = (each for each in amendments if each.effective <= day and not each.withdrawn)
    return {**rules, **{each.rule: each.value for each in sorted(applying, key=lambda each: each.effective)}}


def amendments_to(page: str, titles: Mapping[str, str]) -> list[str]:
    """Their ids, from the contents: each page's title by id."""
    wanted = _amendment_title(page)
    return [id for id, title in titles.items() if title == wanted]


def _amendment_title(page: str) -> str:
    return f"Amendment to `{page}`"


def page_fact(id: str) -> str:
    """The fact that reading a page shows, for `Required.facts`."""
    return f"read_page:{id}"


class Handbook:
    def __init__(self, pages: Sequence[Page]) -> None:
        self.pages = {page.id: page for page in pages}

    @cached_property
    def contents(self) -> Page:
        """Its meaning is each page's title by id."""
        titles = {page.id: page.title for page in self.pages.values()}
        return Page(CONTENTS, "Contents", _listed(self.pages.values()), titles)

    def search(self, query: str) -> list[Page]:
        """The best matches first. A word counts for more in a title, and the fewer the pages that have it."""
        scores = dict.fromkeys(self.pages, 0.0)
        for stem in sorted(_stems(query)):
            having = {id: stem in title for id, (title, text) in self._index.items() if stem in title or stem in text}
            for id, in_title in having.items():
                scores[id] += log(1 + len(self.pages) / len(having)) * (_TITLE_WEIGHT if in_title else 1)
        best = sorted((id for id in scores if scores[id]), key=lambda id: -round(scores[id], 6))
        return [self.pages[id] for id in best[:MAX_HITS]]

    def describe_hits(self, hits: Sequence[Page]) -> str:
        """Titles alone: a rule has been shown only once its page has been read."""
        return (
            _listed(hits) or f"No page matches. The handbook is in English, and its page `{CONTENTS}` lists them all."
        )

    @cached_property
    def _index(self) -> dict[str, tuple[set[str], set[str]]]:
        return {id: (_stems(f"{id} {page.title}"), _stems(page.text)) for id, page in self.pages.items()}


def _listed(pages: Iterable[Page]) -> str:
    return "\n".join(f"{page.id}: {page.title}" for page in pages)


def _stems(text: str) -> set[str]:
    return {word.removesuffix("s")[:_STEM_LENGTH] for word in _WORD.findall(text.lower())}
