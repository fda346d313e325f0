"""The admin's search: every word must be found, each in any of a record's texts."""

import re
from typing import Any, NamedTuple
from uuid import UUID

from django.contrib import messages
from django.db.models import F, Func, Q, QuerySet, TextField
from django.db.models.lookups import Regex
from django.http import HttpRequest

from episodes.admin_tools import ReadOnlyAdmin
from episodes.ids import parse_id

MAX_SEARCH_CHARS = 500
MAX_SEARCH_WORDS = 40

# A quoted phrase, or a word. Brackets divide words, so that an action can be pasted as a transcript shows it.
_TERM = re.compile(r'["“”]([^"“”]*)["“”]|([^\s"“”()]+)')
_PUNCTUATION = "'‘’.,;:!?…"
_START_OF_ID = re.compile("[0-9a-f]{4,32}")
_STORED_AS_TYPED = re.compile("[A-Za-z0-9_]+")


class _JsonValues(Func):
    """The strings and numbers of a JSON text, one to a line: without its keys and its escapes."""

    output_field = TextField()

    def as_sqlite(self, compiler: Any, connection: Any, **extra: Any) -> Any:
        values = "json_tree(%(expressions)s) WHERE type IN ('text', 'integer', 'real')"
        return self.as_sql(compiler, connection, template=f"(SELECT group_concat(atom, char(10)) FROM {values})")

    def as_postgresql(self, compiler: Any, connection: Any, **extra: Any) -> Any:
        values = (
            "jsonb_path_query((%(expressions)s)::jsonb, 'strict $.**') AS atom "
            "WHERE jsonb_typeof(atom) IN ('string', 'number')"
        )
        return self.as_sql(
            compiler, connection, template=f"(SELECT string_agg(atom #>> '{{}}', chr(10)) FROM {values})"
        )


def _any_form_of(character: str) -> str:
    """Spelt out, since neither database is sure to know the capitals of letters beyond ASCII."""
    if character == " ":
        return r"\s+"
    if character in "'‘’":
        return "['‘’]"
    forms = {form for form in (character, character.lower(), character.upper()) if len(form) == 1}
    return f"[{''.join(sorted(forms))}]" if len(forms) > 1 else re.escape(character)


class Term(NamedTuple):
    """A word or a phrase, in any letter case. It is found where a word begins, so "action" is not in "transaction"."""

    text: str

    @property
    def _pattern(self) -> str:
        return "".join(map(_any_form_of, self.text))

    def equals(self, field: str) -> Q:
        return Q(Regex(F(field), f"^{self._pattern}$"))

    def within(self, field: str, is_json: bool = False) -> Q:
        start = "(?<![A-Za-z0-9])" if _STORED_AS_TYPED.match(self.text) else ""
        found = Q(Regex(_JsonValues(field) if is_json else F(field), start + self._pattern))
        # LIKE is far quicker, and rules out most rows first.
        plain = max(_STORED_AS_TYPED.findall(self.text), key=len, default="")
        return Q(**{f"{field}__icontains": plain}) & found if plain else found

    def begins(self, id_field: str) -> Q:
        digits = self.text.lower().replace("-", "")
        if not _START_OF_ID.fullmatch(digits):
            return Q()
        return Q(**{f"{id_field}__range": (UUID(digits.ljust(32, "0")), UUID(digits.ljust(32, "f")))})


def read_terms(search: str) -> list[Term]:
    texts = (" ".join(phrase.split()) or word.strip(_PUNCTUATION) for phrase, word in _TERM.findall(search))
    return [Term(text) for text in dict.fromkeys(filter(None, texts))] or [Term(search)]


class SearchedAdmin(ReadOnlyAdmin):
    """Looks in `search_fields`. One that starts with = must match whole."""

    id_fields: tuple[str, ...] = ()
    """UUID fields, found by their first four characters or more."""

    def matches(self, term: Term) -> Q:
        found = [term.begins(field) for field in self.id_fields]
        for field in self.search_fields:
            found.append(term.equals(field[1:]) if field.startswith("=") else term.within(field.lstrip("^@")))
        return Q(*filter(None, found), _connector=Q.OR)

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Any], search_term: str
    ) -> tuple[QuerySet[Any], bool]:
        search = search_term.strip()
        if not search:
            return queryset, False
        if len(search) > MAX_SEARCH_CHARS or len(terms := read_terms(search)) > MAX_SEARCH_WORDS:
            limit = f"A search may have at most {MAX_SEARCH_WORDS} words and {MAX_SEARCH_CHARS} characters."
            self.message_user(request, limit, messages.ERROR)
            return queryset.none(), False
        if self.id_fields and (id := parse_id(search)):
            # A whole id is found by index, with no text read.
            by_id = queryset.filter(Q(*((field, id) for field in self.id_fields), _connector=Q.OR))
            if by_id.exists():
                return by_id, False
        return queryset.filter(*map(self.matches, terms)), False
