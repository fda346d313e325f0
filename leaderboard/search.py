"""The board's search. Text is folded in Python, because SQLite and Postgres disagree on letters beyond ASCII."""

import re
import unicodedata
from typing import Any

from django.db import models

_ACCENTS = re.compile("[\u0300-\u036f]")
_POSSESSIVE = re.compile(r"(?<=\w)'s\Z")


def fold(text: str) -> str:
    """Without letter case or accents. The vowel signs of other scripts are letters, and stay."""
    return _ACCENTS.sub("", unicodedata.normalize("NFKD", text).casefold()).replace("’", "'")


def search_words(query: str) -> list[str]:
    return list(dict.fromkeys(_POSSESSIVE.sub("", word) for word in fold(query).split()))


def searchable(entry: Any) -> str:
    """The name comes first, so this also sorts by name."""
    return fold("\n".join([entry.name, entry.model, entry.organisation, entry.owner.username if entry.owner else ""]))


class SearchTextField(models.TextField):
    """Set from the entry whenever it is saved, in bulk too."""

    def pre_save(self, model_instance: models.Model, add: bool) -> str:
        setattr(model_instance, self.attname, text := searchable(model_instance))
        return text


def follow_renamed_owner(instance: Any, created: bool, update_fields: Any, **signal: Any) -> None:
    """For an account's `post_save`, so that its entries are found under its new name alone."""
    if not created and (update_fields is None or "username" in update_fields):
        for entry in instance.submissions.defer("breakdown"):
            entry.save(update_fields=["search_text"])
